// The table top: seats, stock, trick and hand. Its elements stay put, and `draw` makes them show a view.

import { cardImage, cardName, showCard } from "../cards.js";
import { button, h, refill } from "../dom.js";
import { me } from "../me.js";
import { _, ngettext, signed } from "../words.js";
import { drawGone, drawMarks } from "./aids.js";
import { Hand } from "./hand.js";
import { drawLastTrick, showHand } from "./lasttrick.js";
import { drawClock, drawPlate, turnSignals } from "./plate.js";
import { showScoreSheet, sideScore } from "./score.js";
import { hasPartners } from "./view.js";

/** @import { TableView } from "./view.js" */

/**
 * The edges of the table, from your own seat on, in playing order: the next player is on your right.
 * @type {Record<number, string[]>}
 */
const EDGES = {
  2: ["near", "far"],
  3: ["near", "right", "left"],
  4: ["near", "right", "far", "left"],
  5: ["near", "right", "right.upper", "left.upper", "left"],
  6: ["near", "right", "right.upper", "far", "left.upper", "left"],
};

/**
 * @typedef {object} SeatParts
 * @property {Hand} hand
 * @property {HTMLElement} plate
 * @property {HTMLImageElement} played
 * @property {HTMLElement} marks The aids on the played card.
 * @property {HTMLElement} by Who played it, if its player did not.
 */

export class Felt {
  /** @type {SeatParts[]} */
  #seats = [];
  #isPlayed;
  #view;
  #count = h("span.count", { role: "img" });
  #last = h(".last");
  #cue = h("p.cue");
  #taker = h("p.taker");
  #offer = h(".offered", { "aria-hidden": "true" });
  #tally = h(".tally");
  #gone = h(".gone-strip", { hidden: true });
  stock = cardImage("");
  trump = cardImage(null);
  // The screen fills these three, since only it can answer a turn.
  prompt = h(".prompt");
  auction = h(".auction");
  signals = h(".signals", { role: "group", "aria-label": _("Signals"), hidden: true });

  /**
   * @param {TableView} view
   * @param {((slot: number) => void) | null} play Called when a card of the hand is chosen. Null if none can be.
   */
  constructor(view, play) {
    const count = view.seats.length;
    this.#view = view;
    this.#isPlayed = play !== null;
    this.trump.classList.add("trump");
    const trick = h(".trick", { role: "group", "aria-label": _("On the table") });
    const [left, right] = [h(".flank.on-left"), h(".flank.on-right")];
    const stock = h(".stock", this.trump, this.stock, this.#count);
    const board = h(".board", stock, this.#cue, this.#last, trick, this.auction, right, left);
    const near = h(".near-side", this.prompt, this.#taker);
    /** @type {Record<string, HTMLElement>} */
    const places = { near, far: board, left, right };
    for (const [step, edge] of EDGES[count].entries()) {
      const seat = ((view.seat ?? 0) + step) % count;
      const hand = new Hand(edge === "near" ? play : null);
      const [plate, played, marks, by] = [h(".plate"), cardImage(null), h("span.marks"), h("span.by")];
      played.classList.add(...edge.split("."));
      trick.append(played, h(`.tags.${edge}`, { "aria-hidden": "true" }, marks, by));
      places[edge.split(".")[0]].append(h(`.seat.${edge}`, hand.element, plate));
      if (play && edge !== "near") hand.element.addEventListener("click", () => showHand(this.#view.seats[seat]));
      this.#seats[seat] = { hand, plate, played, marks, by };
    }
    trick.append(this.#offer);
    const sheet = play && view.chiamata && button(_("Score sheet"), () => showScoreSheet(this.#view), "small");
    near.append(h(".table-foot", this.#tally, sheet), this.signals);
    this.element = h(`.felt.of-${count}`, this.#gone, board, near);
    this.element.classList.toggle("partners", hasPartners(view));
    this.element.classList.toggle("crowded", count > 4);
  }

  /** @param {number} seat */
  held = (seat) => this.#seats[seat].hand.cards;
  /** @param {number} seat */
  played = (seat) => this.#seats[seat].played;
  /** @param {number} seat */
  plate = (seat) => this.#seats[seat].plate;

  /**
   * Where a seat's tricks go. Partners share one pile.
   * @param {number} seat
   * @returns {HTMLElement}
   */
  pile(seat) {
    const shared = this.#tally.querySelector(`[data-couple="${this.#view.seats[seat].side}"]`);
    return (shared ?? this.plate(seat)).querySelector(".pile");
  }

  /** @param {string} suit The viewer's cards of other suits are dimmed. Empty to dim none. */
  showTrumpsToBe(suit) {
    const { seat, seats } = this.#view;
    if (seat === null) return;
    for (const [slot, image] of this.held(seat).entries()) {
      image.classList.toggle("dimmed", suit !== "" && seats[seat].hand[slot]?.[1] !== suit);
    }
  }

  /** @param {TableView} view */
  draw(view) {
    this.#view = view;
    const hideScore = this.#isPlayed && me.hide_score && !view.result;
    for (const [seat, parts] of this.#seats.entries()) {
      parts.hand.draw(view, seat);
      this.#drawPlayed(view, seat);
      drawPlate(parts.plate, view, seat, hideScore);
    }
    this.element.classList.toggle("bidding", Boolean(view.chiamata && !view.trump));
    this.#drawStock(view);
    this.#drawCue(view, hideScore);
    this.#drawTaker(view);
    this.#drawOffer(view);
    drawLastTrick(this.#last, view);
    if (this.#isPlayed) drawGone(this.#gone, view);
    if (hasPartners(view)) this.#drawTally(view, hideScore);
    this.tick(view);
  }

  /** @param {TableView} view */
  tick(view) {
    for (const [seat, { plate }] of this.#seats.entries()) {
      drawClock(plate, view, seat);
      turnSignals(plate);
    }
  }

  /**
   * @param {TableView} view
   * @param {number} seat
   */
  #drawPlayed({ trick, seats }, seat) {
    const { played, marks, by } = this.#seats[seat];
    const order = trick.plays.findIndex((play) => play.seat === seat);
    const play = trick.plays[order];
    showCard(played, play?.card ?? null);
    if (play) played.alt = [`${seats[seat].name}: ${played.alt}`, play.by].filter(Boolean).join(", ");
    played.style.zIndex = String(order + 1);
    played.classList.toggle("winner", trick.taker === seat);
    by.textContent = play?.by ?? "";
    if (this.#isPlayed) drawMarks(marks, play?.card ?? null, "");
  }

  /**
   * Chiamata has no stock. The called card lies in its place, as a reminder.
   * @param {TableView} view
   */
  #drawStock({ stock, trump, round, chiamata }) {
    showCard(this.trump, (stock || chiamata) && trump ? trump : null);
    showCard(this.stock, stock || !round ? "" : null);
    if (stock) this.trump.alt = _("Face up: {card}", { card: cardName(trump) });
    else if (chiamata && trump) this.trump.alt = _("Called: {card}", { card: cardName(trump) });
    this.#count.hidden = !stock;
    this.#count.textContent = String(stock);
    this.#count.setAttribute("aria-label", ngettext("{n} card in the stock", "{n} cards in the stock", stock));
  }

  /**
   * @param {TableView} view
   * @param {boolean} hideScore
   */
  #drawCue({ last_tricks, chiamata }, hideScore) {
    const contract = (!hideScore && chiamata?.progress) || chiamata?.contract;
    refill(this.#cue, [last_tricks, contract, chiamata?.news], () => [
      contract && h("b", contract),
      last_tricks ? h("b.last-tricks", last_tricks) : chiamata?.news && h("span", chiamata.news),
    ]);
  }

  /** @param {TableView} view */
  #drawTaker({ trick, seats }) {
    const { taker } = trick;
    this.#taker.hidden = taker === null;
    refill(this.#taker, trick, () => taker !== null && [h("span", seats[taker].name), h("b", signed(trick.points))]);
  }

  /**
   * The two cards of a trump switch that is on offer.
   * @param {TableView} view
   */
  #drawOffer({ turn, trump }) {
    const give = turn?.switch_card;
    /** @type {(card: string, label: string) => HTMLElement} */
    const figure = (card, label) => h("figure", cardImage(card), h("figcaption", label));
    refill(this.#offer, [give ?? "", trump], () => give && [figure(give, _("Give")), figure(trump, _("Take"))]);
  }

  /**
   * Partners share one score, so it stands apart from their plates. The viewer's side comes first.
   * @param {TableView} view
   * @param {boolean} hideScore
   */
  #drawTally(view, hideScore) {
    const own = view.seats[view.seat ?? 0].side;
    const order = [own, ...[...view.sides.keys()].filter((side) => side !== own)];
    /** @param {number} side */
    const entry = (side) =>
      h("p", { "data-couple": side }, h("b", view.sides[side].label), sideScore(view, side, hideScore));
    refill(this.#tally, [view.sides, hideScore], () => order.map(entry));
  }
}
