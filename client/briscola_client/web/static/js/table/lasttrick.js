// The last trick: small in a corner of the table, and large when it is tapped.

import { cardImage } from "../cards.js";
import { openDialog } from "../dialog.js";
import { h, refill } from "../dom.js";
import { _, pointsPhrase } from "../words.js";

/** @import { Play, TableView } from "./view.js" */

/** @param {TableView} view */
export function showLastTrick({ last_trick: { plays, taker, points }, seats }) {
  if (taker === null) return;
  /** @param {Play} play */
  const figure = ({ seat, card }) => h(seat === taker ? "li.took" : "li", cardImage(card), h("b", seats[seat].name));
  const outcome = _("{name} takes the trick: {points}.", { name: seats[taker].name, points: pointsPhrase(points) });
  openDialog(_("Last trick"), h(`ol.laid.of-${plays.length}`, plays.map(figure)), h("p.outcome", outcome));
}

/**
 * @param {HTMLElement} corner
 * @param {TableView} view
 */
export function drawLastTrick(corner, view) {
  const { plays, taker } = view.last_trick;
  /** @param {MouseEvent} event */
  const onclick = (event) => {
    event.stopPropagation(); // Looking back is no reason to skip what comes next.
    showLastTrick(view);
  };
  refill(corner, view.last_trick, () => {
    if (taker === null) return [];
    const cards = h(
      "span.cards",
      plays.map((play) => cardImage(play.card)),
    );
    const words = [h("span", _("Last trick")), h("b", view.seats[taker].name)];
    return h("button", { type: "button", "aria-haspopup": "dialog", "aria-keyshortcuts": "L", onclick }, cards, words);
  });
}

/**
 * A partner's last cards are small on a phone.
 * @param {import("./view.js").SeatView} seat
 */
export function showHand({ name, hand }) {
  const cards = hand.filter(Boolean).map((card) => h("li", cardImage(card)));
  if (cards.length) openDialog(name, h("ol.laid.of-3", cards));
}
