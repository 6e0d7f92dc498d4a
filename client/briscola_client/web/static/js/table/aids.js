// The optional aids: a card's points, a mark on trumps, and which trumps, Aces and Threes have been played.

import { cardImage, cardName, cardPoints, suitImage } from "../cards.js";
import { printedIndex } from "../decks.js";
import { openDialog } from "../dialog.js";
import { button, h, refill } from "../dom.js";
import { me } from "../me.js";
import { _, listed, pointsPhrase } from "../words.js";

/** @import { Counted, Slot, TableView } from "./view.js" */

/**
 * Draw the aids that lie on one card, and give the same in words.
 * @param {HTMLElement} marks
 * @param {Slot} card
 * @param {string} trump Empty to mark no trump.
 * @param {boolean} overlapped Whether another card may hide the sign of its suit, which is then put beside its number.
 * @returns {string[]}
 */
export function drawMarks(marks, card, trump, overlapped = false) {
  const points = card && me.show_points ? cardPoints(card) : null;
  const isTrump = Boolean(card && me.mark_trumps && card[1] === trump[1]);
  refill(marks, [points, isTrump, card], () => [
    overlapped && card && suitImage(card[1]),
    points !== null && h(points ? "b.worth" : "b.worth.none", points),
    isTrump && h("b.star", "★"),
  ]);
  return [points === null ? "" : pointsPhrase(points), isTrump ? _("a trump") : ""].filter(Boolean);
}

/** @param {Counted} group */
const inWords = ({ title, gone }) => `${title}: ${listed(gone.map(cardName)) || _("none")}.`;

/** @param {Counted[]} groups */
function showGone(groups) {
  /** @param {Counted} group */
  const section = (group) => [
    h("h3", group.title),
    h(
      ".counted",
      { role: "img", "aria-label": inWords(group) },
      group.cards.map((card) => h(group.gone.includes(card) ? "span.out" : "span", cardImage(card))),
    ),
  ];
  openDialog(_("Cards gone"), h("p.note", _("A card that is crossed out has been played.")), groups.map(section));
}

/**
 * A strip with a token for each card. Trumps share a suit and differ in number; Aces and Threes, the other way round.
 * @param {HTMLElement} strip
 * @param {TableView} view
 */
export function drawGone(strip, { gone: groups }) {
  /** @param {Counted} group */
  const tokens = ({ cards, gone }) => {
    const oneSuit = cards[0][1] === cards[1][1];
    /** @param {string} card */
    const token = (card) => h(gone.includes(card) ? "i.out" : "i", oneSuit ? printedIndex(card) : suitImage(card[1]));
    return h("span", h("b", oneSuit ? suitImage(cards[0][1]) : printedIndex(cards[0])), cards.map(token));
  };
  const attributes = () => ({ "aria-label": groups.map(inWords).join(" "), title: _("Cards gone") });
  strip.hidden = !me.show_gone;
  refill(strip, [groups, me.show_gone, printedIndex("K")], () =>
    me.show_gone && groups.length ? button(groups.map(tokens), () => showGone(groups), "", attributes()) : [],
  );
}
