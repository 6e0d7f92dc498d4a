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
 * As askFirst. But if the words are no longer true when the viewer agrees, the new ones are asked instead.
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
