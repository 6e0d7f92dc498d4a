// The owner's finished matches, newest first.

import { button, fill, h } from "../dom.js";
import { call } from "../link.js";
import { backBar, visit } from "../views.js";
import { _, N_, capitalized, listed, signed, terms, words } from "../words.js";
import { problemList } from "./profile.js";

const PAGE = 20;
const RESULTS = { won: N_("Won"), lost: N_("Lost"), drawn: N_("Drawn"), void: N_("Not counted") };
const REASONS = {
  resigned: N_("resignation"),
  absent: N_("absence"),
  cheating: N_("cheating"),
  abandoned: N_("abandoned"),
};

function row(match) {
  const when = new Date(match.ended_at).toLocaleString(words.code, { dateStyle: "medium", timeStyle: "short" });
  const winners = listed(match.winners.map((seat) => match.names[seat]));
  const seen = winners ? _("Won by {names}", { names: winners }) : _("No winner");
  const outcome = [
    match.result in RESULTS ? _(RESULTS[match.result]) : seen,
    match.reason in REASONS && _(REASONS[match.reason]),
    match.settlement && _("Chips: {chips}", { chips: signed(match.settlement.chips) }),
  ];
  const replay = () => visit("replay", { match: match.match_id });
  return h(
    "li",
    h(
      ".who",
      h("b", listed(match.names)),
      h(match.result === "won" ? "span.won" : "span", outcome.filter(Boolean).join(" · ")),
      h("small", `${when} · ${capitalized(terms(match.settings))}`),
    ),
    match.record && button(_("Replay"), replay, "small", { "aria-label": `${_("Replay")}: ${when}` }),
  );
}

export function historyScreen() {
  const [list, problems] = [h("ul.rows"), h("div")];
  const more = button(_("Show more"), load, "small", { hidden: true });

  async function load() {
    const answer = await call("ListHistory", { limit: PAGE, offset: list.children.length });
    if (!answer) return;
    list.append(...answer.matches.map(row));
    more.hidden = answer.matches.length < PAGE;
    const none = !list.children.length && h("p", _("You have not finished a match yet."));
    fill(problems, none, problemList(answer.problems));
  }

  load();
  return { element: h("div", backBar(_("History")), h("main.page", h("section.paper", list, more, problems))) };
}
