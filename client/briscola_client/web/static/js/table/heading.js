// The title above a table: trumps, and the round.

import { suitImage, suitName } from "../cards.js";
import { h } from "../dom.js";
import { _ } from "../words.js";

/** @param {import("./view.js").TableView} view */
export function heading({ round, trump, chiamata, over, settings: { rounds } }) {
  if (over || !round || !(trump || chiamata)) return h("span", "Briscola");
  const which = chiamata ? _("Round {round} of {rounds}", { round, rounds }) : _("Round {round}", { round });
  return [
    trump && suitImage(trump[1]),
    h(
      "span.title",
      h("span", trump ? _("Trumps: {suit}", { suit: suitName(trump[1]) }) : _("The auction")),
      (rounds > 1 || round > 1) && h("small", which),
    ),
  ];
}
