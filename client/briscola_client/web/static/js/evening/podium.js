// The first three places of an evening or a tournament.

import { h } from "../dom.js";

/** @param {{place: number, name: string}[]} rows Several may share a place. */
export function podium(rows) {
  /** @param {number} place */
  const step = (place) => {
    const names = rows.filter((row) => row.place === place).map((row) => h("bdi", row.name));
    return names.length > 0 && h("li", { "data-place": place }, h(".laureates", names), h("b", place));
  };
  return rows.length > 0 && h("ol.podium", [1, 2, 3].map(step));
}
