// A replay's position as a row for each seat. A phone has no room for every open hand round the felt's edges.

import { cardImage } from "../cards.js";
import { h } from "../dom.js";
import { face } from "../table/faces.js";
import { _, pointsPhrase } from "../words.js";

/** @import { TableView } from "../table/view.js" */

/**
 * @param {TableView} view
 * @param {number} seat
 * @param {string} move The card that is about to be played.
 * @param {string} better The card that the coach prefers.
 */
function row(view, seat, move, better) {
  const { name, hand, signals, role, partner, side } = view.seats[seat];
  const { points, total } = view.sides[side];
  const played = cardImage(view.trick.plays.find((play) => play.seat === seat)?.card ?? null);
  played.classList.toggle("chosen", view.trick.taker === seat);
  const held = hand
    .filter((card) => card !== null)
    .map((card) => {
      const image = cardImage(card);
      image.classList.toggle("chosen", !!card && card === move);
      image.classList.toggle("better", !!card && card === better);
      return image;
    });
  // In Chiamata the round's points and the total are written as on a plate.
  const facts = [partner ? _("Partner") : role, total ? `${points} (${total})` : pointsPhrase(points)];
  const signs = signals.map(({ word, meaning }) => h("span", face(word), meaning));
  return h(
    view.waiting.seats.includes(seat) ? "li.to-play" : "li",
    h(".who", h("b", name), h("small", facts.filter(Boolean).join(" · ")), signs.length > 0 && h("small.signs", signs)),
    h(".put", { role: "group", "aria-label": _("On the table") }, played),
    h(".held", held),
  );
}

/**
 * @param {TableView} view
 * @param {string} move
 * @param {string} better
 * @param {HTMLElement} sheet The button that opens the score sheet.
 */
export function openTable(view, move, better, sheet) {
  const { stock, trump, chiamata, seats } = view;
  const words = chiamata ? chiamata.progress || chiamata.contract : stock > 0 && _("{n} to draw", { n: stock });
  const rows = seats.map((_seat, seat) => row(view, seat, move, better));
  return [
    h(".facts", (stock > 0 || chiamata) && trump && cardImage(trump), h("b", words || view.last_tricks), sheet),
    h(`ol.of-${seats.length}-rows`, rows),
  ];
}
