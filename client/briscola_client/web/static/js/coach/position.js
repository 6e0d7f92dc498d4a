// One position as its player saw it: the trick with its players, and each move beside its chance.

import { cardImage, suitImage, suitName } from "../cards.js";
import { h } from "../dom.js";
import { _ } from "../words.js";

/** @import { Option, Seen } from "./types.js" */

const MOST_IN_A_ROW = 6;

/**
 * @param {Option} option
 * @param {string} mover Who made the move, if the reader did not.
 */
function optionFigure({ move, label, percent, played, best }, mover) {
  const isCard = move.length === 2;
  const tag = played ? mover || _("Played") : best && _("Better");
  return h(
    `li${best ? ".best" : ""}${played ? ".played" : ""}`,
    isCard ? cardImage(move) : h("span.word", label),
    h("b", `${percent}%`),
    tag && h("small", tag),
  );
}

/** @param {string} trump */
export const trumpsLine = (trump) =>
  trump && h("span.trumps", suitImage(trump[1]), _("Trumps: {suit}", { suit: suitName(trump[1]) }));

/** @param {Seen} seen */
export function positionCards({ trick, options, mover }) {
  /** @type {(title: string, kind: string, items: HTMLElement[]) => unknown} */
  const row = (title, kind, items) => items.length > 0 && h("div", h("small", title), h(`ul.${kind}`, items));
  const onTable = trick.map(({ card, name }) => h("li", cardImage(card), h("small", name)));
  const moves = options.map((option) => optionFigure(option, mover));
  const cards = h(
    ".cards-of",
    row(_("On the table"), "on-table", onTable),
    row(_("Chance of winning"), "options", moves),
  );
  // The cards share the panel's width. If there are many, the trick and the hand get a row each.
  const across = options.length + trick.length;
  const shares = across > MOST_IN_A_ROW ? Math.max(options.length, MOST_IN_A_ROW) : across + 0.4;
  cards.style.setProperty("--across", String(shares));
  return cards;
}
