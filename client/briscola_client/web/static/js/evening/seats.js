// Who will play the next match, side by side, and who is on the bench.

import { openDialog } from "../dialog.js";
import { button, h } from "../dom.js";
import { call } from "../link.js";
import { policies } from "../policies.js";
import { _ } from "../words.js";
import { deed, personTile } from "./person.js";
import { arrange } from "./state.js";

/** @import { Evening } from "./state.js" */

let partnerChanges = 0;

/** @param {number} [seat] */
export function showBots(seat) {
  const deeds = policies().bots.map(({ bot, level }) => deed(level, () => call("AddBot", { seat, bot })));
  openDialog(_("Add a bot"), h(".deeds", deeds));
}

/**
 * @param {Evening} evening
 * @param {number} seat
 */
function freeSeat(evening, seat) {
  const label = _("Seat {seat}", { seat: seat + 1 });
  const kind = evening.you?.kind;
  /** @type {(words: string, action: () => unknown) => unknown} */
  const act = (words, action) => button(words, action, "small", { "aria-label": `${words}: ${label}` });
  const offers = evening.between && [
    kind && kind !== "watcher" && act(_("Sit here"), () => arrange({ place: { seat } })),
    (kind === "player" || evening.runs) && act(_("Add a bot"), () => showBots(seat)),
  ];
  return h(".person.free", h("b", _("Free")), h(".ways-in", offers));
}

/**
 * @param {Evening} evening
 * @param {number[]} seats
 */
function seatList(evening, seats) {
  /** @param {number} seat */
  const row = (seat) => {
    const person = evening.seats[seat];
    const number = h("span.number", { role: "img", "aria-label": _("Seat {seat}", { seat: seat + 1 }) }, seat + 1);
    return h("li", { "data-seat": seat }, number, person ? personTile(evening, person) : freeSeat(evening, seat));
  };
  return h("ol", seats.map(row));
}

/** @param {Evening} evening */
export function seating(evening) {
  if (!evening.teams.length) return h(".seating.alone", seatList(evening, [...evening.seats.keys()]));
  return h(
    ".seating.teams",
    evening.teams.map(({ name, seats }, side) =>
      h(".team", { "data-couple": side }, h("h3", name), seatList(evening, seats)),
    ),
  );
}

/**
 * Seat 3 is partner to seat 1. Swapping it with its two neighbours in turn goes through every pairing of four.
 * @param {Evening} evening
 */
export function partnersButton(evening) {
  const partner = evening.seats[2];
  if (!evening.runs || !evening.teams.length || !partner || evening.seats.includes(null)) return null;
  const change = () => arrange({ place: { person: partner.id, seat: partnerChanges++ % 2 ? 3 : 1 } }, evening);
  return button(_("Change partners"), change, "small");
}

/** @param {Evening} evening */
export function bench(evening) {
  // Most people on the bench are waiting for a seat, so a status is shown only for those who are not.
  const people = evening.bench
    .filter((person) => !(evening.league && person.host))
    .map((person) => (person.away || person.resting || person.barred ? person : { ...person, status: "" }));
  return [
    people.length > 0 &&
      h(
        ".bench",
        h("h3", evening.league ? _("Players") : _("On the bench")),
        h(
          "ol",
          people.map((person) => h("li", personTile(evening, person))),
        ),
      ),
    evening.watchers && h("p.aside", evening.watchers),
    evening.gone && h("p.aside", _("Gone home: {names}", { names: evening.gone })),
  ];
}
