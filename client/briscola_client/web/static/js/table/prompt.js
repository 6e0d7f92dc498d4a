// The line above the hand: what the table waits for, and the buttons for a decision that is not a card.

import { theCard } from "../cards.js";
import { button, h, refill } from "../dom.js";
import { call } from "../link.js";
import { _, listed } from "../words.js";

/** @import { Autopilot, TableView } from "./view.js" */

/** @param {TableView} view */
export function question({ turn, trump, seats, draw_offerer }) {
  if (!turn) return "";
  if (turn.decision === "switch") return _("Switch for {card}?", { card: theCard(trump) });
  if (turn.decision === "answer") return _("{name} offers a draw.", { name: seats[draw_offerer ?? 0].name });
  return _("Your turn");
}

/** @param {TableView} view */
function status(view) {
  const { seats, what } = view.waiting;
  if (what === "deal") return _("Shuffling…");
  if (what === "reveal") return _("Checking the deal…");
  const names = seats.filter((seat) => seat !== view.seat).map((seat) => view.seats[seat].name);
  return names.length ? _("Waiting for {names}…", { names: listed(names) }) : "";
}

/**
 * @param {TableView} view
 * @param {Partial<Autopilot>} change
 */
export const setAutopilot = (view, change) => call("SetAutopilot", { autopilot: { ...view.autopilot, ...change } });

/**
 * @param {HTMLElement} prompt
 * @param {TableView} view
 * @param {(word: string) => void} move
 */
export function drawPrompt(prompt, view, move) {
  const legal = view.turn?.legal ?? [];
  const bot = !view.over && view.autopilot.bot;
  const text = bot ? _("A bot now plays for you.") : question(view) || status(view);
  /** @type {(label: string, word: string, kind?: string) => unknown} */
  const answer = (label, word, kind) => legal.includes(word) && button(label, () => move(word), kind);
  prompt.classList.toggle("asking", legal.length > 0);
  refill(prompt, [text, legal, view.autopilot], () => [
    h("p", text),
    answer(_("Switch"), "switch", "primary"),
    answer(_("Keep"), "draw"),
    answer(_("Accept"), "accept", "primary"),
    answer(_("Decline"), "decline"),
    bot && button(_("Take my seat back"), () => setAutopilot(view, { bot: "" }), "primary"),
  ]);
}
