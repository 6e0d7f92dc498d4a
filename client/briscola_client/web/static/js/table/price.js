// A question whose answer can cost the match. What it costs depends on who is at the table, which may change.

import { askFirst } from "../dialog.js";

/** @import { TableView } from "./view.js" */

/** @type {TableView | null} */
let latest = null;

/** @param {TableView} view */
export function notePrices(view) {
  latest = view;
}

/**
 * Like askFirst, but the cost may change while the question is open. If it has, the viewer is asked again.
 * @param {string} verb
 * @param {TableView} view
 * @param {(view: TableView) => string} words
 * @param {() => unknown} action
 */
export function askAtPrice(verb, view, words, action) {
  const asked = words(view);
  askFirst(verb, asked, () => {
    const now = latest?.in_play && latest.match_id === view.match_id ? latest : view;
    return words(now) === asked ? action() : askAtPrice(verb, now, words, action);
  });
}
