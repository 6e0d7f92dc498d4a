// A card's name and picture. A card is its code, such as "Ao"; "" lies face down; null is an empty place.

import { picture } from "./decks.js";
import { h } from "./dom.js";
import { _, words } from "./words.js";

function englishName(card) {
  return `${words.ranks.find((rank) => rank.code === card[0]).name} of ${words.suits[card[1]]}`;
}

export const cardName = (card) => (card ? _(englishName(card)) : _("a hidden card"));

/** With its article, for use inside a sentence. */
export function theCard(card) {
  const english = `the ${englishName(card)}`;
  return _(english);
}

export const cardPoints = (card) => words.ranks.find((rank) => rank.code === card[0]).points;

export const suitName = (suit) => _(words.suits[suit]);

export const suitImage = (suit) => h("img.suit", { src: picture(suit), alt: "" });

export function showCard(image, card) {
  const source = picture(card || "back");
  if (image.getAttribute("src") !== source) image.src = source;
  image.alt = card ? cardName(card) : "";
  image.classList.toggle("gone", card === null);
  return image;
}

export const cardImage = (card) => showCard(h("img.card", { draggable: "false" }), card);
