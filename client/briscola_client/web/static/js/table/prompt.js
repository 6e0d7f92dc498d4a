// The line above the hand: what the table waits for, and the buttons for a decision that is not a card.

import { theCard } from "../cards.js";
import { button, h, refill } from "../dom.js";
import { call } from "../link.js";
import { _, listed, words } from "../words.js";

/** @import { Autopilot, TableView } from "./view.js" */

// A question with more letters than this is set smaller.
const LONG_QUESTION = 20;

/** @param {TableView} view */
export function question({ turn, trump, seats, draw_offerer }) {
  if (!turn) return "";
  if (turn.decision === "switch") {
    return _("Give {gave} and take {took}?", { gave: theCard(turn.switch_card), took: theCard(trump) });
  }
  if (turn.decision === "answer") return _("{name} offers a draw.", { name: seats[draw_offerer ?? 0].name });
  if (turn.decision === "bid") {
    return turn.legal.includes("pass") ? _("Your bid") : _("The others have passed, so you must bid.");
  }
  return turn.decision === "call" ? _("Call a card: its suit is trumps") : _("Your turn");
}

/** @param {TableView} view */
function status(view) {
  const { seats, what } = view.waiting;
  if (view.held_up) return view.held_up;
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
  const bot = !view.over && !view.standstill && view.autopilot.bot;
  const text = bot ? _("A bot now plays for you.") : question(view) || status(view);
  const yes = words.code === "en" ? "Y" : "S";
  /** @type {(label: string, word: string, key: string, kind?: string) => unknown} */
  const answer = (label, word, key, kind) =>
    legal.includes(word) &&
    button([label, h("kbd", { "aria-hidden": "true" }, key)], () => move(word), kind, { "aria-keyshortcuts": key });
  prompt.classList.toggle("asking", legal.length > 0);
  prompt.classList.toggle("long", text.length > LONG_QUESTION);
  refill(prompt, [text, legal, view.autopilot], () => [
    h("p", text),
    answer(_("Switch"), "switch", yes, "primary"),
    answer(_("Keep"), "draw", "N"),
    answer(_("Accept"), "accept", yes, "primary"),
    answer(_("Decline"), "decline", "N"),
    bot && button(_("Take my seat back"), () => setAutopilot(view, { bot: "" }), "primary"),
  ]);
}
