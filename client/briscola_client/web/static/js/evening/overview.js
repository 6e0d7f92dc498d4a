// The evening as seen from inside a match: the score, who is there, and what to do about somebody who is not.

import { openDialog } from "../dialog.js";
import { button, h, refill } from "../dom.js";
import { me } from "../me.js";
import { policies } from "../policies.js";
import { invitation } from "../table/invitation.js";
import { _ } from "../words.js";
import { badge, deed } from "./person.js";
import { scoreTable } from "./score.js";
import { bench } from "./seats.js";
import { arrange, known, whenChanged } from "./state.js";

/** @import { TableView } from "../table/view.js" */
/** @import { Evening, Person } from "./state.js" */

/**
 * @param {Evening} evening
 * @param {Person} person
 */
function showGiving(evening, person) {
  /** @param {object} to */
  const give = (to) => () => arrange({ give_seat: { seat: person.seat, ...to } }, evening);
  const fate = person.kind === "guest" && _("{name} goes to the bench, and can watch from there.", person);
  openDialog(
    _("Give away the seat of {name}", person),
    h("p", _("Whoever gets the seat goes on with its cards."), " ", fate),
    h(
      ".deeds",
      evening.takers.map((taker) => deed(_("Give it to {name}", taker), give({ person: taker.id }), "primary")),
      person.kind !== "bot" && deed(_("Give it to a bot"), give({ bot: policies().stand_in })),
    ),
    !evening.takers.length && h("p.note", _("For another phone to take it, scan the QR code with that phone first.")),
  );
}

/**
 * @param {Evening} evening
 * @param {Person} person
 */
function giveButton(evening, person) {
  const label = _("Give away the seat of {name}", person);
  return button(_("Give the seat away"), () => showGiving(evening, person), "small", { "aria-label": label });
}

/** @param {Evening} evening */
function people(evening) {
  const seated = evening.seats.flatMap((person) => person ?? []);
  const rows = seated.map((person) =>
    h("li", h(".person", badge(person)), person.may_give && giveButton(evening, person)),
  );
  return [
    evening.matches > 0 && scoreTable(evening),
    !evening.between && [h("h3", _("At the table")), h("ol.playing", rows), bench(evening)],
  ];
}

/** @param {TableView} view */
export function showOverview(view) {
  const [list, invite] = [h(".overview"), h(".invitation")];
  const draw = () => {
    const { evening, guest_links } = known;
    refill(list, evening, () => evening && people(evening));
    const invites = !me.guest || guest_links.length > 0;
    refill(invite, guest_links, () => invites && [h("h3", _("Invite")), invitation(view)]);
  };
  draw();
  openDialog(_("The evening"), list, invite).addEventListener("close", whenChanged(draw));
}

/** @param {Evening["namesakes"][number]} namesake */
function askAbout({ id, question }) {
  /** @type {(label: string, same: boolean, kind: string) => HTMLElement} */
  const answer = (label, same, kind) => button(label, () => arrange({ same_person: { person: id, same } }), kind);
  return h(
    ".alert.namesake",
    h("p", question),
    answer(_("Yes"), true, "small.primary"),
    answer(_("No"), false, "small"),
  );
}

/**
 * What needs the viewer's attention, for the strip above the table.
 * @param {Evening} evening
 */
export function alerts(evening) {
  const always = [evening.namesakes.slice(0, 1).map(askAbout), evening.trouble && h(".alert", h("p", evening.trouble))];
  if (evening.between || evening.namesakes.length) return always;
  const dropped = evening.seats.flatMap((person) => (person?.away && person.may_give ? person : []));
  const { you } = evening;
  const wait = () => arrange({ place: { wait: true } });
  return [
    always,
    dropped.slice(0, 2).map((person) => h(".alert", h("p", _("{name} is away.", person)), giveButton(evening, person))),
    you?.kind === "guest" &&
      you.seat === null &&
      h(".alert.quiet", h("p", evening.bench_line), you.resting && button(_("Wait for a seat"), wait, "small")),
  ];
}
