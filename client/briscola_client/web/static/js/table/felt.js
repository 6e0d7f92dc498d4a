// The table top: seats, stock, trick and hand. Its elements stay put, and `draw` makes them show a view.

import { cardImage, cardName, showCard } from "../cards.js";
import { fill, h, refill } from "../dom.js";
import { _, ngettext, signed } from "../words.js";
import { drawClock, drawPlate, sideScore } from "./plate.js";
import { hasPartners } from "./view.js";

/** @import { Slot, TableView } from "./view.js" */

/**
 * The edges of the table, from your own seat on, in playing order: the next player is on your right.
 * @type {Record<number, string[]>}
 */
const EDGES = { 2: ["near", "far"], 3: ["near", "right", "left"], 4: ["near", "right", "far", "left"] };

/**
 * @typedef {object} SeatParts
 * @property {HTMLElement} hand
 * @property {HTMLImageElement[]} held
 * @property {HTMLElement[] | null} buttons Around the held cards, if they can be played.
 * @property {HTMLElement} plate
 * @property {HTMLImageElement} played
 */

export class Felt {
  /** @type {SeatParts[]} */
  #seats = [];
  #play;
  #count = h("span.count", { role: "img" });
  #last = h(".last", { role: "group", "aria-label": _("Last trick") });
  #taker = h("p.taker");
  #offer = h(".offered", { "aria-hidden": "true" });
  #tally = h(".tally");
  stock = cardImage("");
  trump = cardImage(null);
  prompt = h(".prompt");
  // Notices stand on this line, between the board and the hand.
  noticeLine = h(".notice-line");

  /**
   * @param {TableView} view
   * @param {((slot: number) => void) | null} play Called when a card of the hand is chosen. Null if none can be.
   */
  constructor(view, play) {
    const count = view.seats.length;
    this.#play = play;
    this.trump.classList.add("trump");
    const trick = h(".trick", { role: "group", "aria-label": _("On the table") });
    const board = h(".board", h(".stock", this.trump, this.stock, this.#count), this.#last, trick);
    const near = h(".near-side", this.noticeLine, this.prompt);
    for (const [step, edge] of EDGES[count].entries()) {
      const [hand, plate, played] = [h(".hand"), h(".plate"), cardImage(null)];
      played.classList.add(edge);
      trick.append(played);
      (edge === "near" ? near : board).append(h(`.seat.${edge}`, hand, plate));
      const buttons = edge === "near" && play ? [] : null;
      this.#seats[((view.seat ?? 0) + step) % count] = { hand, held: [], buttons, plate, played };
    }
    trick.append(this.#taker, this.#offer);
    near.append(this.#tally);
    this.element = h(`.felt.of-${count}`, board, near);
    this.element.classList.toggle("partners", hasPartners(view));
  }

  /** @param {number} seat */
  held = (seat) => this.#seats[seat].held;
  /** @param {number} seat */
  played = (seat) => this.#seats[seat].played;
  /** @param {number} seat */
  plate = (seat) => this.#seats[seat].plate;

  /** @param {TableView} view */
  draw(view) {
    for (const [seat, parts] of this.#seats.entries()) {
      const { played, plate } = parts;
      const order = view.trick.plays.findIndex((play) => play.seat === seat);
      this.#drawHand(parts, view.seats[seat].hand, view.turn?.legal ?? []);
      showCard(played, view.trick.plays[order]?.card ?? null);
      if (order >= 0) played.alt = `${view.seats[seat].name}: ${played.alt}`;
      played.style.zIndex = String(order + 1);
      played.classList.toggle("winner", view.trick.taker === seat);
      drawPlate(plate, view, seat);
    }
    this.#drawStock(view);
    this.#drawTricks(view);
    this.#drawOffer(view);
    if (hasPartners(view)) this.#drawTally(view);
    this.tick(view);
  }

  /** @param {TableView} view */
  tick(view) {
    for (const [seat, { plate }] of this.#seats.entries()) drawClock(plate, view, seat);
  }

  /**
   * @param {SeatParts} parts
   * @param {Slot[]} hand
   * @param {string[]} legal
   */
  #drawHand(parts, hand, legal) {
    /** @type {(slot: number) => (event: MouseEvent) => void} */
    const choose = (slot) => (event) => {
      // A card that is clicked must not keep the focus, or Space and Enter would play its successor.
      if (event.detail) parts.buttons?.[slot].blur();
      this.#play?.(slot);
    };
    if (parts.held.length < hand.length) {
      parts.held = hand.map(() => cardImage(null));
      parts.buttons &&= parts.held.map((card, slot) =>
        h("button", { type: "button", "aria-keyshortcuts": slot + 1, onclick: choose(slot) }, card),
      );
      fill(parts.hand, parts.buttons ?? parts.held);
    }
    for (const [slot, image] of parts.held.entries()) {
      const card = hand[slot] ?? null;
      showCard(image, card);
      parts.buttons?.[slot].setAttribute("aria-label", card ? cardName(card) : _("No card"));
      // They are never really disabled, so that the focus stays where a keyboard left it.
      parts.buttons?.[slot].setAttribute("aria-disabled", String(!card || !legal.includes(card)));
    }
  }

  /** @param {TableView} view */
  #drawStock({ stock, trump, round }) {
    showCard(this.trump, stock ? trump : null);
    showCard(this.stock, stock || !round ? "" : null);
    if (stock) this.trump.alt = _("Face up: {card}", { card: cardName(trump) });
    this.#count.hidden = !stock;
    this.#count.textContent = String(stock);
    this.#count.setAttribute("aria-label", ngettext("{n} card in the stock", "{n} cards in the stock", stock));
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
   */
  #drawTally(view) {
    const own = view.seats[view.seat ?? 0].side;
    const order = [own, ...[...view.sides.keys()].filter((side) => side !== own)];
    refill(this.#tally, view.sides, () =>
      order.map((side) => h("p", { "data-couple": side }, h("b", view.sides[side].label), sideScore(view, side))),
    );
  }

  /** @param {TableView} view */
  #drawTricks({ trick, last_trick: last, seats }) {
    const { taker } = trick;
    this.#taker.hidden = taker === null;
    refill(this.#taker, trick, () => taker !== null && [h("span", seats[taker].name), h("b", signed(trick.points))]);
    refill(this.#last, last, () => {
      if (!last.plays.length) return [];
      const cards = last.plays.map((play) => cardImage(play.card));
      const name = last.taker !== null && h("p", h("b", seats[last.taker].name));
      return [h(".cards", cards), h("p", _("Last trick")), name];
    });
  }
}
