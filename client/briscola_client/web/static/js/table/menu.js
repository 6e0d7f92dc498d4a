// The table's menu: all that is not playing a card.

import { deckField } from "../decks.js";
import { closeDialog, openDialog } from "../dialog.js";
import { button, h } from "../dom.js";
import { guestWarning } from "../home/door.js";
import { call } from "../link.js";
import { languageField, me, prefer } from "../me.js";
import { policies } from "../policies.js";
import { showRules } from "../rules.js";
import { _, capitalized } from "../words.js";
import { invitation } from "./invitation.js";
import { optionFields } from "./options.js";
import { holder } from "./plate.js";
import { askAtPrice, notePrices } from "./price.js";
import { setAutopilot } from "./prompt.js";
import { showScoreSheet } from "./score.js";
import { giveUp, goOn, pause } from "./standstill.js";
import { ownSeat } from "./view.js";

/** @import { Addition } from "./additions.js" */
/** @import { TableView } from "./view.js" */

const DRAW_ITEM = "offer-draw";

/**
 * Keep an open menu, and the questions that it leads to, true as play goes on.
 * @param {TableView} view
 */
export function updateMenu(view) {
  notePrices(view);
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

/** @param {TableView} view */
function pausing({ standstill, pause_asked, in_play }) {
  // The television's view hides the pause's own sheet.
  if (standstill) return standstill.kind === "paused" && !in_play && item(_("Go on"), goOn);
  return !pause_asked && item(_("Pause"), pause);
}

/**
 * @param {TableView} view
 * @param {(word: string) => void} move
 */
function playing(view, move) {
  return [
    !view.chiamata && item(_("Offer a draw"), () => move("offer_draw"), { id: DRAW_ITEM }),
    view.autopilot.bot
      ? item(_("Take my seat back"), () => setAutopilot(view, { bot: "" }))
      : item(_("Let a bot play for me"), () => setAutopilot(view, { bot: policies().stand_in })),
    item(_("Resign"), () => giveUp(view)),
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

/**
 * @param {TableView} view
 * @param {Addition[]} additions
 */
function leave(view, additions) {
  const go = () => call("Leave");
  const notes = additions.map((addition) => addition.leaving?.(view)).filter(Boolean);
  if (additions.some((addition) => addition.exercise?.(view)) || (view.over && !notes.length)) return go();
  /** @param {TableView} now */
  const question = (now) => (now.in_play ? [_("Leave the match?"), now.leaving] : [_("Leave this table?")]);
  return askAtPrice(_("Leave"), view, (now) => [...question(now), ...notes].join(" "), go);
}

/**
 * The terms and, unless the viewer is alone with their bots, who hosts and which node holds each seat.
 * @param {TableView} view
 */
function about(view) {
  const holders = view.seats
    .filter((seat) => seat.kind !== "free")
    .map((seat) => h("li", h("b", seat.name), " ", h("small", [seat.level, holder(seat)].filter(Boolean).join(" · "))));
  return [
    h("h3", _("This table")),
    h("p", `${capitalized(view.terms)}. `, !view.solo && view.host && _("{name} hosts.", { name: view.host })),
    view.stakes && h("p", view.stakes),
    !view.solo && [
      h("ul.holders", holders),
      me.guest
        ? guestWarning(ownSeat(view)?.node)
        : h("p.note", _("A node can see the cards of the seats that it holds.")),
    ],
  ];
}

/**
 * @param {TableView} view
 * @param {(word: string) => void} move
 * @param {Addition[]} additions
 */
export function showMenu(view, move, additions) {
  const isMatch = !additions.some((addition) => addition.exercise?.(view));
  const hasSwitch = view.settings.rules !== "italian" && !view.chiamata;
  const ownInvite = additions.some((addition) => addition.ownInvite?.(view));
  const invite = () => openDialog(_("Invite"), h(".invitation", invitation(view)));
  openDialog(
    _("Menu"),
    h(
      ".menu",
      isMatch && view.may_pause && pausing(view),
      isMatch && view.in_play && playing(view, move),
      additions.map((addition) => addition.menu?.(view)),
      view.rounds.length > 0 && !view.over && item(_("Score sheet"), () => showScoreSheet(view)),
      item(_("How to play"), showRules),
      isMatch && !ownInvite && !me.guest && !view.solo && item(_("Invite"), invite),
      // A guest has no way to resume, so the way out of a match is to resign.
      !(me.guest && view.in_play) && item(_("Leave"), () => leave(view, additions)),
    ),
    isMatch && hasSwitch && view.seat !== null && !view.over && switchBox(view),
    optionFields(),
    languageField(),
    deckField(),
    isMatch && about(view),
  );
  updateMenu(view);
}
