// Chiamata's auction and call, asked in the middle of the table, where no card lies yet.

import { cardImage } from "../cards.js";
import { button, h, refill } from "../dom.js";
import { _ } from "../words.js";

/** @import { Offer, TableView } from "./view.js" */
/** @typedef {(move: string) => void} Answer */

const STRIDE = 5;

/**
 * Once the Two is bid there are up to 59 bids to choose from, so one is chosen in steps.
 * @param {Offer[]} offers
 * @param {Answer} answer
 */
function stepper(offers, answer) {
  let chosen = 0;
  const shown = h("output", offers[0].label);
  /** @param {number} by */
  const step = (by) =>
    button(`${by < 0 ? "−" : "+"}${Math.abs(by)}`, () => {
      chosen = Math.max(0, Math.min(offers.length - 1, chosen + by));
      shown.textContent = offers[chosen].label;
    });
  const bid = button(_("Bid"), () => answer(offers[chosen].move), "primary");
  return h(".stepper", shown, [-STRIDE, -1, 1, STRIDE].map(step), bid);
}

/**
 * @param {Offer} offer
 * @param {Answer} answer
 */
const callButton = ({ move, label, card, note }, answer) =>
  button([cardImage(card), note && h("small", _("Play alone"))], () => answer(move), "", {
    "aria-label": [label, note].filter(Boolean).join(". "),
    title: note || label,
  });

/**
 * @param {HTMLElement} panel
 * @param {TableView} view
 * @param {Answer} answer
 */
export function drawAuction(panel, { turn, chiamata }, answer) {
  const offers = (turn && chiamata?.offers) || [];
  const mayPass = turn?.legal.includes("pass");
  refill(panel, [turn?.id ?? null, offers], () => {
    if (turn?.decision === "call")
      return h(
        ".calls",
        offers.map((offer) => callButton(offer, answer)),
      );
    const pass = mayPass && button(_("Pass"), () => answer("pass"), "pass", { "aria-keyshortcuts": "N" });
    if (offers[0]?.raises_points) return [stepper(offers, answer), pass];
    const ranks = offers.map(({ move, label }) => button(label, () => answer(move)));
    return [ranks.length > 0 && h(".bids", ranks), pass];
  });
}
