// Sending signals to partners. Those that fit the hand, and the requests, are one tap away. Any other is two.

import { closeDialog, openDialog } from "../dialog.js";
import { button, h, refill } from "../dom.js";
import { call } from "../link.js";
import { _ } from "../words.js";
import { face } from "./faces.js";

/** @import { Signal, Signals, TableView } from "./view.js" */

// The keys go on from the three of the cards. A request's is always the same.
const FIRST_KEY = 4;
const FIRST_REQUEST_KEY = 7;
const ALL_KEY = "0";

/** @param {Signal} signal */
const isRequest = ({ word }) => word.startsWith("play_");

/** @param {Signal} signal */
const send = ({ word }) => call("Signal", { signal: word });

/** @param {Signals} signals */
function showAll({ all }) {
  /** @param {Signal} signal */
  const choice = (signal) =>
    button([face(signal.word), h("span.who", h("b", signal.meaning), h("small", signal.gesture))], () => {
      closeDialog();
      return send(signal);
    });
  const note = h("p.note", _("Only your side sees a signal. It need not be true."));
  openDialog(_("Signals"), note, h(".all-signals", all.map(choice))).classList.add("wide");
}

/**
 * @param {HTMLElement} strip
 * @param {TableView} view
 */
export function drawSignals(strip, { signals }) {
  strip.hidden = !signals;
  refill(strip, signals, () => {
    if (!signals) return [];
    if (!signals.allowed) return h("p", _("Signals begin after the first trick."));
    /** @type {(signal: Signal, key: number) => HTMLElement} */
    const quick = (signal, key) =>
      button([face(signal.word), h("span", signal.meaning)], () => send(signal), "", {
        "aria-keyshortcuts": key,
        title: `${signal.gesture} (${key})`,
      });
    const held = signals.all.filter(({ word }) => signals.true.includes(word));
    const more = { "aria-label": _("All signals"), title: _("All signals"), "aria-keyshortcuts": ALL_KEY };
    return [
      h(
        ".held",
        held.map((signal, at) => quick(signal, FIRST_KEY + at)),
      ),
      h(
        ".asked",
        signals.all.filter(isRequest).map((signal, at) => quick(signal, FIRST_REQUEST_KEY + at)),
      ),
      button("⋯", () => showAll(signals), "every", more),
    ];
  });
}
