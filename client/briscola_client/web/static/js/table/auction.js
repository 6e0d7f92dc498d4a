// Chiamata's auction and call, asked in the middle of the table, where no card lies yet.

import { cardImage } from "../cards.js";
import { button, fill, h, refill } from "../dom.js";
import { me, prefer } from "../me.js";
import { _ } from "../words.js";

/** @import { Felt } from "./felt.js" */
/** @import { Offer, TableView } from "./view.js" */
/** @typedef {(move: string) => void} Answer */

const STRIDE = 5;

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
 * A bid is one tap, among a button for each rank. But through a player's first auction, or on request, the bids are
 * shown one at a time with what each promises. So are bids of points, of which there may be 59.
 */
export class Auction {
  #felt;
  #answer;
  #explains = !me.knows_auction;
  #hasExplained = false;

  /**
   * @param {Felt} felt
   * @param {Answer} answer
   */
  constructor(felt, answer) {
    this.#felt = felt;
    this.#answer = answer;
  }

  /** @param {TableView} view */
  draw(view) {
    const { turn, chiamata, trump } = view;
    if (trump && this.#hasExplained) {
      this.#explains = this.#hasExplained = false;
      if (!me.knows_auction) prefer({ knows_auction: true });
    }
    const offers = (turn && chiamata?.offers) || [];
    refill(this.#felt.auction, [turn?.id ?? null, offers, this.#explains], () => {
      this.#felt.showTrumpsToBe("");
      if (turn?.decision === "call")
        return h(
          ".calls",
          offers.map((offer) => callButton(offer, this.#answer)),
        );
      return turn?.decision === "bid" && this.#bidding(view, offers);
    });
  }

  /**
   * @param {TableView} view
   * @param {Offer[]} offers Empty once 120 has been bid.
   */
  #bidding(view, offers) {
    const mayPass = view.turn?.legal.includes("pass");
    const pass = mayPass && button(_("Pass"), () => this.#answer("pass"), "pass", { "aria-keyshortcuts": "N" });
    if (!offers.length) return pass;
    // In an exercise the coach does the explaining.
    if ((this.#explains && !view.coaching.exercise) || offers[0].raises_points) return this.#oneAtATime(offers, pass);
    const explain = () => {
      this.#explains = true;
      this.draw(view);
    };
    const label = _("What a bid promises");
    const help = !view.coaching.exercise && button("?", explain, "help", { "aria-label": label, title: label });
    const ranks = offers.map(({ move, label }) => button(label, () => this.#answer(move)));
    return [h(".bids", ranks), h(".answers", pass, help)];
  }

  /**
   * @param {Offer[]} offers
   * @param {unknown} pass
   */
  #oneAtATime(offers, pass) {
    const ofPoints = offers[0].raises_points;
    const [shown, promise] = [h("output"), h(".promise", { "aria-live": "polite" })];
    let chosen = 0;
    /** @param {number} by */
    const choose = (by) => {
      chosen = Math.max(0, Math.min(offers.length - 1, chosen + by));
      const { label, card, promise: lines } = offers[chosen];
      shown.textContent = label;
      const rule = !ofPoints && h("p.rule", _("The weakest card bid wins the auction."));
      fill(promise, !ofPoints && cardImage(card), h("p", lines.join(" ")), rule);
      this.#felt.showTrumpsToBe(card[1]);
    };
    /** @type {(by: number, sign?: string, label?: string) => HTMLElement} */
    const step = (by, sign = `${by < 0 ? "−" : "+"}${Math.abs(by)}`, label = undefined) =>
      button(sign, () => choose(by), "", { "aria-label": label });
    const steps = ofPoints
      ? [step(-1), shown, step(1), step(-STRIDE), h("span"), step(STRIDE)]
      : [step(-1, "‹", _("A stronger card")), shown, step(1, "›", _("A weaker card"))];
    choose(0);
    this.#hasExplained = true;
    const bid = button(_("Bid"), () => this.#answer(offers[chosen].move), "primary");
    return [h(".stepper", steps), promise, h(".answers", bid, pass)];
  }
}
