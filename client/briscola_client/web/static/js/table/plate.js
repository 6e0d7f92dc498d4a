// A seat's name plate: who sits there, whose node holds it, the score and the clock.

import { h, refill } from "../dom.js";
import { _, ngettext, pointsPhrase } from "../words.js";
import { hasPartners } from "./view.js";

/** @import { SeatView, TableView } from "./view.js" */

const HURRY_S = 10;
// A name with more letters than this is set smaller.
const LONG_NAME = 14;

/**
 * Which node holds a seat, and so can see its cards.
 * @param {SeatView} seat
 */
export function holder({ kind, node }) {
  if (kind === "bot") return _("bot of {name}", { name: node });
  return kind === "guest" ? _("guest of {name}", { name: node }) : _("on their own node");
}

/**
 * @param {TableView} view
 * @param {number} seat
 */
const isDeciding = ({ waiting }, seat) =>
  ["card", "switch", "answer"].includes(waiting.what) && waiting.seats.includes(seat);

/**
 * @param {TableView} view
 * @param {SeatView} seat
 */
function noteFor(view, seat) {
  if (seat.away_ms !== null) return _("away");
  if (view.waits) return ""; // Alone with one's own bots, there is nothing to tell about hosts and nodes.
  if (seat.kind !== "player") return holder(seat);
  return seat.name === view.host ? _("host") : "";
}

/**
 * A side's points and, in a longer match, its rounds won.
 * @param {TableView} view
 * @param {number} side
 */
export function sideScore({ sides, settings: { rounds } }, side) {
  const { points, rounds_won: won } = sides[side];
  const roundsPhrase = ngettext("{n} round won", "{n} rounds won", won);
  return h(
    "span.score",
    h("span.points", { role: "img", "aria-label": pointsPhrase(points) }, points),
    rounds > 1 && h("small", { role: "img", "aria-label": roundsPhrase }, `★${won}/${rounds}`),
  );
}

/**
 * @param {HTMLElement} plate
 * @param {TableView} view
 * @param {number} number
 */
export function drawPlate(plate, view, number) {
  const seat = view.seats[number];
  const note = noteFor(view, seat);
  plate.title = [seat.name, note].filter(Boolean).join(" · ");
  plate.classList.toggle("to-play", isDeciding(view, number));
  plate.classList.toggle("away", seat.away_ms !== null);
  plate.classList.toggle("long", seat.name.length > LONG_NAME);
  plate.dataset.couple = hasPartners(view) ? String(seat.side) : "";
  refill(plate, [view.sides[seat.side], note], () => [
    h(".who", seat.partner && h("small.partner", _("Partner")), h("b", seat.name), note && h("small", note)),
    !hasPartners(view) && sideScore(view, seat.side),
    h("span.clock", { role: "timer", hidden: true }),
  ]);
}

/**
 * @param {HTMLElement} plate
 * @param {TableView} view
 * @param {number} seat
 */
export function drawClock(plate, view, seat) {
  const clock = /** @type {HTMLElement} */ (plate.querySelector(".clock"));
  const left_ms = view.seats[seat].away_ms ?? (isDeciding(view, seat) ? view.waiting.left_ms : null);
  clock.hidden = left_ms === null;
  if (left_ms === null) return;
  const left_s = Math.max(0, Math.ceil((view.arrived_ms + left_ms - performance.now()) / 1000));
  clock.textContent = `${Math.floor(left_s / 60)}:${String(left_s % 60).padStart(2, "0")}`;
  clock.classList.toggle("short", left_s <= HURRY_S);
}
