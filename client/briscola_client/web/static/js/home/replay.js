// A finished match, move by move, with every revealed hand face up.

import { beginExercise } from "../coach/exercises.js";
import { button, fill, h, iconButton } from "../dom.js";
import { call } from "../link.js";
import { Felt } from "../table/felt.js";
import { heading } from "../table/heading.js";
import { backBar, visit } from "../views.js";
import { _ } from "../words.js";

/**
 * @typedef {object} Position As web/coach_json.py makes it.
 * @property {import("../table/view.js").TableView} view
 * @property {string} caption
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
  /** @type {Felt | null} */
  let felt = null;
  let current = 0;
  const stage = h(".stage");
  const says = h(".coach-says.judging", { hidden: true, tabindex: 0, role: "group", "aria-label": _("Coach") });
  const oninput = () => show(slider.valueAsNumber);
  /** @type {HTMLInputElement} */
  const slider = h("input", { type: "range", max: 0, "aria-label": _("Position"), oninput });
  const coach = button(_("Coach"), () => visit("coach", { match: match_id }), "small");
  const retry = button(
    _("Try again"),
    () => beginExercise("Retry", { match_id, frame: positions[current].frame }),
    "small",
  );
  const bar = backBar(_("Replay"), coach);

  /** @param {number} wanted */
  function show(wanted) {
    if (!felt) return;
    current = Math.max(0, Math.min(positions.length - 1, wanted));
    slider.valueAsNumber = current;
    const { view, caption, move, advice, options, can_retry } = positions[current];
    const better = options.find((option) => option.best && !option.played)?.move;
    felt.draw(view);
    for (const [seat, { hand }] of view.seats.entries()) {
      for (const [slot, card] of felt.held(seat).entries()) {
        card.classList.toggle("chosen", hand[slot] === move && !!move);
        card.classList.toggle("better", hand[slot] === better && !!better);
      }
    }
    fill(felt.prompt, h("p", caption, advice && h("b.advice", advice)));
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
    felt = new Felt(positions[0].view, null);
    felt.element.classList.add("open-hands");
    felt.prompt.setAttribute("aria-live", "polite");
    slider.max = String(positions.length - 1);
    says.hidden = !positions.some(({ options }) => options.length);
    fill(stage, felt.element);
    show(positions.findIndex(({ frame }) => frame === opening));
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
    iconButton("next", _("Next move"), () => show(current + 1)),
    retry,
  );
  return { element: h(".replay-screen", h(".replay-head", bar, says), h("main", stage), controls), key };
}
