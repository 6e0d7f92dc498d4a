// The sheet that lies over the table when a round or the match ends.

import { button, grid, h } from "../dom.js";
import { call } from "../link.js";
import { visit } from "../views.js";
import { _ } from "../words.js";

/** @import { Gate } from "./gate.js" */
/** @import { Result, TableView } from "./view.js" */
/** @typedef {{element: HTMLElement, leadsOn: boolean}} Added What the evening and the coach put on the sheet. */

/**
 * @param {TableView} view
 * @param {Result} result
 */
function score({ sides, settings }, { winners, verified }) {
  const several = settings.rounds > 1;
  const rows = sides.map((side) => [side.names, side.points, ...(several ? [side.rounds_won] : [])]);
  const table = grid([_("Players"), _("Points"), ...(several ? [_("Rounds")] : [])], rows);
  for (const [number, row] of table.querySelectorAll("tbody tr").entries()) {
    row.classList.toggle("won", winners.includes(sides[number].seats[0]));
  }
  return [table, verified && h("p.verified", _("The deal was verified."))];
}

/**
 * @param {TableView} view
 * @param {Result} result
 * @param {Gate} gate
 * @param {Added} added
 */
const waysOn = (view, result, gate, { element, leadsOn }) => [
  !leadsOn && result.rematchers.map((name) => h("p.offer", _("{name} wants a rematch.", { name }))),
  element,
  h(
    ".buttons",
    !leadsOn && result.can_rematch && button(_("Rematch"), () => gate.admits && call("Rematch"), "primary"),
    result.can_replay && button(_("Replay"), () => gate.admits && visit("replay", { match: view.match_id })),
    !leadsOn && button(_("Leave"), () => gate.admits && call("Leave")),
  ),
];

/**
 * @param {TableView} view
 * @param {Gate} gate Keeps a tap that was meant for the last trick from pressing a button here.
 * @param {Added} added
 */
export function resultSheet(view, gate, added) {
  const { result } = view;
  if (!result) return null;
  return h(
    "section.paper.sheet",
    { tabindex: -1, "aria-label": _("Result") },
    h("h2", result.headline),
    h(
      ".account",
      result.scored && h("div", score(view, result)),
      result.details.length > 0 &&
        h(
          ".details",
          result.details.map((line) => h("p", line)),
        ),
    ),
    // OK needs no handler: a click anywhere on the table ends a pause.
    view.over ? waysOn(view, result, gate, added) : h("button", { type: "button" }, _("OK")),
  );
}
