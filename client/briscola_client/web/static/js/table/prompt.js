// The line above the hand: what the table waits for, and the buttons for a decision that is not a card.

import { theCard } from "../cards.js";
import { button, h, refill } from "../dom.js";
import { call } from "../link.js";
import { _, listed } from "../words.js";
import { nameOf, openTurn } from "./picture.js";

export function question(picture) {
  const legal = openTurn(picture)?.legal;
  if (!legal) return "";
  if (legal.includes("switch")) return _("Switch for {card}?", { card: theCard(picture.trump) });
  if (legal.includes("accept")) return _("{name} offers a draw.", { name: nameOf(picture, picture.offeredBy) });
  return _("Your turn");
}

function status(picture) {
  const { seats, what } = picture.waiting;
  if (what === "deal") return _("Shuffling…");
  if (what === "reveal") return _("Checking the deal…");
  const names = seats.filter((seat) => seat !== picture.seat).map((seat) => nameOf(picture, seat));
  return names.length ? _("Waiting for {names}…", { names: listed(names) }) : "";
}

export const setAutopilot = (picture, change) =>
  call("SetAutopilot", { autopilot: { ...picture.autopilot, ...change } });

export function drawPrompt(prompt, picture, move) {
  const legal = openTurn(picture)?.legal ?? [];
  const bot = !picture.ending && picture.autopilot.bot;
  const text = bot ? _("A bot now plays for you.") : question(picture) || status(picture);
  const answer = (label, word, kind) => legal.includes(word) && button(label, () => move(word), kind);
  prompt.classList.toggle("asking", legal.length > 0);
  refill(prompt, [text, legal], () => [
    h("p", text),
    answer(_("Switch"), "switch", "primary"),
    answer(_("Keep"), "draw"),
    answer(_("Accept"), "accept", "primary"),
    answer(_("Decline"), "decline"),
    bot && button(_("Take my seat back"), () => setAutopilot(picture, { bot: "" }), "primary"),
  ]);
}
