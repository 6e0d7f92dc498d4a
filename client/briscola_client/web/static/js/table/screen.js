// The screen of someone at a table, from the lobby to the match's end.

import { h, iconButton, refill } from "../dom.js";
import { call } from "../link.js";
import { me } from "../me.js";
import { announce, notify } from "../notices.js";
import { _, words } from "../words.js";
import { resultSheet } from "./ending.js";
import { Felt } from "./felt.js";
import { heading } from "./heading.js";
import { lobby } from "./lobby.js";
import { showMenu } from "./menu.js";
import { actOut } from "./motion.js";
import { Pace } from "./pace.js";
import { drawPrompt, question, setAutopilot } from "./prompt.js";
import { Talk } from "./talk.js";
import { noteArrival, ownSeat } from "./view.js";

/** @import { Entry, TableView } from "./view.js" */

// These belong to no moment of the play, so they do not wait behind it.
const AT_ONCE = ["said", "autopilot", "refused"];
// Nothing on the table shows these for long enough.
const NOTICED = ["refused", "draw_declined", "host_changed", "switched"];
// With a shorter turn clock than this, the pauses shrink in proportion.
const ROOMY_CLOCK_MS = 20000;

export class TableScreen {
  language = words.code;
  /** @type {TableView} The table as it is on the screen, which may be some moves behind the node. */
  #shown;
  /** @type {TableView} The newest view that the node has sent. */
  #present;
  /** @type {number | null} The turn for which a move is on its way. */
  #answered = null;
  /** @type {Felt | null} */
  #felt = null;
  #pace = this.#newPace();
  #talk = new Talk();
  #title = h("h1");
  #stage = h(".stage");
  #sheet = h(".over");
  #ticker = setInterval(() => this.#felt?.tick(this.#shown), 250);

  /** @param {Entry[]} entries A table's whole past. */
  constructor(entries) {
    this.#present = latest(entries);
    this.#shown = { ...this.#present, match_id: "" };
    const menu = iconButton("menu", _("Menu"), () => this.#showMenu());
    // On the click, not the press: else the same tap would go on to play a card that had just arrived under it.
    const main = h("main", { onclick: () => this.#pace.hurry() }, this.#stage, this.#sheet);
    this.element = h(".table-screen", h("header.bar", menu, this.#title, this.#talk.opener), main, this.#talk.element);
  }

  /**
   * Start over from a table's whole past. Only a deal that nobody has answered yet is acted out.
   * @param {Entry[]} entries
   */
  begin(entries) {
    noteArrival(entries);
    const present = latest(entries);
    const again = present.match_id === this.#shown.match_id;
    const isPast = again || present.over || entries.some(({ kind }) => kind === "trick_won");
    const deal = isPast ? -1 : entries.findIndex(({ kind }, at) => kind === "round_started" && entries[at - 1].view);
    const past = deal < 0 ? entries : entries.slice(0, deal);
    this.#pace.stop();
    this.#pace = this.#newPace();
    this.#present = present;
    this.#shown = latest(past);
    this.#answered = null;
    this.#felt = null;
    refill(this.#stage, null, () => []);
    this.#talk.clear();
    for (const entry of past) this.#talk.write(entry, false);
    this.#draw();
    if (this.#view.turn) announce(question(this.#view));
    if (deal >= 0) this.add(entries.slice(deal));
    this.#applyPreference();
  }

  /** @param {Entry[]} entries */
  add(entries) {
    noteArrival(entries);
    this.#present = latest(entries);
    for (const entry of entries.filter(({ kind }) => AT_ONCE.includes(kind))) {
      this.#tell(entry);
      this.#draw();
    }
    this.#pace.add(entries.filter(({ kind }) => !AT_ONCE.includes(kind)));
  }

  stop() {
    this.#pace.stop();
    this.#pace = this.#newPace();
    clearInterval(this.#ticker);
  }

  /** @param {KeyboardEvent} event */
  key(event) {
    const key = event.key.toLowerCase();
    if (event.repeat) return;
    if (/^[1-9]$/.test(key)) this.#play(Number(key) - 1);
    else if (key === "t") this.#talk.open();
    else if (key === "m") this.#showMenu();
    else return this.#pace.hurry();
    event.preventDefault();
  }

  /**
   * What is drawn: the view that is on show, less a turn that a bot is to answer or that has been answered.
   * @returns {TableView}
   */
  get #view() {
    const { autopilot } = this.#present;
    const { turn } = this.#shown;
    return { ...this.#shown, autopilot, turn: autopilot.bot || turn?.id === this.#answered ? null : turn };
  }

  #newPace() {
    return new Pace({
      show: (entry, pace) => this.#show(entry, pace),
      skip: (entry) => {
        this.#shown = entry.view ?? this.#shown;
        this.#talk.write(entry, false);
      },
      speed: () => {
        const { autopilot, settings } = this.#present;
        return Math.min(autopilot.bot ? 0.6 : 1, (settings.turn_time_ms || Infinity) / ROOMY_CLOCK_MS);
      },
    });
  }

  /**
   * @param {Entry} entry
   * @param {Pace} pace
   */
  async #show(entry, pace) {
    const [before, after] = [this.#shown, entry.view ?? this.#present];
    if (entry.kind === "turn") this.#answered = null; // It may be the same turn, asked again after an election.
    let told = false;
    /** @param {TableView} view */
    const draw = (view) => {
      if (pace !== this.#pace) return; // The screen has started over meanwhile.
      this.#shown = view;
      if (!told) this.#tell(entry);
      told = true;
      this.#draw();
    };
    if (this.#felt) await actOut(entry, { before, after, felt: this.#felt, pace, draw });
    else draw(after);
    if (entry.kind === "seated") this.#applyPreference();
  }

  /** @param {Entry} entry */
  #tell(entry) {
    this.#talk.write(entry, true);
    if (NOTICED.includes(entry.kind)) notify(entry.lines.join(" "), "news");
    else for (const line of entry.lines) announce(line);
    if (entry.kind === "turn" && this.#view.turn) announce(question(this.#view));
  }

  #draw() {
    const view = this.#view;
    if (view.match_id) this.#drawFelt(view);
    else this.#drawLobby(view);
    const justEnded = view.over && !this.#stage.inert;
    this.#stage.inert = view.over;
    refill(this.#sheet, [view.result, view.over, view.match_id], () => resultSheet(view));
    if (justEnded && !this.#talk.hasFocus) this.#sheet.querySelector("section")?.focus();
    refill(this.#title, [view.round, view.trump, view.settings], () => heading(view));
    document.title = view.turn ? `● ${_("Your turn")} · Briscola` : "Briscola";
  }

  /** @param {TableView} view */
  #drawLobby(view) {
    const state = [view.seats, view.seat, view.hosting, view.over, view.invite, me.guest_links];
    refill(this.#stage, state, () => !view.over && lobby(view));
  }

  /** @param {TableView} view */
  #drawFelt(view) {
    if (!this.#felt) {
      const felt = new Felt(view, view.seat === null ? null : (slot) => this.#play(slot));
      this.#felt = felt;
      refill(this.#stage, view.match_id, () => felt.element);
    }
    this.#felt.draw(view);
    drawPrompt(this.#felt.prompt, view, (word) => this.#move(word));
  }

  #applyPreference() {
    const view = this.#view;
    if (view.in_play && me.switch_at_once && !view.autopilot.switch_at_once) {
      setAutopilot(view, { switch_at_once: true });
    }
  }

  #showMenu() {
    showMenu(this.#view, (word) => this.#move(word));
  }

  /** @param {number} slot */
  #play(slot) {
    const card = ownSeat(this.#view)?.hand[slot];
    if (card && this.#view.turn?.legal.includes(card)) this.#move(card);
    else this.#pace.hurry();
  }

  /**
   * The move names its turn, so one that is late or repeated cannot land on the next.
   * @param {string} move
   */
  async #move(move) {
    const { turn } = this.#view;
    if (!turn) return;
    this.#answered = turn.id;
    this.#draw();
    if (await call("Send", { move, turn: turn.id })) return;
    if (this.#answered === turn.id) this.#answered = null;
    if (this.element.isConnected) this.#draw();
  }
}

/**
 * The last entry of a batch always has a view.
 * @param {Entry[]} entries
 */
const latest = (entries) => /** @type {TableView} */ (entries[entries.length - 1].view);
