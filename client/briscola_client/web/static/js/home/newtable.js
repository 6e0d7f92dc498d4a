// The terms of a table: for a new one, against bots or open to others, and for the next match at a lasting one.

import { closeDialog, openDialog } from "../dialog.js";
import { choice, field, form, h } from "../dom.js";
import { arrange, known } from "../evening/state.js";
import { call } from "../link.js";
import { me, prefer } from "../me.js";
import { _, botLevels, capitalized, ngettext } from "../words.js";

/** @import { Evening } from "../evening/state.js" */
/** @typedef {{name: string, title: string, missing: string, stakes: Record<string, string>}} Room */
/** @typedef {{word: string, name: string, meaning: string}} Rotation */
/** @typedef {{seats: number, couples: boolean, rounds: number, rules: string, signals: boolean, room: string}} Game */

/** @type {Record<string, {seats: number, couples: boolean, prizes: string}>} `prizes` is the name that rooms use. */
const MODES = {
  2: { seats: 2, couples: false, prizes: "two" },
  3: { seats: 3, couples: false, prizes: "three" },
  4: { seats: 4, couples: false, prizes: "four" },
  couples: { seats: 4, couples: true, prizes: "couples" },
  chiamata: { seats: 5, couples: false, prizes: "" },
  6: { seats: 6, couples: true, prizes: "six" },
};
const CLOCKS_MS = [15000, 30000, 60000, 120000];
const GRACES_MS = [30000, 120000, 300000, 900000];
const USUAL_GRACE_MS = 120000;

/** @param {Game} game */
function modeOf({ seats, couples, rules }) {
  if (rules === "chiamata") return "chiamata";
  return seats === 4 && couples ? "couples" : String(seats);
}

/** @type {(label: string, checked: boolean) => {box: HTMLInputElement, element: HTMLElement}} */
function check(label, checked) {
  const box = h("input", { type: "checkbox", checked });
  return { box, element: h("label.check", box, label) };
}

/**
 * The usual times, and the present one if a command line chose another.
 * @param {number[]} times_ms
 * @param {number} present_ms
 */
function times(times_ms, present_ms) {
  const all = [...new Set([...times_ms, present_ms])].filter(Boolean).sort((a, b) => a - b);
  return all.map((ms) => [
    ms,
    ms % 60000 || ms === 60000
      ? ngettext("{n} second", "{n} seconds", ms / 1000)
      : ngettext("{n} minute", "{n} minutes", ms / 60000),
  ]);
}

/**
 * What is played. Only the fields that the chosen game has are shown.
 * @param {Game} game
 * @param {Room[]} rooms
 */
function gameFields(game, rooms) {
  const mode = choice(
    [
      ...[2, 3, 4].map((seats) => [String(seats), _("{seats} players", { seats })]),
      ["couples", capitalized(_("couples"))],
      ["chiamata", _("Chiamata (5)")],
      ["6", _("Two teams (6)")],
    ],
    modeOf(game),
  );
  const open = rooms.some(({ name, missing }) => name === game.room && !missing);
  const roomOptions = rooms.map(({ name, title, missing }) => [name, title, Boolean(missing)]);
  const room = choice([["", capitalized(_("friendly"))], ...roomOptions], open ? game.room : "");
  const limits = { min: 1, max: 50, required: true, inputmode: "numeric" };
  const rounds = h("input", { type: "number", value: game.rounds, ...limits });
  const ruleOptions = Object.entries({ spanish: _("Spanish rules"), italian: _("Italian rules") });
  const rules = choice(
    ruleOptions.map(([value, label]) => [value, capitalized(label)]),
    game.rules,
  );
  const signals = check(_("Partners may signal to each other"), game.signals);
  const prizes = h("p.note", { "aria-live": "polite" });
  const [roomField, roundsField, rulesField] = [field(_("Room"), room), field("", rounds), field(_("Rules"), rules)];

  /** @returns {Game} */
  function read() {
    const { seats, couples } = MODES[mode.value];
    const chiamata = mode.value === "chiamata";
    return {
      seats,
      couples,
      rounds: rounds.valueAsNumber,
      rules: chiamata ? "chiamata" : rules.value,
      signals: couples && signals.box.checked,
      room: chiamata ? "" : room.value,
    };
  }

  function update() {
    const chiamata = mode.value === "chiamata";
    const stakes = rooms.find(({ name }) => name === room.value)?.stakes[MODES[mode.value].prizes];
    roomField.hidden = rulesField.hidden = chiamata;
    signals.element.hidden = !MODES[mode.value].couples;
    roundsField.firstChild.textContent = chiamata ? _("Rounds to play") : _("Rounds to win");
    prizes.textContent = chiamata
      ? _("Five players bid to call a card. Whoever holds it is the caller's secret partner.")
      : (stakes ?? _("Choose a room to play for chips and experience."));
  }

  update();
  for (const select of [mode, room]) select.addEventListener("change", update);
  const fields = [field(_("Players"), mode), roundsField, roomField, rulesField];
  return { fields, below: [signals.element, prizes], read };
}

/**
 * What only a table with other people has: its clocks, and what becomes of the seats.
 * @param {{turn_time_ms: number, grace_ms: number, stand_in?: string}} settings
 * @param {string} present
 * @param {Rotation[]} rotations
 */
function companyFields({ turn_time_ms, grace_ms, stand_in }, present, rotations) {
  const clock = choice([...times(CLOCKS_MS, turn_time_ms), [0, _("No limit")]], turn_time_ms);
  const rotation = choice(
    rotations.map(({ word, name }) => [word, name]),
    present,
  );
  const grace = choice(times(GRACES_MS, grace_ms), grace_ms);
  const standIn = check(_("After that, a bot takes the seat (friendly tables)"), Boolean(stand_in));
  const meaning = h("p.note");
  const explain = () => {
    meaning.hidden = rotation.value === "keep";
    meaning.textContent = rotations.find(({ word }) => word === rotation.value)?.meaning;
  };
  explain();
  rotation.addEventListener("change", explain);
  return {
    fields: [field(_("Time for a turn"), clock), field(_("After a match"), rotation)],
    below: meaning,
    more: [field(_("Wait for a lost computer"), grace), standIn.element],
    rotation: () => rotation.value,
    /** @param {Game} game */
    read: (game) => ({
      ...game,
      turn_time_ms: Number(clock.value),
      grace_ms: Number(grace.value),
      stand_in: standIn.box.checked && !game.room ? stand_in || "expert" : undefined,
    }),
  };
}

/** @param {unknown[]} fields */
const moreOptions = (...fields) => h("details.more", h("summary", _("More options")), h("div", fields));

/** @param {{rooms: Room[], room?: string}} offer */
export function showSoloForm({ rooms, room }) {
  const game = gameFields({ ...me.last_match, room: room ?? me.last_match.room }, rooms);
  const level = choice(
    botLevels(),
    { medium: "greedy", hard: "expert" }[String(me.last_match.bot)] ?? me.last_match.bot,
  );
  async function play() {
    const settings = game.read();
    const bots = Array(settings.seats - 1).fill(level.value);
    const table = { name: me.name, settings: { ...settings, turn_time_ms: 0 }, private: true, bots };
    if (await call("CreateTable", table)) prefer({ last_match: { ...settings, bot: level.value } });
  }
  const [players, ...rest] = game.fields;
  const fields = h(".pair.terms-form", players, field(_("Bots"), level), rest);
  openDialog(
    _("Play against bots"),
    form(play, fields, game.below, h("button.primary", { autofocus: true }, _("Play"))),
  );
}

/** @param {{rooms: Room[], rotations: Rotation[]}} offer */
export function showHostForm({ rooms, rotations }) {
  const game = gameFields(me.last_match, rooms);
  const company = companyFields({ ...me.last_match, grace_ms: USUAL_GRACE_MS }, "keep", rotations);
  const phones = check(_("Let phones join, with a QR code"), false);
  const seatless = check(_("Host without playing"), false);
  const unlisted = check(_("Private: by invite only"), false);
  async function open() {
    const settings = company.read(game.read());
    if (phones.box.checked && !(await call("OpenDoor"))) return;
    const table = { name: me.name, settings, private: unlisted.box.checked, no_seat: seatless.box.checked };
    if (await call("CreateTable", { ...table, lasting: true, options: { rotation: company.rotation() } })) {
      prefer({ last_match: { ...game.read(), turn_time_ms: settings.turn_time_ms } });
    }
  }
  const rest = [game.below, company.below, !known.guest_links.length && phones.element, seatless.element];
  const go = h("button.primary", { autofocus: true }, _("Open the table"));
  const fields = h(".pair.terms-form", game.fields, company.fields);
  openDialog(_("Host a table"), form(open, fields, rest, moreOptions(unlisted.element, company.more), go));
}

/** @param {Evening} evening */
export async function showTableSettings(evening) {
  const answer = await call("GetProfile");
  if (!answer) return;
  const game = gameFields(evening.settings, answer.profile.rooms);
  const company = companyFields(evening.settings, evening.rotation, answer.rotations);
  const shown = JSON.stringify(company.read(game.read()));
  async function save() {
    const [settings, rotation] = [company.read(game.read()), company.rotation()];
    // New settings must be accepted anew, so nobody is asked to for nothing.
    if (JSON.stringify(settings) !== shown && !(await arrange({ settings }))) return;
    if (rotation !== evening.rotation && !(await arrange({ options: { rotation } }))) return;
    closeDialog();
    prefer({ last_match: { ...game.read(), turn_time_ms: settings.turn_time_ms } });
  }
  const fields = h(".pair.terms-form", game.fields, company.fields);
  const go = h("button.primary", _("Save"));
  openDialog(_("Change the game"), form(save, fields, game.below, company.below, moreOptions(company.more), go));
}
