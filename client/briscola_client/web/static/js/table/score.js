// Scores: a side's points and pile of tricks on the felt, and the table of every round.

import { cardImage, suitImage } from "../cards.js";
import { printedIndex } from "../decks.js";
import { openDialog } from "../dialog.js";
import { h } from "../dom.js";
import { _, ngettext, pointsPhrase } from "../words.js";

/** @import { Contract, RoundRow, TableView } from "./view.js" */

// A pile grows no thicker than this.
const MOST_LAYERS = 7;
const [CALLER, PARTNER] = ["◆", "◇"];

/** @param {number} tricks */
function pile(tricks) {
  const layers = Array.from({ length: Math.min(tricks, MOST_LAYERS) }, () => cardImage(""));
  const label = ngettext("{n} trick taken", "{n} tricks taken", tricks);
  return h("span.pile", { role: "img", "aria-label": label, title: label }, layers);
}

/**
 * A side's pile, its points and, in a longer match, how it stands.
 * @param {TableView} view
 * @param {number} side
 * @param {boolean} hidden Whether the points are kept from the viewer.
 */
export function sideScore({ sides, rounds: played, settings: { rounds } }, side, hidden) {
  const { points, tricks, total, rounds_won: won } = sides[side];
  /** @type {(selector: string, label: string, text: string | number) => HTMLElement} */
  const figure = (selector, label, text) => h(selector, { role: "img", "aria-label": label }, text);
  const standing = total
    ? played.length > 0 && figure("small", `${_("Total")}: ${total}`, `(${total})`)
    : rounds > 1 && figure("small", ngettext("{n} round won", "{n} rounds won", won), `★${won}/${rounds}`);
  return h("span.score", pile(tricks), !hidden && figure("span.points", pointsPhrase(points), points), standing);
}

/**
 * The mark beside the score of a round's caller or partner.
 * @param {Contract | undefined} contract
 * @param {number} seat
 */
function part(contract, seat) {
  const [mark, label] = contract?.caller === seat ? [CALLER, _("caller")] : [PARTNER, _("partner")];
  const marked = contract && [contract.caller, contract.partner].includes(seat);
  return marked && h("span.part", { role: "img", "aria-label": label }, mark);
}

/**
 * Under the scores of Chiamata: each round's called card, and the points that were taken and needed.
 * @param {RoundRow[]} rounds
 */
function contracts(rounds) {
  const all = rounds.flatMap(({ contract }) => contract ?? []);
  /** @type {(label: string, cell: (contract: Contract) => unknown) => HTMLElement} */
  const row = (label, cell) => h("tr", h("th", { scope: "row" }, label), all.map(cell), h("td"));
  /** @param {Contract} contract */
  const called = ({ card, words }) =>
    h(
      "td",
      h("span.called", { role: "img", "aria-label": words, title: words }, printedIndex(card), suitImage(card[1])),
    );
  /** @param {Contract} contract */
  const points = ({ taken, promised }) => h("td", `${taken}/${promised}`);
  return all.length > 0 && h("tfoot", row(_("Called card"), called), row(`${_("Took")} / ${_("Needed")}`, points));
}

/**
 * A row for each side and a column for each round, with what decides the match in the last.
 * @param {TableView} view
 */
export function roundsTable({ sides, rounds, round, result, chiamata, settings }) {
  const several = chiamata || settings.rounds > 1 || rounds.length > 1;
  const columns = [...rounds];
  if (result?.cut_short && !chiamata) {
    columns.push({ number: round, shown: sides.map((side) => String(side.points)), won: [] });
  }
  /** @type {(text: string | number, label?: string) => HTMLElement} */
  const heading = (text, label) => h("th", { scope: "col", "aria-label": label }, text);
  const legend =
    chiamata &&
    rounds.length > 0 &&
    h("small.legend", h("span", `${CALLER} ${_("caller")}`), " ", h("span", `${PARTNER} ${_("partner")}`));
  const head = several
    ? [
        h("th.over-rounds", { scope: "col" }, legend, columns.length ? _("Round") : _("Players")),
        columns.map(({ number }) => heading(number, _("Round {round}", { round: number }))),
        heading(chiamata ? _("Total") : _("Wins")),
      ]
    : [heading(_("Players")), heading(_("Points"))];
  const rows = sides.map((side, at) =>
    h(
      result?.winners.includes(side.seats[0]) ? "tr.won" : "tr",
      h("th", { scope: "row" }, side.names),
      columns.map(({ shown, won, contract }) =>
        h(won[at] ? "td.best" : "td", part(contract, side.seats[0]), shown[at]),
      ),
      several && h("td.sum", side.total || side.rounds_won),
    ),
  );
  const table = h("table", h("thead", h("tr", head)), h("tbody", rows), contracts(rounds));
  const attributes = { role: "group", "aria-label": _("Score sheet"), tabindex: columns.length > 2 && 0 };
  const element = h(several ? ".rounds.several" : ".rounds", attributes, table);
  // Where the rounds do not all fit, the latest are the ones to show.
  requestAnimationFrame(() => element.scrollTo(element.scrollWidth, 0));
  return element;
}

/** @param {TableView} view */
export const showScoreSheet = (view) => openDialog(_("Score sheet"), roundsTable(view));
