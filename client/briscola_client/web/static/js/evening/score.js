// The evening's score, and a league's standings.

import { h } from "../dom.js";
import { _, ngettext } from "../words.js";

/** @import { Evening } from "./state.js" */

// A television has no scroll bar, so a long league goes in two columns.
const ROWS_A_COLUMN = 12;

/** @param {string[]} headings */
export const head = (headings) =>
  h(
    "thead",
    h(
      "tr",
      headings.map((heading) => h("th", { scope: "col" }, heading)),
    ),
  );

/** @type {(place: number, name: string, note?: string) => HTMLElement} */
export const named = (place, name, note) =>
  h("th", { scope: "row" }, h("div", h("span.rank", place), h("span", name, note && h("small", ` ${note}`))));

/** @param {Pick<Evening, "score" | "matches">} evening */
export function scoreTable({ score, matches }) {
  const rows = score.map(({ place, name, won, played, yours }) =>
    h(
      `tr${place === 1 && won ? ".leads" : ""}${yours ? ".yours" : ""}`,
      named(place, name),
      h("td", h("b", won)),
      h("td", played),
    ),
  );
  const after = ngettext("After {n} match", "After {n} matches", matches);
  return h("table.ranking", head([after, _("Won"), _("Played")]), h("tbody", rows));
}

/** @param {Evening} evening */
export function standingsTables({ standings }) {
  const rows = standings.map(({ place, name, games, score, rating, note }) =>
    h(
      place === 1 && games ? "tr.leads" : "tr",
      named(place, name, note),
      h("td", games),
      h("td", score),
      h("td", h("b", rating)),
    ),
  );
  const half = rows.length > ROWS_A_COLUMN ? Math.ceil(rows.length / 2) : rows.length;
  const headings = [_("Players"), _("Played"), _("Score"), _("Rating")];
  return [rows.slice(0, half), rows.slice(half)]
    .filter((part) => part.length)
    .map((part) => h("table.ranking", head(headings), h("tbody", part)));
}

/**
 * The score in one line, for where a match takes the room.
 * @param {Evening} evening
 * @param {number} most
 */
export function scoreStrip({ score, matches }, most) {
  const entries = score.filter((row, at) => at < most || row.yours || (row.place === 1 && row.won > 0));
  return (
    matches > 0 &&
    entries.length > 0 &&
    h(
      "p.score-strip",
      h("span.title", _("Wins tonight")),
      entries.map(({ name, won, yours }) => h(yours ? "span.yours" : "span", h("bdi", name), " ", h("b", won))),
    )
  );
}
