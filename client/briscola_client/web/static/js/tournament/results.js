// How a tournament stands: its tables, and its ranking or its bracket.

import { button, h } from "../dom.js";
import { head, named } from "../evening/score.js";
import { arrange } from "../evening/state.js";
import { _ } from "../words.js";

/** @import { Slot, TableRow, Tournament } from "./types.js" */

// A television has no scroll bar, so a long ranking goes in several columns.
const MOST_IN_ONE_COLUMN = 10;
const ROWS_A_COLUMN = 16;

/** One table's card. It keeps its element while the score changes, so that a tap on it is not lost. */
export class TableCard {
  #scores = [h("b"), h("b")];

  /** @param {TableRow} row */
  constructor({ table, names, note, yours, can_watch }) {
    const content = [
      h("span.table-number", _("Table {table}", { table }), can_watch && h("small", _("Watch"))),
      names.map((name, side) => h("span.entrant", h("bdi", name), this.#scores[side])),
      note && h("small.table-note", note),
    ];
    const kind = yours ? "table-card.yours" : "table-card";
    this.element = h("li", can_watch ? button(content, () => arrange({ watch: table }), kind) : h(`.${kind}`, content));
  }

  /** @param {string[]} scores */
  show(scores) {
    for (const [side, figure] of this.#scores.entries()) figure.textContent = scores[side] ?? "";
  }
}

/** @param {Tournament} tournament */
export function ranking({ ranking: lines, tie_break }) {
  if (!lines.length) return null;
  const swiss = lines[0].opposition !== "";
  const rows = lines.map(({ place, name, note, points, games, opposition, yours }) =>
    h(
      `tr${place === 1 && games ? ".leads" : ""}${yours ? ".yours" : ""}`,
      named(place, name, note),
      h("td", h("b", points)),
      swiss && h("td", opposition),
      h("td", games),
    ),
  );
  const columns = Math.max(rows.length > MOST_IN_ONE_COLUMN ? 2 : 1, Math.ceil(rows.length / ROWS_A_COLUMN));
  const height = Math.ceil(rows.length / columns);
  const headings = [_("Players"), _("Points"), ...(swiss ? [_("Tie-break")] : []), _("Games")];
  const tables = Array.from({ length: columns }, (_unused, column) =>
    h("table.ranking", head(headings), h("tbody", rows.slice(column * height, (column + 1) * height))),
  );
  return h("section.paper.placings", h(".ranking-columns", tables), h("small", tie_break));
}

/** @param {Slot} slot */
const slot = ({ name, figure, won, lost, yours }) =>
  h(
    `.entrant${won ? ".through" : ""}${lost ? ".beaten" : ""}${yours ? ".yours" : ""}`,
    h("bdi", name || "…"),
    figure && h("small", figure),
  );

/** @param {Tournament} tournament */
export function bracket({ bracket: stages }) {
  if (!stages.length) return null;
  /** @param {Slot[]} slots */
  const pairing = (slots) => h("li", h(".pairing", slots.map(slot)));
  return h(
    ".bracket",
    stages.map(({ title, pairings }) => h("section", h("h3", title), h("ol", pairings.map(pairing)))),
  );
}
