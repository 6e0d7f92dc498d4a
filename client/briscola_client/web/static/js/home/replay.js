// A finished match, move by move, with every revealed hand face up.

import { beginExercise } from "../coach/exercises.js";
import { keep, kept } from "../coach/kept.js";
import { openTable } from "../coach/open-table.js";
import { button, choice, fill, h, iconButton } from "../dom.js";
import { call } from "../link.js";
import { announce } from "../notices.js";
import { Felt } from "../table/felt.js";
import { heading } from "../table/heading.js";
import { showScoreSheet } from "../table/score.js";
import { backBar, visit } from "../views.js";
import { _ } from "../words.js";

/**
 * @typedef {object} Position As web/coach_json.py makes it.
 * @property {import("../table/view.js").TableView} view
 * @property {string} caption
 * @property {string[]} signals Those that came just before the move, in words.
 * @property {string} move
 * @property {string} advice
 * @property {number} frame
 * @property {import("../coach/types.js").Option[]} options Empty until the coach has been through the match.
 * @property {string[]} judgement
 * @property {boolean} can_retry
 */

/** @type {Record<string, number>} */
const STEPS = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity };

/**
 * What the coach has to say of a position, if it has been through the match.
 * @param {Position} position
 */
function verdict({ options, judgement, move }) {
  const [played, best] = [options.find((option) => option.played), options.find((option) => option.best)];
  if (!move || !played || !best) return h("p");
  const chance = played === best ? `${played.percent}%` : `${best.percent}% → ${played.percent}%`;
  return h("p", h(played === best ? "b.chance" : "b.chance.lost", chance), ` ${judgement.join(" ")}`);
}

/** @param {{match: string, frame?: number}} address */
export function replayScreen({ match: match_id, frame: opening = 0 }) {
  /** @type {Position[]} */
  let positions = [];
  /** @type {[number, string][]} Where each auction and trick begins: its frame, and its name. */
  let starts = [];
  /** @type {Felt | null} */
  let felt = null;
  let current = 0;
  const stage = h(".stage");
  const rows = h(".open-table");
  const says = h(".coach-says.judging", { hidden: true, tabindex: 0, role: "group", "aria-label": _("Coach") });
  const oninput = () => show(slider.valueAsNumber);
  /** @type {HTMLInputElement} */
  const slider = h("input", { type: "range", max: 0, "aria-label": _("Position"), oninput });
  const goTo = choice([], "");
  goTo.setAttribute("aria-label", _("Go to a round or trick"));
  goTo.addEventListener("change", () => show(placeOf(Number(goTo.value))));
  const coach = button(_("Coach"), () => leave(() => visit("coach", { match: match_id })), "small");
  const tryAgain = () => beginExercise("Retry", { match_id, frame: positions[current].frame });
  const retry = button(_("Try again"), () => leave(tryAgain), "small");
  // A phone's title bar has no room for the score sheet's button, so the rows have their own.
  const sheets = [1, 2].map(() =>
    button(_("Score sheet"), () => showScoreSheet(positions[current].view), "small.scores", { hidden: true }),
  );
  const bar = backBar(_("Replay"), sheets[0], coach);

  /** @param {number} frame */
  const placeOf = (frame) => positions.findIndex((position) => position.frame === frame);

  /** @param {() => unknown} go To another page, from which Back is to return to this position. */
  function leave(go) {
    history.replaceState({ ...history.state, frame: positions[current]?.frame ?? opening }, "");
    return go();
  }

  /** @param {number} wanted */
  function show(wanted) {
    if (!felt) return;
    current = Math.max(0, Math.min(positions.length - 1, wanted));
    keep("replay", { match_id, current });
    const { view, caption, signals, move, advice, options, can_retry, frame } = positions[current];
    slider.valueAsNumber = current;
    goTo.value = String((starts.filter(([start]) => start <= frame).at(-1) ?? starts[0])?.[0]);
    const better = options.find((option) => option.best && !option.played)?.move ?? "";
    felt.draw(view);
    for (const [seat, { hand }] of view.seats.entries()) {
      for (const [slot, card] of felt.held(seat).entries()) {
        card.classList.toggle("chosen", hand[slot] === move && !!move);
        card.classList.toggle("better", hand[slot] === better && !!better);
      }
    }
    const words = () => h("p", caption, advice && h("b.advice", advice));
    fill(felt.prompt, words());
    fill(rows, openTable(view, move, better, sheets[1]), words());
    for (const line of [...signals, caption]) announce(line);
    fill(says, verdict(positions[current]));
    fill(bar.querySelector("h1"), heading(view));
    retry.disabled = !can_retry;
  }

  async function load() {
    const answer = await call("GetReplay", { match_id });
    positions = answer?.positions ?? [];
    if (!positions.length) {
      const why = answer
        ? _("The match ended before any card was dealt.")
        : _("This match cannot be replayed. Its record may be damaged, renamed or missing.");
      fill(stage, h(".page", h("p.paper", why)));
      coach.hidden = true;
      controls.hidden = true;
      return;
    }
    const { view } = positions[0];
    felt = new Felt(view, null);
    felt.element.classList.add("open-hands");
    slider.max = String(positions.length - 1);
    starts = answer.starts;
    fill(
      goTo,
      starts.map(([frame, name]) => h("option", { value: frame }, name)),
    );
    says.hidden = !positions.some(({ options }) => options.length);
    for (const sheet of sheets) sheet.hidden = !view.chiamata && view.settings.rounds === 1;
    fill(stage, felt.element, rows);
    // It is set only if the page was reloaded, since closing this screen clears it.
    const reloaded = kept("replay");
    show(reloaded?.match_id === match_id ? reloaded.current : placeOf(opening));
  }

  /** @param {KeyboardEvent} event */
  function key(event) {
    if (event.key in STEPS && event.target !== slider) show(current + STEPS[event.key]);
  }

  load();
  const controls = h(
    "footer.bar",
    iconButton("back", _("Previous move"), () => show(current - 1)),
    slider,
    goTo,
    iconButton("next", _("Next move"), () => show(current + 1)),
    retry,
  );
  const element = h(".replay-screen", h(".replay-head", bar, says), h("main", stage), controls);
  return { element, key, close: () => keep("replay", null) };
}
