// Where a guest gives a name and takes a seat.

import { cardImage } from "../cards.js";
import { button, field, form, h, refill } from "../dom.js";
import { known, whenChanged } from "../evening/state.js";
import { call } from "../link.js";
import { languageField, nameInput, prefer } from "../me.js";
import { showRules } from "../rules.js";
import { _ } from "../words.js";

export function masthead() {
  const fan = h(".spread", { "aria-hidden": "true" }, ["Jb", "Qe", "Kc", "Ao"].map(cardImage));
  return h(".masthead", fan, h("h1", "Briscola"));
}

export function guestWarning(node) {
  const held = node
    ? _("{node}'s computer holds your seat, and can see your cards.", { node })
    : _("The computer that shows the QR code will hold your seat, and can see your cards.");
  return h("p.note", held, " ", _("This page uses plain HTTP, so others on this network could read or change it."));
}

function promise() {
  if (known.kept === "match") return _("Briscola was restarted. Your match goes on when your host presses Resume.");
  if (known.kept) return _("Briscola was restarted. The evening goes on when your host presses Go back.");
  return _("This page takes you to the table as soon as your host opens one.");
}

export function doorScreen() {
  const name = nameInput();
  // Remembered as it is typed, since a change of language builds this screen anew.
  name.addEventListener("input", () => prefer({ name: name.value }));
  const sit = () => call("Sit", { name: name.value });
  const sitting = form(sit, field(_("Your name"), name), h("button.primary", _("Sit down")));
  const television = button(_("Use this screen as a television"), () => call("Sit", { watch: true }), "small.wide-only");
  const waiting = () => [
    h("h2", known.kept ? _("Your place is kept.") : _("You are in")),
    h("p", promise()),
    button(_("Cancel"), () => call("Leave")),
  ];
  const way = h(".way", { "aria-live": "polite" });
  const draw = () => refill(way, [known.waiting, known.kept], () => (known.waiting ? waiting() : [sitting, television]));
  draw();
  const more = h(".pair", languageField(), button(_("How to play"), showRules));
  const element = h("main.door", masthead(), h("section.paper", way, guestWarning(), more));
  return { element, close: whenChanged(draw) };
}

export const messageScreen = (text) => ({ element: h("main.door", masthead(), h("section.paper", h("p", text))) });
