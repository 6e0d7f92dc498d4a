// A finished match, move by move, with every revealed hand face up.

import { button, fill, h, iconButton } from "../dom.js";
import { call } from "../link.js";
import { Felt } from "../table/felt.js";
import { heading } from "../table/heading.js";
import { backBar } from "../views.js";
import { _ } from "../words.js";

/**
 * @typedef {object} Position As web/replay_json.py makes it.
 * @property {import("../table/view.js").TableView} view
 * @property {string} caption
 * @property {string} move
 * @property {string} advice
 */

/** @type {Record<string, number>} */
const STEPS = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity };

/** @param {{match: string}} address */
export function replayScreen({ match: match_id }) {
  /** @type {Position[]} */
  let positions = [];
  /** @type {Felt | null} */
  let felt = null;
  let [current, advised] = [0, false];
  const stage = h(".stage");
  const oninput = () => show(slider.valueAsNumber);
  /** @type {HTMLInputElement} */
  const slider = h("input", { type: "range", max: 0, "aria-label": _("Position"), oninput });
  const marks = button(_("Ask the expert"), advise, "small");
  const bar = backBar(_("Replay"), marks);

  /** @param {number} wanted */
  function show(wanted) {
    if (!felt) return;
    current = Math.max(0, Math.min(positions.length - 1, wanted));
    slider.valueAsNumber = current;
    const { view, caption, move, advice } = positions[current];
    felt.draw(view);
    for (const [seat, { hand }] of view.seats.entries()) {
      for (const [slot, card] of felt.held(seat).entries())
        card.classList.toggle("chosen", hand[slot] === move && !!move);
    }
    fill(felt.prompt, h("p", caption, advice && h("b.advice", advice)));
    fill(bar.querySelector("h1"), heading(view));
  }

  async function advise() {
    if (!advised) {
      const answer = await call("GetReplay", { match_id, advice: true });
      if (!answer) return;
      [positions, advised] = [answer.positions, true];
    }
    const marked = [...positions.keys()].filter((number) => positions[number].advice);
    marks.textContent = marked.length ? _("Next mark") : _("The expert agrees");
    show(marked.find((number) => number > current) ?? marked[0] ?? current);
  }

  async function load() {
    const answer = await call("GetReplay", { match_id });
    positions = answer?.positions ?? [];
    if (!positions.length) {
      const why = answer
        ? _("The match ended before any card was dealt.")
        : _("This match cannot be replayed. Its record may be damaged, renamed or missing.");
      fill(stage, h(".page", h("p.paper", why)));
      marks.hidden = true;
      controls.hidden = true;
      return;
    }
    felt = new Felt(positions[0].view, null);
    felt.element.classList.add("open-hands");
    felt.prompt.setAttribute("aria-live", "polite");
    slider.max = String(positions.length - 1);
    fill(stage, felt.element);
    show(0);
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
  );
  return { element: h(".replay-screen", bar, h("main", stage), controls), key };
}
