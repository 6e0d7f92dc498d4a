// A seat's name plate: who sits there, whose node holds it, the score and the clock.

import { h, refill } from "../dom.js";
import { _ } from "../words.js";
import { face } from "./faces.js";
import { sideScore } from "./score.js";
import { hasPartners } from "./view.js";

/** @import { SeatView, TableView } from "./view.js" */

const HURRY_S = 10;
// A plate has room for one signal, so several take turns.
const SIGNAL_MS = 1500;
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
  ["card", "switch", "answer", "bid", "call"].includes(waiting.what) && waiting.seats.includes(seat);

/**
 * The line under a seat's name, and a shorter one for where that does not fit.
 * @param {TableView} view
 * @param {SeatView} seat
 * @returns {[note: string, short?: string]}
 */
function noteFor(view, seat) {
  if (seat.away) return [_("away")];
  if (view.solo) return [seat.level];
  if (seat.level) return [`${seat.level} · ${holder(seat)}`, seat.level];
  if (seat.played_for === "clock") return [_("out of time")];
  if (seat.played_for === "bot") return [_("a bot plays")];
  if (seat.kind !== "player") return [holder(seat), seat.kind === "bot" ? _("bot") : _("guest")];
  return [seat.host ? _("host") : ""];
}

/**
 * Which of two colours a plate has, if any.
 * @param {TableView} view
 * @param {number} seat
 */
function team(view, seat) {
  if (!view.chiamata) return hasPartners(view) ? String(view.seats[seat].side) : "";
  if (view.chiamata.callers.includes(seat)) return "0";
  return view.chiamata.sides_known ? "1" : "";
}

/**
 * @param {HTMLElement} plate
 * @param {TableView} view
 * @param {number} number
 * @param {boolean} hideScore
 */
export function drawPlate(plate, view, number, hideScore) {
  const seat = view.seats[number];
  const { name, signals } = seat;
  const [note, short] = noteFor(view, seat);
  const role = seat.partner ? _("Partner") : seat.role;
  const side = !hasPartners(view) && view.sides[seat.side];
  plate.title = [name, note].filter(Boolean).join(" · ");
  plate.classList.toggle("to-play", isDeciding(view, number));
  plate.classList.toggle("away", seat.away);
  plate.classList.toggle("long", name.length > LONG_NAME);
  plate.dataset.couple = team(view, number);
  const faces = () => signals.map(({ word }) => face(word));
  const meanings = () => signals.map(({ meaning }) => h("small.meaning", meaning));
  refill(plate, [name, side, note, role, signals, hideScore, view.rounds.length], () => [
    signals.length ? h(".in-turn.faces", faces()) : seat.face && face(seat.face),
    h(
      ".who",
      role && !signals.length && h("small.role", role),
      h("b", name),
      signals.length ? h(".in-turn", meanings()) : note && h("small", { "data-short": short }, h("span", note)),
    ),
    side && sideScore(view, seat.side, hideScore),
    h("span.clock", { role: "timer", hidden: true }),
  ]);
}

/** @param {HTMLElement} plate */
export function turnSignals(plate) {
  const beat = Math.floor(performance.now() / SIGNAL_MS);
  for (const { children } of plate.querySelectorAll(".in-turn")) {
    for (const [at, child] of [...children].entries()) child.classList.toggle("now", at === beat % children.length);
  }
}

/**
 * @param {HTMLElement} plate
 * @param {TableView} view
 * @param {number} seat
 */
export function drawClock(plate, view, seat) {
  const clock = /** @type {HTMLElement} */ (plate.querySelector(".clock"));
  const turn_ms = view.turn ? view.waiting.left_if_asked_ms : view.waiting.left_ms;
  const left_ms = view.seats[seat].away_ms ?? (isDeciding(view, seat) ? turn_ms : null);
  clock.hidden = left_ms === null;
  if (left_ms === null) return;
  const left_s = Math.max(0, Math.ceil((view.arrived_ms + left_ms - performance.now()) / 1000));
  clock.textContent = `${Math.floor(left_s / 60)}:${String(left_s % 60).padStart(2, "0")}`;
  clock.classList.toggle("short", left_s <= HURRY_S);
}
