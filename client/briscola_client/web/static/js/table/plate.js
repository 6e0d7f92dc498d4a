// A seat's name plate: who sits there, whose node holds it, the score and the clock.

import { h, refill } from "../dom.js";
import { _, ngettext, pointsPhrase } from "../words.js";
import { nameOf, sideOf, total } from "./picture.js";

const HURRY_S = 10;

/** Which node holds a seat, and so can see its cards. */
export function holder({ kind, node }) {
  if (kind === "bot") return _("bot of {name}", { name: node });
  return kind === "guest" ? _("guest of {name}", { name: node }) : _("on their own node");
}

export function drawPlate(plate, picture, seat) {
  const occupant = picture.occupants.find((candidate) => candidate.seat === seat);
  const side = sideOf(picture, seat);
  const points = total(picture.points, side);
  const [won, rounds] = [picture.roundsWon[seat] ?? 0, picture.settings.rounds ?? 1];
  const roundsPhrase = ngettext("{n} round won", "{n} rounds won", won);
  const away = picture.away[seat] !== undefined;
  const deciding = ["card", "switch", "answer"].includes(picture.waiting.what);
  let note = "";
  if (away) note = _("away");
  else if (occupant.kind !== "player") note = holder(occupant);
  else if (occupant.name === picture.host) note = _("host");
  plate.title = nameOf(picture, seat);
  plate.classList.toggle("to-play", deciding && picture.waiting.seats.includes(seat));
  plate.classList.toggle("away", away);
  plate.dataset.couple = picture.settings.couples ? side[0] : "";
  refill(plate, [points, won, note], () => [
    h(".who", h("b", nameOf(picture, seat)), note && h("small", note)),
    h(
      ".score",
      h("span.points", { role: "img", "aria-label": pointsPhrase(points) }, points),
      rounds > 1 && h("small", { role: "img", "aria-label": roundsPhrase }, `★${won}/${rounds}`),
    ),
    h("span.clock", { role: "timer", hidden: true }),
  ]);
}

export function drawClock(plate, picture, seat) {
  const clock = plate.querySelector(".clock");
  const until = picture.away[seat] ?? (plate.classList.contains("to-play") ? picture.waiting.until : null);
  clock.hidden = until === null;
  if (until === null) return;
  const left_s = Math.max(0, Math.ceil((until - performance.now()) / 1000));
  clock.textContent = `${Math.floor(left_s / 60)}:${String(left_s % 60).padStart(2, "0")}`;
  clock.classList.toggle("short", left_s <= HURRY_S);
}
