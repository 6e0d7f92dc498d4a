// The table's menu: all that is not playing a card.

import { askFirst, closeDialog, openDialog } from "../dialog.js";
import { button, h } from "../dom.js";
import { guestWarning } from "../home/door.js";
import { call } from "../link.js";
import { languageField, me, prefer } from "../me.js";
import { showRules } from "../rules.js";
import { _, capitalized, terms } from "../words.js";
import { invitation } from "./lobby.js";
import { openTurn, ownOccupant } from "./picture.js";
import { holder } from "./plate.js";
import { setAutopilot } from "./prompt.js";

const item = (label, action, attributes) => button(label, () => (closeDialog(), action()), "", attributes);

function playing(picture, move) {
  const resign = () => askFirst(_("Resign"), _("Resign, and lose the match?"), () => call("Send", { move: "resign" }));
  return [
    item(_("Offer a draw"), () => move("offer_draw"), { disabled: !openTurn(picture)?.can_offer_draw }),
    picture.autopilot.bot
      ? item(_("Take my seat back"), () => setAutopilot(picture, { bot: "" }))
      : item(_("Let a bot play for me"), () => setAutopilot(picture, { bot: "expert" })),
    item(_("Resign"), resign),
  ];
}

function switchBox(picture) {
  const onchange = ({ target }) => {
    prefer({ switch_at_once: target.checked });
    setAutopilot(picture, { switch_at_once: target.checked });
  };
  const box = h("input", { type: "checkbox", checked: picture.autopilot.switch_at_once, onchange });
  return h("label.check", box, _("Make every trump switch at once"));
}

function leave(picture, inPlay) {
  const go = () => call("Leave");
  if (picture.ending) return go();
  const warning = _("Leave the match? You lose it unless you resume it soon.");
  askFirst(_("Leave"), inPlay ? warning : _("Leave this table?"), go);
}

export function showMenu(picture, move) {
  const seated = picture.seat !== null && !picture.ending;
  const inPlay = seated && picture.matchId !== "";
  const node = ownOccupant(picture)?.node;
  const seat = (occupant) => h("li", h("b", occupant.name), " ", h("small", holder(occupant)));
  openDialog(
    _("Menu"),
    h(
      ".menu",
      inPlay && playing(picture, move),
      item(_("How to play"), showRules),
      !me.guest && item(_("Invite"), () => openDialog(_("Invite"), h(".invitation", invitation(picture)))),
      // A guest has no way to resume, so the way out of a match is to resign.
      !(me.guest && inPlay) && item(_("Leave"), () => leave(picture, inPlay)),
    ),
    seated && picture.settings.rules !== "italian" && switchBox(picture),
    languageField(),
    h("h3", _("This table")),
    h("p", `${capitalized(terms(picture.settings))}. `, _("{name} hosts.", { name: picture.host })),
    h("ul.holders", picture.occupants.map(seat)),
    me.guest ? guestWarning(node) : h("p.note", _("A node can see the cards of the seats that it holds.")),
  );
}
