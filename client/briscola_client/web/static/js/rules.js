// The rules, and a key to the cards.

import { cardImage, suitImage, suitName } from "./cards.js";
import { openDialog } from "./dialog.js";
import { h } from "./dom.js";
import { _, pointsPhrase, words } from "./words.js";

export function showRules() {
  const suits = Object.keys(words.suits);
  const rank = ({ code, name, points }, place) =>
    h("li", cardImage(code + suits[place % suits.length]), h("b", _(name)), pointsPhrase(points));
  const section = ({ title, paragraphs }) => [h("h3", _(title)), paragraphs.map((text) => h("p", _(text)))];
  openDialog(
    _("How to play"),
    h("ol.ranks", words.ranks.map(rank)),
    h("ul.suits", suits.map((suit) => h("li", suitImage(suit), suitName(suit)))),
    words.sections.map(section),
    h("h3", _("Keys")),
    h("p", _("Y or S takes a trump switch or a draw, and N turns it down.")),
    h("p", _("1, 2 or 3 plays a card. T opens the chat, M the menu and ? this page. Any other key skips a pause.")),
  ).classList.add("wide");
  // With the focus on the Close button, PageDown would have nothing to scroll.
  document.querySelector("dialog[open] .content").focus();
}
