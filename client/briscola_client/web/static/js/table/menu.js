// The table's menu: all that is not playing a card.

import { deckField } from "../decks.js";
import { askFirst, closeDialog, openDialog } from "../dialog.js";
import { button, h } from "../dom.js";
import { guestWarning } from "../home/door.js";
import { call } from "../link.js";
import { languageField, me, prefer } from "../me.js";
import { showRules } from "../rules.js";
import { _, capitalized, terms } from "../words.js";
import { invitation } from "./invitation.js";
import { holder } from "./plate.js";
import { setAutopilot } from "./prompt.js";
import { ownSeat } from "./view.js";

/** @import { TableView } from "./view.js" */

const DRAW_ITEM = "offer-draw";

/**
 * Keep an open menu true as play goes on.
 * @param {TableView} view
 */
export function updateMenu(view) {
  document.getElementById(DRAW_ITEM)?.toggleAttribute("disabled", !view.turn?.can_offer_draw);
}

/**
 * @param {string} label
 * @param {() => unknown} action
 */
export function item(label, action, attributes = {}) {
  const choose = () => {
    closeDialog();
    return action();
  };
  return button(label, choose, "", attributes);
}

/**
 * @param {TableView} view
 * @param {(word: string) => void} move
 */
function playing(view, move) {
  const resign = () => askFirst(_("Resign"), _("Resign, and lose the match?"), () => call("Send", { move: "resign" }));
  return [
    item(_("Offer a draw"), () => move("offer_draw"), { id: DRAW_ITEM }),
    view.autopilot.bot
      ? item(_("Take my seat back"), () => setAutopilot(view, { bot: "" }))
      : item(_("Let a bot play for me"), () => setAutopilot(view, { bot: "expert" })),
    item(_("Resign"), resign),
  ];
}

/** @param {TableView} view */
function switchBox(view) {
  /** @param {{target: HTMLInputElement}} event */
  const onchange = ({ target }) => {
    prefer({ switch_at_once: target.checked });
    setAutopilot(view, { switch_at_once: target.checked });
  };
  const box = h("input", { type: "checkbox", checked: view.autopilot.switch_at_once, onchange });
  return h("label.check", box, _("Make every trump switch at once"));
}

/** @param {TableView} view */
function leave(view) {
  const go = () => call("Leave");
  if (view.over) return go();
  return askFirst(_("Leave"), view.in_play ? `${_("Leave the match?")} ${view.leaving}` : _("Leave this table?"), go);
}

/**
 * @param {TableView} view
 * @param {(word: string) => void} move
 * @param {unknown[]} added Buttons of the evening and the coach.
 */
export function showMenu(view, move, added) {
  const holders = view.seats
    .filter((seat) => seat.kind !== "free")
    .map((seat) => h("li", h("b", seat.name), " ", h("small", holder(seat))));
  openDialog(
    _("Menu"),
    h(
      ".menu",
      view.in_play && playing(view, move),
      added,
      item(_("How to play"), showRules),
      !me.guest && !view.waits && item(_("Invite"), () => openDialog(_("Invite"), h(".invitation", invitation(view)))),
      // A guest has no way to resume, so the way out of a match is to resign.
      !(me.guest && view.in_play) && item(_("Leave"), () => leave(view)),
    ),
    view.seat !== null && !view.over && view.settings.rules !== "italian" && switchBox(view),
    languageField(),
    deckField(),
    h("h3", _("This table")),
    h("p", `${capitalized(terms(view.settings))}. `, _("{name} hosts.", { name: view.host })),
    view.stakes && h("p", view.stakes),
    h("ul.holders", holders),
    me.guest
      ? guestWarning(ownSeat(view)?.node)
      : h("p.note", _("A node can see the cards of the seats that it holds.")),
  );
  updateMenu(view);
}
