// The terms of a new table, against bots or open to others.

import { openDialog } from "../dialog.js";
import { choice, field, form, h } from "../dom.js";
import { call } from "../link.js";
import { me } from "../me.js";
import { _, botLevels, capitalized, ngettext } from "../words.js";

// The choices of players, by the names that a room's prizes are listed under.
const MODES = { 2: "two", 3: "three", 4: "four", couples: "couples" };

export function showNewTable({ rooms, room = "", bots }) {
  const players = [2, 3, 4].map((seats) => [String(seats), _("{seats} players", { seats })]);
  const roomOptions = rooms.map(({ name, title, missing }) => [name, title, Boolean(missing)]);
  const seconds = [15, 30, 60, 120].map((time) => [time, ngettext("{n} second", "{n} seconds", time)]);
  const mode = choice([...players, ["couples", capitalized(_("couples"))]], "2");
  const rounds = h("input", { type: "number", min: 1, max: 50, value: 1, required: true, inputmode: "numeric" });
  const rules = choice([["spanish", _("Spanish rules")], ["italian", _("Italian rules")]].map(titled), "spanish");
  const stakes = choice([["", capitalized(_("friendly"))], ...roomOptions], room);
  const level = choice(botLevels(), "greedy");
  const clock = choice([...seconds, [0, _("No limit")]], 60);
  const [unlisted, seatless] = [h("input", { type: "checkbox" }), h("input", { type: "checkbox" })];

  const prizes = h("p.note", { "aria-live": "polite" });

  function showPrizes() {
    const chosen = rooms.find(({ name }) => name === stakes.value);
    prizes.textContent = chosen?.stakes[MODES[mode.value]] ?? _("Choose a room to play for chips and experience.");
  }

  showPrizes();
  for (const select of [mode, stakes]) select.addEventListener("change", showPrizes);

  function create() {
    const couples = mode.value === "couples";
    const seats = couples ? 4 : Number(mode.value);
    return call("CreateTable", {
      name: me.name,
      settings: {
        seats,
        couples,
        rounds: rounds.valueAsNumber,
        rules: rules.value,
        room: stakes.value,
        turn_time_ms: bots ? 0 : 1000 * clock.value,
      },
      private: bots || unlisted.checked,
      no_seat: seatless.checked,
      bots: bots ? Array(seats - 1).fill(level.value) : [],
    });
  }

  const fields = h(
    ".pair",
    field(_("Players"), mode),
    bots ? field(_("Bots"), level) : field(_("Time for a turn"), clock),
    field(_("Room"), stakes),
    field(_("Rounds to win"), rounds),
    field(_("Rules"), rules),
  );
  const hosting = !bots && [
    h("label.check", unlisted, _("Private: by invite only")),
    h("label.check", seatless, _("Host without playing")),
  ];
  const start = h("button.primary", { autofocus: true }, bots ? _("Play") : _("Open the table"));
  openDialog(bots ? _("Play against bots") : _("Host a table"), form(create, fields, prizes, hosting, start));
}

const titled = ([value, label]) => [value, capitalized(label)];
