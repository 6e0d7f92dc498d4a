// The table top: seats, stock, trick and hand. Its elements stay put, and `draw` makes them show a picture.

import { cardImage, cardName, showCard } from "../cards.js";
import { h, refill } from "../dom.js";
import { _, ngettext, signed } from "../words.js";
import { nameOf, openTurn, seatsOf } from "./picture.js";
import { drawClock, drawPlate } from "./plate.js";

// From your own seat on, in playing order: the next player is on your right.
const SIDES = { 2: ["near", "far"], 3: ["near", "right", "left"], 4: ["near", "right", "far", "left"] };
const PLACES = [0, 1, 2];

export class Felt {
  #seats = [];

  /** `play(place)` is called when a card of the hand is chosen. Without it the cards are only for looking at. */
  constructor(picture, play) {
    const count = seatsOf(picture).length;
    this.stock = cardImage("");
    this.trump = cardImage(null);
    this.trump.classList.add("trump");
    this.prompt = h(".prompt");
    this.count = h("span.count", { role: "img" });
    this.last = h(".last", { role: "group", "aria-label": _("Last trick") });
    this.taker = h("p.taker");
    const trick = h(".trick", { role: "group", "aria-label": _("On the table") });
    const board = h(".board", h(".stock", this.trump, this.stock, this.count), this.last, trick);
    const near = h(".near-side", this.prompt);
    for (const [step, side] of SIDES[count].entries()) {
      const held = PLACES.map(() => cardImage(null));
      const [plate, played] = [h(".plate"), cardImage(null)];
      const choose = (place) => h("button", { type: "button", onclick: () => play(place) }, held[place]);
      const buttons = side === "near" && play ? PLACES.map(choose) : null;
      played.classList.add(side);
      trick.append(played);
      (side === "near" ? near : board).append(h(`.seat.${side}`, h(".hand", buttons ?? held), plate));
      this.#seats[((picture.seat ?? 0) + step) % count] = { held, plate, played, buttons };
    }
    trick.append(this.taker);
    this.element = h(`.felt.of-${count}`, board, near);
  }

  held = (seat, place) => this.#seats[seat].held[place];
  played = (seat) => this.#seats[seat].played;
  plate = (seat) => this.#seats[seat].plate;

  draw(picture) {
    for (const [seat, { held, plate, played, buttons }] of this.#seats.entries()) {
      const hand = picture.hands[seat] ?? [];
      const order = picture.trick.findIndex((play) => play.seat === seat);
      for (const place of PLACES) showCard(held[place], hand[place] ?? null);
      showCard(played, picture.trick[order]?.card ?? null);
      if (order >= 0) played.alt = `${nameOf(picture, seat)}: ${played.alt}`;
      played.style.zIndex = order + 1;
      played.classList.toggle("winner", picture.taken?.seat === seat);
      drawPlate(plate, picture, seat);
      if (buttons) this.#drawButtons(buttons, hand, openTurn(picture)?.legal ?? []);
    }
    this.#drawStock(picture);
    this.#drawTricks(picture);
    this.tick(picture);
  }

  tick(picture) {
    for (const [seat, { plate }] of this.#seats.entries()) drawClock(plate, picture, seat);
  }

  // They are never really disabled, so that the focus stays where a keyboard left it.
  #drawButtons(buttons, hand, legal) {
    for (const [place, control] of buttons.entries()) {
      control.setAttribute("aria-label", hand[place] ? cardName(hand[place]) : _("No card"));
      control.setAttribute("aria-disabled", !legal.includes(hand[place]));
      control.setAttribute("aria-keyshortcuts", place + 1);
    }
  }

  #drawStock({ stock, trump, round }) {
    showCard(this.trump, stock ? trump : null);
    showCard(this.stock, stock || !round ? "" : null);
    if (stock) this.trump.alt = _("Face up: {card}", { card: cardName(trump) });
    this.count.hidden = !stock;
    this.count.textContent = stock;
    this.count.setAttribute("aria-label", ngettext("{n} card in the stock", "{n} cards in the stock", stock));
  }

  #drawTricks(picture) {
    const { taken, last } = picture;
    this.taker.hidden = !taken;
    refill(this.taker, taken, () => taken && [h("span", nameOf(picture, taken.seat)), h("b", signed(taken.points))]);
    refill(this.last, last, () => {
      if (!last.trick.length) return [];
      const cards = h(".cards", last.trick.map((play) => cardImage(play.card)));
      return [cards, h("p", _("Last trick")), last.seat !== null && h("p", h("b", nameOf(picture, last.seat)))];
    });
  }
}
