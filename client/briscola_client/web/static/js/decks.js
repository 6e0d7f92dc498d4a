// Which deck the page shows, and the control that chooses it. Every deck's folder has the same file names.

import { h } from "./dom.js";
import { me, prefer } from "./me.js";
import { _, N_, words } from "./words.js";

/** @typedef {{name: string, label: string, folder: string, courts: Record<string, string>}} Deck */

/** @type {Deck} */
const SPANISH = { name: "spanish", label: N_("Spanish"), folder: "deck", courts: { J: "10", Q: "11", K: "12" } };
/** @type {Deck} */
const NEAPOLITAN = {
  name: "neapolitan",
  label: N_("Neapolitan"),
  folder: "deck-neapolitan",
  courts: { J: "8", Q: "9", K: "10" },
};
const DECKS = [SPANISH, NEAPOLITAN];
const SAMPLE_CARDS = ["Ao", "3b", "Kc"];

/** Until the player chooses a deck, it follows the page's language. */
const currentDeck = () => DECKS.find(({ name }) => name === me.deck) ?? (words.code === "it" ? NEAPOLITAN : SPANISH);

/**
 * The address of a picture.
 * @param {string} name A card's code, a suit's letter, or "back".
 */
export const picture = (name, deck = currentDeck()) => `${deck.folder}/${name}.svg`;

/**
 * The number in the corner of a card.
 * @param {string} card
 */
export const printedIndex = ([rank]) => ({ A: "1", ...currentDeck().courts })[rank] ?? rank;

/**
 * Kept so that the browser does not drop the pictures that it has fetched.
 * @type {Map<Deck, HTMLElement[]>}
 */
const fetched = new Map();

/** Fetch the whole deck at once, so that no card appears late. The tab's icon is its coin. */
export function loadDeck() {
  document.querySelector("link[rel=icon]")?.setAttribute("href", picture("o"));
  if (fetched.has(currentDeck())) return;
  const { ranks, suits } = /** @type {typeof words & {ranks: {code: string}[], suits: object}} */ (words);
  const cards = Object.keys(suits).flatMap((suit) => ranks.map((rank) => rank.code + suit));
  const images = cards.map((card) => h("img", { src: picture(card) }));
  fetched.set(currentDeck(), images);
}

/** Change the cards that are already on the page, so that a deck can be chosen in the middle of a trick. */
function redraw() {
  for (const image of document.querySelectorAll("img.card, img.suit")) {
    const file = image.getAttribute("src")?.split("/").at(-1);
    if (file) image.setAttribute("src", `${currentDeck().folder}/${file}`);
  }
}

/** A radio button for each deck, with a few of its cards. A choice takes effect at once. */
export function deckField() {
  /** @param {Deck} deck */
  const option = (deck) => {
    const onchange = async () => {
      await prefer({ deck: deck.name });
      // If the choice could not be saved, this puts the mark back on the deck that is still in use.
      field.querySelector(`[value="${currentDeck().name}"]`).checked = true;
      redraw();
      loadDeck();
    };
    const radio = h("input", {
      type: "radio",
      name: "deck",
      value: deck.name,
      checked: deck === currentDeck(),
      onchange,
    });
    const samples = SAMPLE_CARDS.map((card) => h("img", { src: picture(card, deck), alt: "" }));
    return h("label", h("span.samples", samples), h("span.check", radio, _(deck.label)));
  };
  const field = h("fieldset.decks", h("legend", _("Deck")), DECKS.map(option));
  return field;
}
