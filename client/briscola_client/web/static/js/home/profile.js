// The owner's level, chips and results.

import { progressSection } from "../coach/progress.js";
import { fill, grid, h } from "../dom.js";
import { call } from "../link.js";
import { backBar } from "../views.js";
import { _, N_, capitalized } from "../words.js";

const MODES = {
  two: N_("2 players"),
  three: N_("3 players"),
  four: N_("4 players"),
  couples: N_("couples"),
  six: N_("6 players"),
  chiamata: N_("Chiamata"),
};
const KEY_DIGITS = 8;

export function standing({ level, chips, chips_held, progress }) {
  const wealth = chips_held
    ? _("Chips: {chips}, and {held} staked on unfinished matches", { chips, held: chips_held })
    : _("Chips: {chips}", { chips });
  return [
    h("p.figures", h("b", _("Level {level}", { level })), h("span", wealth)),
    h("progress", { value: progress.earned, max: progress.needed, "aria-label": progress.words }),
    h("small", progress.words),
  ];
}

// A phone has no room for a fifth column.
const voidedNote = (count) => count > 0 && h("small", _("No result: {count}", { count }));

const mode = ({ name, voided }) => h(".who", h("b", capitalized(_(MODES[name] ?? name))), voidedNote(voided));

function opponent({ name, key, kind, new_key, voided }) {
  const short = key.slice(0, KEY_DIGITS);
  let note = short;
  if (kind === "bot") note = _("bot");
  else if (kind === "guest") note = _("guest of {key}", { key: short });
  else if (new_key) note = _("{key}: a new key for a name that you know", { key: short });
  return h(".who", h("b", name), h(new_key ? "small.warning" : "small", note), voidedNote(voided));
}

// With three or four sides, to finish ahead of somebody is to beat them, whoever won the match.
const headToHead = (tally) => ({ ...tally, wins: tally.ahead, losses: tally.behind });

function results(title, tallies, describe) {
  const row = (tally) => [describe(tally), tally.wins, tally.losses, tally.draws];
  return tallies.length > 0 && h("section.paper", grid([title, _("Wins"), _("Losses"), _("Draws")], tallies.map(row)));
}

export function profileScreen() {
  const main = h("main.page");
  const progress = progressSection();
  call("GetProfile").then((answer) => {
    if (!answer) return;
    const { profile } = answer;
    fill(
      main,
      h(
        "section.paper",
        h(".standing", standing(profile)),
        h("p.note", _("Chips are play money, and a level is a player's own word.")),
        profile.key && h("p.note", _("Others know you by the key {key}.", { key: profile.key.slice(0, KEY_DIGITS) })),
        profile.problems.map((problem) => h("p.warning", problem)),
      ),
      progress.element,
      results(_("Mode"), profile.by_mode, mode),
      results(_("Opponent"), profile.by_opponent.map(headToHead), opponent),
    );
  });
  return { element: h("div", backBar(_("Profile")), main), close: progress.close };
}
