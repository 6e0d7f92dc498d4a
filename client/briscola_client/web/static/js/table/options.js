// The controls for how a table looks, sounds and moves. Each takes effect at once, and is remembered.

import { choice, field, h, iconButton } from "../dom.js";
import { me, prefer } from "../me.js";
import { policies } from "../policies.js";
import { _ } from "../words.js";

export const chosenSpeed = () => policies().speeds[me.speed] ?? 1;

/**
 * @param {string} label
 * @param {string} name The preference.
 */
function box(label, name, { inverse = false } = {}) {
  const onchange = async () => {
    await prefer({ [name]: input.checked !== inverse });
    input.checked = me[name] !== inverse; // It may not have been saved.
  };
  const input = h("input", { type: "checkbox", checked: me[name] !== inverse, onchange });
  return h("label.check", input, label);
}

export function optionFields() {
  const names = { slow: _("Slow"), normal: _("Normal"), fast: _("Fast") };
  const speed = choice(Object.entries(names), me.speed);
  speed.addEventListener("change", () => prefer({ speed: speed.value }));
  return [
    box(_("Sound and vibration"), "muted", { inverse: true }),
    box(_("Hide the score until the round ends"), "hide_score"),
    h(
      "fieldset.aids",
      h("legend", _("Aids")),
      box(_("Show each card's points"), "show_points"),
      box(_("Mark my trumps"), "mark_trumps"),
      box(_("Show which trumps, Aces and Threes are gone"), "show_gone"),
    ),
    field(_("Speed of play"), speed),
  ];
}

/** The same switch as in the menu, for a title bar that has the room. */
export const soundButton = () => iconButton("sound", _("Sound and vibration"), () => prefer({ muted: !me.muted }));
