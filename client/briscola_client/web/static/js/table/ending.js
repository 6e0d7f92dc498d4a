// The sheet that lies over the table when a round or the match ends.

import { cardImage } from "../cards.js";
import { button, h } from "../dom.js";
import { call } from "../link.js";
import { visit } from "../views.js";
import { _ } from "../words.js";
import { roundsTable } from "./score.js";

/** @import { Gate } from "./gate.js" */
/** @import { Result, TableView } from "./view.js" */

/**
 * @typedef {object} Added What the evening and the coach put on the sheet.
 * @property {HTMLElement} element
 * @property {unknown[]} buttons
 * @property {boolean} leadsOn
 */

const CONFETTI = 48;
// A headline with more letters than this is set smaller.
const LONG_HEADLINE = 44;

/** A fan of Aces above the headline, and confetti over the table. */
export function celebration() {
  const flakes = Array.from({ length: CONFETTI }, () => h("i"));
  for (const flake of flakes)
    for (const name of ["--x", "--wait", "--spin"]) flake.style.setProperty(name, `${Math.random()}`);
  const hidden = () => ({ "aria-hidden": "true" });
  return [h(".aces", hidden(), ["Ab", "Ae", "Ac", "Ao"].map(cardImage)), h(".confetti", hidden(), flakes)];
}

/**
 * @param {TableView} view
 * @param {Result} result
 * @param {Gate} gate
 * @param {Added} added
 */
const waysOn = (view, result, gate, { element, buttons, leadsOn }) => [
  !leadsOn && result.rematchers.map((name) => h("p.offer", _("{name} wants a rematch.", { name }))),
  element,
  h(
    ".buttons",
    !leadsOn && result.can_rematch && button(_("Rematch"), () => gate.admits && call("Rematch"), "primary"),
    result.can_replay && button(_("Replay"), () => gate.admits && visit("replay", { match: view.match_id })),
    buttons,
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
  const details = result.details.map((line) => h("p", line));
  if (result.verified) details.push(h("p.verified", _("The deal was verified.")));
  return h(
    result.won ? "section.paper.sheet.victory" : "section.paper.sheet",
    { tabindex: -1, "aria-label": _("Result") },
    result.won && celebration(),
    h(result.headline.length > LONG_HEADLINE ? "h2.long" : "h2", result.headline),
    h(".account", result.scored && roundsTable(view), details.length > 0 && h(".details", details)),
    // OK needs no handler: a click anywhere on the table ends a pause.
    view.over ? waysOn(view, result, gate, added) : h("button", { type: "button" }, _("OK")),
  );
}
