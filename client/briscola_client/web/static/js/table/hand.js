// One seat's cards. The viewer's own are buttons, to tap or to drag.

import { cardImage, cardName, showCard } from "../cards.js";
import { fill, h } from "../dom.js";
import { _ } from "../words.js";
import { drawMarks } from "./aids.js";
import { makeDraggable, putBack } from "./drag.js";

/** @import { Slot, TableView } from "./view.js" */

export class Hand {
  element = h(".hand");
  /** @type {HTMLImageElement[]} By slot. */
  cards = [];
  /** @type {{button: HTMLElement, marks: HTMLElement}[]} */
  #controls = [];
  /** @type {Slot[]} */
  #shown = [];
  #play;

  /** @param {((slot: number) => void) | null} play Called when a card is chosen. Null if none can be. */
  constructor(play) {
    this.#play = play;
  }

  /**
   * @param {TableView} view
   * @param {number} seat
   */
  draw(view, seat) {
    const { hand } = view.seats[seat];
    if (this.cards.length < hand.length) this.#makeSlots(hand.length);
    this.element.classList.toggle("face-up", hand.some(Boolean));
    for (const [slot, image] of this.cards.entries()) {
      const card = hand[slot] ?? null;
      // Not at once: a card that was dragged flies on from where it was dropped.
      if (card !== this.#shown[slot]) queueMicrotask(() => putBack(image));
      showCard(image, card);
      if (!this.#play) continue;
      const { button, marks } = this.#controls[slot];
      const aids = drawMarks(marks, card, view.trump, view.chiamata !== null);
      button.setAttribute("aria-label", card ? [cardName(card), ...aids].join(", ") : _("No card"));
      // They are never really disabled, so that the focus stays where a keyboard left it.
      button.setAttribute("aria-disabled", String(!card || !view.turn?.legal.includes(card)));
    }
    this.#shown = hand;
  }

  /** @param {number} count */
  #makeSlots(count) {
    this.cards = Array.from({ length: count }, () => cardImage(null));
    this.#controls = this.#play ? this.cards.map((card, slot) => this.#control(card, slot)) : [];
    fill(this.element, this.#play ? this.#controls.map(({ button }) => button) : this.cards);
  }

  /**
   * @param {HTMLImageElement} card
   * @param {number} slot
   */
  #control(card, slot) {
    /** @param {MouseEvent} event */
    const onclick = (event) => {
      // A card that is clicked or dragged must not keep the focus, or Space and Enter would play its successor.
      if (event.detail || card.classList.contains("dragged")) button.blur();
      this.#play?.(slot);
    };
    const marks = h("span.marks");
    const button = h("button", { type: "button", "aria-keyshortcuts": slot + 1, onclick }, card, marks);
    makeDraggable(button, card);
    return { button, marks };
  }
}
