// The coach's review of one match: the graph of your chances, your costliest moves, and luck apart from play.

import { cardImage, suitImage, suitName } from "../cards.js";
import { button, choice, field, fill, h } from "../dom.js";
import { backBar, visit } from "../views.js";
import { _, capitalized } from "../words.js";
import { chart, middleOf, placed, svg } from "./chart.js";
import { beginExercise } from "./exercises.js";
import { working } from "./working.js";

/** @import { Option, Point, Review } from "./types.js" */

const MOST_IN_A_ROW = 6;

/** @type {{match: string, seat: number, frame: number} | null} Where the review was left, for Back to return to. */
let left = null;

/** @param {Point[]} points */
function shapes(points) {
  /** @type {string[][]} */
  const rounds = [];
  const drops = [];
  for (const [column, { round, chance, after }] of points.entries()) {
    const x = middleOf(column, points.length);
    if (round !== points[column - 1]?.round) rounds.push([]);
    rounds[rounds.length - 1].push(`${x},${chance}`, `${x},${after}`);
    if (after < chance - 1) drops.push(svg("path", { class: "drop", d: `M${x},${chance}V${after}` }));
  }
  const curves = rounds.flatMap((corners) => {
    const [first, last] = [corners[0], corners[corners.length - 1]].map((corner) => corner.split(",")[0]);
    return [
      svg("polygon", { class: "area", points: `${first},0 ${corners.join(" ")} ${last},0` }),
      svg("polyline", { class: "line", points: corners.join(" ") }),
    ];
  });
  return [svg("path", { class: "grid", d: "M0,50H100" }), ...curves, ...drops];
}

/** @param {Option} option */
function optionFigure({ move, label, percent, played, best }) {
  const isCard = move.length === 2;
  const tag = played ? _("Played") : best && _("Better");
  return h(
    `li${best ? ".best" : ""}${played ? ".played" : ""}`,
    isCard ? cardImage(move) : h("span.word", label),
    h("b", `${percent}%`),
    tag && h("small", tag),
  );
}

/**
 * One move, as its player saw it.
 * @param {Point} point
 * @param {string} match
 */
function positionPanel(point, match) {
  const { frame, place, trump, trick, options, judgement, caption } = point;
  const suit = trump && h("span.trumps", suitImage(trump[1]), _("Trumps: {suit}", { suit: suitName(trump[1]) }));
  const onTable = trick.map(({ card }) => h("li", cardImage(card)));
  const row = (/** @type {string} */ title, /** @type {string} */ kind, /** @type {HTMLElement[]} */ items) =>
    items.length > 0 && h("div", h("small", title), h(`ul.${kind}`, items));
  const cards = h(
    ".cards-of",
    row(_("On the table"), "on-table", onTable),
    row(_("Chance of winning"), "options", options.map(optionFigure)),
  );
  // The cards share the panel's width. If there are many, the trick and the hand get a row each.
  const across = options.length + trick.length;
  cards.style.setProperty(
    "--across",
    String(across > MOST_IN_A_ROW ? Math.max(options.length, MOST_IN_A_ROW) : across + 0.4),
  );
  return [
    h(".place", h("h3", place), h("small", point.score), suit),
    cards,
    h("p", judgement.join(" ") || caption),
    h(
      ".buttons",
      point.can_retry && button(_("Try again"), () => beginExercise("Retry", { match_id: match, frame }), "primary"),
      button(_("See the table"), () => visit("replay", { match, frame })),
    ),
  ];
}

/** @param {Review} review */
function balancePanel({ balance, balance_line }) {
  const most = Math.max(50, ...balance.map(({ points }) => Math.abs(points)));
  const rows = balance.map(({ label, points, signed }) => {
    const bar = h(points < 0 ? "i.against" : "i");
    bar.style.width = `${(50 * Math.abs(points)) / most}%`;
    return h("li", h("span", label), h(".scales", bar), h("b", signed));
  });
  return h("section.paper.luck", h("h2", _("Luck and play")), h("p.note", balance_line), h("ul.balance", rows));
}

/**
 * @param {Review} review
 * @param {string} match
 * @param {HTMLElement | false} seats The choice of whose review it is.
 */
function report(review, match, seats) {
  const { points, mistakes } = review;
  const heading = [
    h(".who", h("b", review.players), h("small", capitalized(review.result))),
    h("p.verdict", review.verdict),
  ];
  const notes = review.notes.map((note) => h("p.note", note));
  if (!points.length) return h("section.paper", heading, notes, seats);

  const panel = h("section.paper.position", { "aria-live": "polite" });
  const columns = mistakes.map((frame) => points.findIndex((point) => point.frame === frame));
  const tabs = columns.map((column, rank) =>
    button(
      [h("span.rank", rank + 1), h("span", h("b", points[column].cost), h("small", points[column].place))],
      () => graph.choose(column),
      "mistake",
    ),
  );
  const graph = chart({
    label: _("Your chances"),
    scale: ["0", "50%", "100%"],
    columns: points.map(({ place, chance, after }) => ({ y: after, words: `${place}: ${chance}%` })),
    shapes: shapes(points),
    marks: columns.map((column, rank) =>
      placed(
        h("span.rank", { "aria-hidden": "true" }, rank + 1),
        middleOf(column, points.length),
        points[column].chance,
      ),
    ),
    chosen(column) {
      left = { match, seat: review.seat, frame: points[column].frame };
      fill(panel, positionPanel(points[column], match));
      for (const [rank, tab] of tabs.entries()) tab.setAttribute("aria-pressed", String(columns[rank] === column));
    },
  });
  const before = left?.match === match ? points.findIndex(({ frame }) => frame === left?.frame) : -1;
  graph.choose(before >= 0 ? before : (columns[0] ?? 0));
  const worst = tabs.length > 0 && h(".mistakes", { role: "group", "aria-label": _("Your costliest moves") }, tabs);
  return [
    h("section.paper.chances", heading, graph.element, worst),
    panel,
    balancePanel(review),
    h(
      "section.paper.about",
      h("p.note", _("Each chance is judged from what you could see at the time.")),
      notes,
      seats,
    ),
  ];
}

/** @param {{match: string}} address */
export function reviewScreen({ match }) {
  const main = h("main.page.review");
  const work = working(_("The coach is going through the match…"), () => history.back());

  /** @param {number | undefined} seat */
  async function load(seat) {
    /** @type {Review | undefined} */
    const review = (await work.run("Review", { match_id: match, seat }))?.review;
    if (work.isStopped()) return;
    if (!review) {
      fill(main, h("p.paper", _("This match cannot be replayed. Its record may be damaged, renamed or missing.")));
      return;
    }
    const seats = choice(
      review.names.map((name, number) => [String(number), name]),
      String(review.seat),
    );
    seats.addEventListener("change", () => load(Number(seats.value)));
    fill(main, report(review, match, field(_("See it as"), seats)));
  }

  const replay = button(_("Replay"), () => visit("replay", { match }), "small");
  fill(main, h("section.paper", work.element));
  load(left?.match === match ? left.seat : undefined);
  return { element: h("div", backBar(_("Coach"), replay), main), close: work.stop };
}
