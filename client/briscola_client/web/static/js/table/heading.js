// The title above a table: trumps, and the round.

import { suitImage, suitName } from "../cards.js";
import { h } from "../dom.js";
import { _ } from "../words.js";

/** @param {import("./view.js").TableView} view */
export function heading({ round, trump, settings }) {
  if (!round) return h("span", "Briscola");
  return [
    suitImage(trump[1]),
    h("span", _("Trumps: {suit}", { suit: suitName(trump[1]) })),
    (settings.rounds > 1 || round > 1) && h("small", _("Round {round}", { round })),
  ];
}
