// A match for a screen across the room: each seat's name above the card that it has played, and the score.

import { cardImage, showCard, suitImage, suitName } from "../cards.js";
import { h, refill } from "../dom.js";
import { me } from "../me.js";
import { celebration } from "../table/ending.js";
import { chosenLink } from "../table/invitation.js";
import { hasPartners } from "../table/view.js";
import { _, ngettext, signed } from "../words.js";
import { fit } from "./fit.js";
import { avatar } from "./person.js";
import { scoreStrip } from "./score.js";
import { known } from "./state.js";

/** @import { Entry, Result, Side, TableView } from "../table/view.js" */

const MOST_IN_THE_STRIP = 6;
// With more seats than this, a name needs the whole width of its plate.
const ROOMY = 4;
// These get no caption, since the cards or the result show them. A trick's caption is in the view, for as long as the
// trick lies on the table.
const UNSAID = ["played", "trick_won", "said", "stock_drawn", "round_ended", "match_ended"];

/**
 * @param {TableView} view
 * @param {Side} side
 */
function points(view, side) {
  const { rounds, rules } = view.settings;
  return h(
    "span.sum",
    (!me.hide_score || view.result) && h("b", side.points),
    rounds > 1 && h("small", rules === "chiamata" ? side.total : `★ ${side.rounds_won}/${rounds}`),
  );
}

/** @param {TableView} view */
function trumps({ trump, stock, round, settings }) {
  if (!trump) return null;
  const facts = [
    settings.rounds > 1 && _("Round {round}", { round }),
    stock > 0 && ngettext("{n} card in the stock", "{n} cards in the stock", stock),
  ];
  return [
    stock || settings.rules === "chiamata" ? cardImage(trump) : suitImage(trump[1]),
    h("p", h("b", _("Trumps: {suit}", { suit: suitName(trump[1]) })), h("small", facts.filter(Boolean).join(" · "))),
  ];
}

/**
 * A match's result: who has won, and each side with its figure.
 * @param {TableView} view
 * @param {Result} result
 */
function verdict(view, { headline, details, winners, scored }) {
  /** @param {Side} side */
  const figure = (side) => side.total || (view.settings.rounds > 1 ? `★ ${side.rounds_won}` : side.points);
  /** @param {Side} side */
  const won = (side) => winners.includes(side.seats[0]);
  /** @param {Side} side */
  const card = (side) =>
    h(
      won(side) ? "li.won" : "li",
      h(
        ".heads",
        side.seats.map((seat) => avatar(view.seats[seat])),
      ),
      h("bdi", side.names),
      scored && h("b", figure(side)),
    );
  return [
    winners.length > 0 && celebration(),
    h("h2", headline),
    details.slice(0, 2).map((line) => h("p", line)),
    h("ol", [...view.sides].sort((one, other) => Number(won(other)) - Number(won(one))).map(card)),
  ];
}

export class Television {
  #trumps = h(".trumps");
  #sides = h(".sides");
  #seats = h("ol.places");
  #verdict = h(".final-score");
  #caption = h(".caption");
  #foot = h(".credits");
  /** @type {{item: HTMLElement, name: HTMLElement, card: HTMLImageElement, gain: HTMLElement}[]} */
  #places = [];
  /** @type {string[]} */
  #lines = [];
  element = h(
    ".broadcast",
    h(".head", this.#trumps, this.#sides),
    this.#seats,
    this.#verdict,
    this.#caption,
    this.#foot,
  );

  /** @param {Entry} entry */
  tell({ kind, lines }) {
    if (kind === "played") this.#lines = [];
    else if (lines.length && !UNSAID.includes(kind)) this.#lines = lines.slice(0, 2);
  }

  /** @param {TableView} view */
  draw(view) {
    if (this.#places.length !== view.seats.length) this.#lay(view.seats.length);
    for (const seat of view.seats.keys()) this.#drawPlace(view, seat);
    refill(this.#trumps, [view.trump, view.stock, view.round], () => trumps(view));
    refill(this.#sides, [view.sides, view.result, view.chiamata], () => {
      if (view.chiamata?.contract) return h("p", view.chiamata.contract);
      if (!hasPartners(view)) return null;
      return view.sides.map((side, at) => h("p", { "data-couple": at }, h("span", side.label), points(view, side)));
    });
    const standstill = view.standstill?.headline || view.held_up;
    const news = standstill || view.trick_line ? [standstill || view.trick_line] : this.#lines;
    const final = view.over && view.result;
    this.element.classList.toggle("decided", Boolean(final));
    refill(this.#verdict, final, () => final && verdict(view, final));
    const lines = final ? [] : view.result ? [view.result.headline, ...view.result.details] : news;
    this.#caption.classList.toggle("large", Boolean(view.result || standstill));
    refill(this.#caption, lines, () => lines.slice(0, 3).map((line) => h("p", line)));
    const [{ evening }, link] = [known, chosenLink()];
    // The table may have changed the seats before the last trick is shown, and must not give the result away.
    const upNext = evening?.between === view.over && evening.up_next;
    refill(this.#foot, [evening?.score, upNext, link?.url], () => [
      upNext && h("p.up-next", upNext),
      evening && scoreStrip(evening, MOST_IN_THE_STRIP),
      evening && link && h("img.qr", { src: link.qr, alt: _("QR code of the guests' address") }),
    ]);
    this.fit();
  }

  /** Call when the room for it has changed. Only a result can be too tall. */
  fit() {
    if (this.#verdict.firstChild) fit(this.element, 0.4);
  }

  /** @param {number} count */
  #lay(count) {
    this.#places = Array.from({ length: count }, () => {
      const [name, card, gain] = [h(".name"), cardImage(null), h("b.gain")];
      return { item: h("li", name, h(".slot", card, gain)), name, card, gain };
    });
    this.#seats.style.setProperty("--seats", String(count));
    this.#seats.classList.toggle("crowded", count > ROOMY);
    this.#seats.replaceChildren(...this.#places.map(({ item }) => item));
  }

  /**
   * @param {TableView} view
   * @param {number} number
   */
  #drawPlace(view, number) {
    const [{ item, name, card, gain }, seat] = [this.#places[number], view.seats[number]];
    const side = view.sides[seat.side];
    const [{ away }, play] = [seat, view.trick.plays.find((each) => each.seat === number)];
    const note = [seat.level, away && _("away"), play?.by, seat.role].filter(Boolean).join(" · ");
    showCard(card, play?.card ?? null);
    gain.textContent = view.trick.taker === number ? signed(view.trick.points) : "";
    item.dataset.couple = hasPartners(view) ? String(seat.side) : "";
    item.classList.toggle("takes", view.trick.taker === number || Boolean(view.result?.winners.includes(number)));
    item.classList.toggle("to-play", view.waiting.seats.length === 1 && view.waiting.seats[0] === number);
    item.classList.toggle("away", away);
    refill(name, [seat.name, note, side, view.result], () => [
      avatar(seat),
      h("span.who", h("b", seat.name), note && h("small", note)),
      !hasPartners(view) && points(view, side),
    ]);
  }
}
