// One person at the table: their badge, and what can be done with them between matches.

import { askFirst, closeDialog, openDialog } from "../dialog.js";
import { button, h } from "../dom.js";
import { face } from "../table/faces.js";
import { _ } from "../words.js";
import { arrange } from "./state.js";

/** @import { Evening, Person } from "./state.js" */

const COLOURS = 8;

/**
 * The first letter of a name, on a colour that is the same on every screen.
 * @param {{name: string, kind: string, face: string}} person
 */
export function avatar({ name, kind, face: picture }) {
  const letters = [...name];
  const colour = letters.reduce((sum, letter) => (sum * 31 + (letter.codePointAt(0) ?? 0)) % 9973, 0) % COLOURS;
  const attributes = { "aria-hidden": "true", "data-colour": kind === "bot" ? "bot" : colour };
  return h("span.avatar", attributes, picture ? face(picture) : letters[0]?.toUpperCase());
}

/** @param {Person} person */
export function badge(person) {
  const roles = [person.level, person.own && _("you"), person.host ? _("host") : person.deputy && _("deputy")]
    .filter(Boolean)
    .join(" · ");
  const mood = person.called
    ? ".called-up"
    : person.away || person.barred
      ? ".away"
      : person.ready && person.seat !== null
        ? ".ready"
        : "";
  return [
    avatar(person),
    h(
      "span.who",
      h("b", person.name),
      (roles || person.status) &&
        h("span.notes", roles && h("small", roles), person.status && h(`small.status${mood}`, person.status)),
    ),
  ];
}

/**
 * A button of a dialog, which closes it.
 * @param {unknown} label
 * @param {() => unknown} action
 */
export function deed(label, action, kind = "") {
  const act = () => {
    closeDialog();
    return action();
  };
  return button(label, act, kind);
}

/**
 * Every way in which the viewer may move this person.
 * @param {Evening} evening
 * @param {Person} person
 */
function moves(evening, person) {
  if (!evening.between || !(evening.runs || person.own)) return [];
  /** @param {object} where */
  const place = (where) => () => arrange({ place: { person: person.id, ...where } }, evening);
  const seats = evening.seats.map((other, seat) => {
    if (!other) return deed(_("Move to seat {seat}", { seat: seat + 1 }), place({ seat }));
    return evening.runs && other.id !== person.id && deed(_("Swap with {name}", other), place({ seat }));
  });
  const stands = person.kind !== "bot" && [
    person.seat !== null && deed(_("Go to the bench"), place({})),
    person.seat === null && person.resting && deed(_("Wait for a seat"), place({ wait: true })),
    person.seat === null && !person.resting && deed(_("Only watch"), place({})),
  ];
  return [seats, stands].flat().filter(Boolean);
}

/** @param {Person} person */
function appointment(person) {
  const appoint = () => arrange({ deputy: { person: person.id, appointed: !person.deputy } });
  return deed(
    person.deputy ? _("Stop {name} running the evening", person) : _("Let {name} run the evening", person),
    appoint,
  );
}

/** @param {Person} person */
function removal(person) {
  const remove = () => arrange({ remove: person.id });
  if (person.kind === "bot") return deed(_("Remove"), remove);
  return deed(_("Remove"), () => askFirst(_("Remove"), _("Send {name} away from the table?", person), remove));
}

/**
 * A person's badge, as a button if there is anything that the viewer can do with them.
 * @param {Evening} evening
 * @param {Person} person
 */
export function personTile(evening, person) {
  const removable = person.may_remove && (evening.between || person.seat === null);
  const deeds = () =>
    [person.may_appoint && appointment(person), ...moves(evening, person), removable && removal(person)].filter(
      Boolean,
    );
  if (!deeds().length) return h(".person", badge(person));
  const open = () => openDialog(person.name, h(".deeds", deeds()));
  return button(badge(person), open, "person", { "aria-haspopup": "dialog" });
}
