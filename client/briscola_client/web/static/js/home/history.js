// The owner's finished matches, newest first.

import { button, choice, field, fill, h } from "../dom.js";
import { call } from "../link.js";
import { backBar, visit } from "../views.js";
import { _, capitalized, words } from "../words.js";

/**
 * @typedef {object} Listed A match in a list, as web/home_json.py words it.
 * @property {string} match_id
 * @property {string} players
 * @property {string[]} facts
 * @property {string} terms
 * @property {string} at
 */
/** @typedef {Listed & {result: string, can_replay: boolean}} Finished */

const PAGE = 20;
// A filter may have to look through many matches to fill a page, so they are fetched in larger lots.
const LOT = 100;

const blank = () => ({
  /** @type {Finished[]} */
  matches: [],
  /** @type {string[]} */
  problems: [],
  complete: false,
  shown: PAGE,
  search: "",
  result: "",
  scroll: 0,
});
/** @type {ReturnType<typeof blank> | null} The list as it was left for a replay, for Back to return to. */
let left = null;

/** @param {string} at */
const when = (at) => at && new Date(at).toLocaleString(words.code, { dateStyle: "medium", timeStyle: "short" });

/** @param {string} text */
const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

/**
 * The date is there as it is shown, with its month in full, and as 2025-03-14.
 * @param {Listed} match
 */
function searchable({ players, facts, terms, at }) {
  const date = new Date(at);
  const dates = [when(at), date.toLocaleDateString(words.code, { dateStyle: "full" }), date.toLocaleDateString("sv")];
  return folded([players, ...facts, terms, ...dates].join(" "));
}

/** @param {Listed & {result?: string}} match */
export const summary = ({ players, facts, terms, at, result }) =>
  h(
    ".who",
    h("b", players),
    h(result === "won" ? "span.won" : "span", capitalized(facts.filter(Boolean).join(" · "))),
    h("small", [when(at), capitalized(terms)].filter(Boolean).join(" · ")),
  );

export function historyScreen() {
  const state = left ?? blank();
  left = null;
  const [list, notes] = [h("ul.rows"), h("div")];
  const search = h("input", { type: "text", value: state.search, autocomplete: "off", oninput: filter });
  const results = { "": _("All"), won: _("Won"), lost: _("Lost"), drawn: _("Drawn") };
  const result = choice(Object.entries(results), state.result);
  result.addEventListener("change", filter);
  const more = button(_("Show more"), () => show(state.shown + PAGE), "small", { hidden: true });
  let loading = Promise.resolve();

  /** @param {Finished} match */
  function row(match) {
    /** @type {(view: string, label: string) => HTMLElement} */
    const way = (view, label) => {
      const open = () => {
        left = { ...state, scroll: scrollY };
        visit(view, { match: match.match_id });
      };
      return button(label, open, "small", { "aria-label": `${label}: ${when(match.at)}` });
    };
    return h(
      "li",
      summary(match),
      match.can_replay && h(".stacked", way("replay", _("Replay")), way("coach", _("Coach"))),
    );
  }

  function wanted() {
    const parts = folded(state.search).split(/\s+/);
    return state.matches.filter((match) => {
      const text = state.search && searchable(match);
      return (!state.result || match.result === state.result) && parts.every((part) => text.includes(part));
    });
  }

  async function load() {
    while (!state.complete && wanted().length <= state.shown) {
      const answer = await call("ListHistory", { limit: LOT, offset: state.matches.length });
      if (!answer) return;
      state.matches.push(...answer.matches);
      state.problems = answer.problems;
      state.complete = answer.matches.length < LOT;
    }
  }

  /** @param {number} count */
  async function show(count) {
    state.shown = count;
    loading = loading.then(load);
    await loading;
    const matches = wanted();
    fill(list, matches.slice(0, state.shown).map(row));
    more.hidden = matches.length <= state.shown;
    const none = state.matches.length ? _("No match fits that.") : _("You have not finished a match yet.");
    const warnings = state.problems.map((problem) => h("p.warning", problem));
    fill(notes, state.complete && !matches.length && h("p", none), warnings);
  }

  function filter() {
    state.search = search.value;
    state.result = result.value;
    show(PAGE);
  }

  show(state.shown).then(() => scrollTo(0, state.scroll));
  const filters = h(".pair", field(_("Player, room or date"), search), field(_("Result"), result));
  const sheet = h("section.paper", filters, list, more, notes);
  return { element: h("div", backBar(_("History")), h("main.page", sheet)) };
}
