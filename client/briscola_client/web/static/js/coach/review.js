// The coach's review of one match: the graph of your chances, your costliest moves, and luck apart from play.

import { button, choice, field, fill, h } from "../dom.js";
import { backBar, visit } from "../views.js";
import { _, capitalized } from "../words.js";
import { chart, middleOf, placed, svg } from "./chart.js";
import { beginExercise } from "./exercises.js";
import { keep, kept } from "./kept.js";
import { positionCards, trumpsLine } from "./position.js";
import { working } from "./working.js";

/** @import { Point, Review } from "./types.js" */

/** @type {{match: string, seat: number, frame: number} | null} Where the review was left, for Back or a reload. */
let left = kept("review");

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

/**
 * One move, as its player saw it.
 * @param {Point} point
 * @param {string} match
 */
function positionPanel(point, match) {
  const { frame, place, trump, judgement, caption, mover } = point;
  // If somebody else made the move, the caption says so first.
  const said = [(mover || !judgement.length) && caption, ...judgement];
  return [
    h(".place", h("h3", place), h("small", point.score), trumpsLine(trump)),
    positionCards(point),
    h("p", said.filter(Boolean).join(" ")),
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
  const { points, mistakes, lapses } = review;
  const heading = [
    h(".who", h("b", review.players), h("small", capitalized(review.result))),
    h("p.verdict", review.verdict),
  ];
  const notes = review.notes.map((note) => h("p.note", note));
  if (!points.length) return h("section.paper", heading, notes, seats);

  const panel = h("section.paper.position", { "aria-live": "polite" });
  const columns = [...mistakes, ...lapses].map((frame) => points.findIndex((point) => point.frame === frame));
  /** @param {number} rank The reader's own mistakes are numbered. Those made for their side are lettered. */
  const badge = (rank) =>
    rank < mistakes.length ? h("span.rank", rank + 1) : h("span.rank.lapse", "ABC"[rank - mistakes.length]);
  const tabs = columns.map((column, rank) => {
    const { cost, mover, place } = points[column];
    const words = h("span", h("b", cost), mover && h("small", mover), h("small", place));
    return button([badge(rank), words], () => graph.choose(column), "mistake");
  });
  const graph = chart({
    label: _("Your chances"),
    scale: ["0", "50%", "100%"],
    columns: points.map(({ place, chance, after }) => ({ y: after, words: `${place}: ${chance}%` })),
    shapes: shapes(points),
    marks: columns.map((column, rank) => {
      const mark = badge(rank);
      mark.setAttribute("aria-hidden", "true");
      return placed(mark, middleOf(column, points.length), points[column].chance);
    }),
    chosen(column) {
      left = { match, seat: review.seat, frame: points[column].frame };
      keep("review", left);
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
