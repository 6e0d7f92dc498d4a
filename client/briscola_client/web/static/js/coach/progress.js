// What the coach makes of all your matches: the plot and the rating in the profile, and the way to the puzzles.

import { button, fill, h } from "../dom.js";
import { call } from "../link.js";
import { backBar, visit } from "../views.js";
import { _, words } from "../words.js";
import { chart, middleOf, placed, svg } from "./chart.js";
import { beginExercise } from "./exercises.js";
import { working } from "./working.js";

/** @import { Progress } from "./types.js" */

// One match says little, so a line follows the mean of this many.
const SMOOTHED = 5;

/** @param {Progress} progress */
function ratingScale({ rating, bots }) {
  if (rating === null) return null;
  const [least, most] = [bots[0].rating, bots[bots.length - 1].rating];
  const at = (/** @type {number} */ value) => (100 * (value - least)) / (most - least);
  const marks = bots.map(({ name, rating }) => placed(h("span.bot", h("b", rating), name), at(rating), 0));
  return h(".rating", { "aria-hidden": "true" }, marks, placed(h("span.you", rating), at(rating), 100));
}

/** @param {Progress} progress */
function plot({ matches }) {
  if (!matches.length) return null;
  const top = 20 * Math.ceil(Math.max(20, ...matches.map(({ given_away }) => given_away)) / 20);
  const heights = matches.map(({ given_away }) => (100 * given_away) / top);
  const width = Math.min(8, 70 / matches.length);
  const bars = heights.map((height, column) =>
    svg("rect", { class: "column", x: middleOf(column, matches.length) - width / 2, y: 0, width, height }),
  );
  const trend = heights.map((_height, column) => {
    const latest = heights.slice(Math.max(0, column + 1 - SMOOTHED), column + 1);
    return `${middleOf(column, matches.length)},${latest.reduce((sum, each) => sum + each) / latest.length}`;
  });
  const said = matches.map(({ at, given_away }) =>
    _("{date}: {n}% a round", {
      date: new Date(at).toLocaleDateString(words.code, { dateStyle: "medium" }),
      n: given_away,
    }),
  );
  const chosen = h(".chosen-match");
  const graph = chart({
    label: _("Chances given away, match by match"),
    scale: ["0", `${top / 2}%`, `${top}%`],
    columns: heights.map((y, column) => ({ y, words: said[column] })),
    shapes: [
      svg("path", { class: "grid", d: "M0,50H100" }),
      ...bars,
      svg("polyline", { class: "line", points: trend.join(" ") }),
    ],
    marks: [],
    chosen(column) {
      const review = () => visit("coach", { match: matches[column].match_id });
      fill(chosen, h("span", said[column]), button(_("Coach"), review, "small"));
    },
  });
  graph.choose(matches.length - 1);
  return [h("h3", _("Chances given away, match by match")), graph.element, chosen];
}

/** The profile's section. It goes through the latest matches that have yet to be analysed. */
export function progressSection() {
  const found = h(".progress-found");
  const work = working(_("The coach is going through your latest matches…"), () => work.element.remove());
  const element = h("section.paper", { hidden: true }, h("h2", _("Your play")), found);

  /** @param {{progress: Progress | null}} answer */
  function show({ progress }) {
    if (!progress) return;
    const puzzles = progress.has_puzzles && button(_("Puzzles"), () => visit("puzzles"));
    fill(found, h("p", progress.lines.join(" ")), ratingScale(progress), plot(progress), puzzles);
    element.hidden = false;
  }

  call("Study", { begin: true }).then(async (answer) => {
    if (!answer || work.isStopped()) return;
    show(answer);
    if (answer.done >= 1) return;
    element.append(work.element);
    await work.run("Study", {}, show);
    work.element.remove();
  });
  return { element, close: work.stop };
}

/** Puzzles come from the matches that have been analysed, so this catches up with them first. */
export function puzzlesScreen() {
  const start = button(_("Start"), () => beginExercise("Puzzles"), "primary", { hidden: true });
  const none = h(
    "p.note",
    { hidden: true },
    _("There are no puzzles yet. They come from the costly moves of your own matches."),
  );
  const finish = () => {
    work.element.remove();
    none.hidden = !start.hidden;
  };
  const work = working(_("The coach is going through your latest matches…"), finish);
  const about = h("p", _("Each puzzle is a move that cost you in one of your own matches. Find the better one."));
  const sheet = h("section.paper", about, none, start);

  /** @param {{progress: Progress | null}} answer */
  function show({ progress }) {
    if (progress) start.hidden = !progress.has_puzzles;
  }

  call("Study", { begin: true }).then(async (answer) => {
    if (!answer || work.isStopped()) return;
    show(answer);
    if (answer.done < 1) {
      start.before(work.element);
      await work.run("Study", {}, show);
    }
    finish();
  });
  return { element: h("div", backBar(_("Puzzles")), h("main.page", sheet)), close: work.stop };
}
