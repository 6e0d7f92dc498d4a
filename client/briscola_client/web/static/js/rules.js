// The rules, with a key to the cards, pictured examples and the signals' gestures.

import { cardImage, suitImage, suitName } from "./cards.js";
import { openDialog } from "./dialog.js";
import { button, h } from "./dom.js";
import { face } from "./table/faces.js";
import { _, pointsPhrase, words } from "./words.js";

/** @typedef {[card: string, label: string, lit: boolean]} Pictured */
/** @typedef {[cards: Pictured[], caption: string]} Example */
/** @typedef {[signal: string, looks: string, meaning: string]} Gesture */
/**
 * @typedef {object} Section
 * @property {string} title
 * @property {string[]} paragraphs
 * @property {Example[]} examples
 * @property {Gesture[]} gestures
 * @property {boolean} has_key
 * @property {string} rules The game that it is about, if it is about one alone.
 */
/** @typedef {{sections: Section[], ranks: {code: string, name: string, points: number}[], suits: object}} HowTo */

/** What howto.py says, as it came with the page's words. */
const howTo = () => /** @type {HowTo} */ (/** @type {unknown} */ (words));

let played = "";

/** @param {string} rules Those of the viewer's table, whose section then comes first. Empty away from a table. */
export function noteRules(rules) {
  played = rules;
}

function cardKey() {
  const suits = Object.keys(howTo().suits);
  const ranks = howTo().ranks.map(({ code, name, points }, place) =>
    h("li", cardImage(code + suits[place % suits.length]), h("b", _(name)), pointsPhrase(points)),
  );
  const signs = suits.map((suit) => h("li", suitImage(suit), suitName(suit)));
  return [h("ol.ranks", ranks), h("ul.suits", signs)];
}

/** @param {Example} example */
function figure([cards, caption]) {
  const pictured = cards.map(([card, label, lit]) => h(lit ? "li.lit" : "li", cardImage(card), _(label)));
  return h("figure", h("ol", pictured), h("figcaption", _(caption)));
}

/** @param {Gesture} gesture */
const gesture = ([signal, looks, meaning]) => h("li", face(signal), h("span", h("b", _(meaning)), _(looks)));

/** @param {Section} section */
function sectionOf({ title, paragraphs, examples, gestures, has_key }) {
  return h(
    "section",
    h("h3", _(title)),
    has_key && cardKey(),
    paragraphs.map((text) => h("p", _(text))),
    examples.length > 0 && h(".examples", examples.map(figure)),
    gestures.length > 0 && h("ul.gestures", gestures.map(gesture)),
  );
}

function keys() {
  return h(
    "section",
    h("h3", _("Keys")),
    h("p", _("A card's number, from 1 on the left, plays it.")),
    h("p", _("Against bots, H asks for a hint.")),
    h("p", _("Y or S takes a trump switch or a draw, and N turns it down, or passes in an auction.")),
    h("p", _("With signals, 4 to 9 send those that are shown, and 0 lists them all.")),
    h("p", _("T opens the chat, L the last trick, M the menu and ? this page. Any other key skips a pause.")),
  );
}

export function showRules() {
  const own = howTo().sections.filter(({ rules }) => rules && rules === played);
  const sections = [...[...new Set([...own, ...howTo().sections])].map(sectionOf), keys()];
  /** @param {HTMLElement} section */
  const jump = (section) => button(section.firstChild?.textContent, () => section.scrollIntoView());
  const dialog = openDialog(_("How to play"), h("nav", { "aria-label": _("Contents") }, sections.map(jump)), sections);
  dialog.classList.add("wide", "rules");
  // With the focus on the Close button, PageDown would have nothing to scroll.
  dialog.querySelector(".content").focus();
}
