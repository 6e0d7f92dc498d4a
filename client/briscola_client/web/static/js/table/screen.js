// The screen of someone at a table, from the lobby to the match's end.

import { h, iconButton, refill } from "../dom.js";
import { call } from "../link.js";
import { me } from "../me.js";
import { announce, clearNotices } from "../notices.js";
import { noteRules } from "../rules.js";
import { _, words } from "../words.js";
import { makeAdditions } from "./additions.js";
import { Auction } from "./auction.js";
import { resultSheet } from "./ending.js";
import { Felt } from "./felt.js";
import { Gate } from "./gate.js";
import { heading } from "./heading.js";
import { showLastTrick } from "./lasttrick.js";
import { lobby } from "./lobby.js";
import { showMenu, updateMenu } from "./menu.js";
import { actOut } from "./motion.js";
import { chosenSpeed, soundButton } from "./options.js";
import { Pace } from "./pace.js";
import { drawPrompt, question, setAutopilot } from "./prompt.js";
import { drawSignals } from "./signals.js";
import { Standstill } from "./standstill.js";
import { Talk } from "./talk.js";
import { tell } from "./telling.js";
import { noteArrival, ownSeat } from "./view.js";

/** @import { Entry, TableView } from "./view.js" */

// These move the focus, or are part of a chord. They ask for nothing, so they skip nothing.
const IDLE_KEYS = ["tab", "shift", "capslock", "arrowup", "arrowdown", "arrowleft", "arrowright"];
/** @type {Record<string, string[]>} What a key answers. S is for sí and sì. */
const ANSWER_KEYS = { y: ["switch", "accept"], s: ["switch", "accept"], n: ["draw", "decline", "pass"] };
// Flying cards take time that a stand-in does not allow for. While one plays, the page is this much quicker to keep up.
const STAND_INS_SPEED = 0.6;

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
  /** @type {Auction | null} */
  #auction = null;
  /** @type {Entry[]} The event that is being acted out, until it has been put into words. */
  #untold = [];
  #pace = this.#newPace();
  #gate = new Gate();
  #standstill = new Standstill(this.#gate);
  #talk = new Talk();
  #title = h("h1");
  #sound = soundButton();
  #stage = h(".stage");
  #sheet = h(".over");
  #redraw = () => this.#draw();
  #added = makeAdditions({
    felt: () => this.#felt,
    admits: () => this.#gate.admits,
    move: (move) => this.#move(move),
    redraw: this.#redraw,
  });
  #ticker = setInterval(() => this.#tick(), 250);

  /** @param {Entry[]} entries A table's whole past. */
  constructor(entries) {
    this.#present = latest(entries);
    this.#shown = { ...this.#present, match_id: "" };
    const menu = iconButton("menu", _("Menu"), () => this.#showMenu());
    const { bar, banner, cover } = this.#added.holders;
    const top = h(".top", this.#stage, this.#sheet, this.#standstill.sheet, cover);
    banner.append(this.#standstill.strip);
    const main = h("main", { onclick: () => this.#pace.hurry() }, banner, top);
    const header = h("header.bar", menu, this.#title, bar, this.#sound, this.#talk.opener);
    this.element = h(".table-screen", header, main, this.#talk.element);
    addEventListener("preferred", this.#redraw);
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
    this.#untold = [];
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
    const botPlayed = this.#present.autopilot.bot;
    this.#present = latest(entries);
    const play = entries.filter(({ timing }) => !timing.at_once);
    if (botPlayed && !this.#present.autopilot.bot) this.#jumpToPresent(play.splice(0));
    for (const entry of entries.filter(({ timing }) => timing.at_once)) {
      this.#tell(entry);
      this.#draw();
    }
    this.#pace.add(play);
  }

  stop() {
    this.#pace.stop();
    this.#pace = this.#newPace();
    this.#gate.close();
    clearInterval(this.#ticker);
    removeEventListener("preferred", this.#redraw);
    noteRules("");
    for (const addition of this.#added.all) addition.stop?.();
  }

  /** @param {KeyboardEvent} event */
  key(event) {
    const key = event.key.toLowerCase();
    if (event.repeat || IDLE_KEYS.includes(key)) return;
    const answer = this.#view.turn?.legal.find((word) => ANSWER_KEYS[key]?.includes(word));
    if (this.#added.all.some((addition) => addition.key?.(key))) return event.preventDefault();
    const signal = /^\d$/.test(key) && this.#felt?.signals.querySelector(`[aria-keyshortcuts="${key}"]`);
    if (answer) this.#answer(answer);
    else if (signal) signal.click();
    else if (/^[1-9]$/.test(key)) this.#play(Number(key) - 1);
    else if (key === "l") showLastTrick(this.#view);
    else if (key === "t" && !this.#talk.opener.hidden) this.#talk.open();
    else if (key === "m") this.#showMenu();
    else return this.#pace.hurry();
    event.preventDefault();
  }

  /**
   * The view to draw. Its turn is left out if the viewer cannot answer it: because a bot will, because they have
   * already, or because the play has stopped.
   * @returns {TableView}
   */
  get #view() {
    const { autopilot, standstill } = this.#present;
    const { turn, held_up } = this.#shown;
    const isClosed = autopilot.bot || standstill || held_up || turn?.id === this.#answered;
    return { ...this.#shown, autopilot, turn: isClosed ? null : turn };
  }

  #newPace() {
    return new Pace({
      show: (entry, pace) => this.#show(entry, pace),
      skip: (entry) => {
        this.#shown = entry.view ?? this.#shown;
        this.#talk.write(entry, false);
      },
      hasTime: () => {
        const { in_play, autopilot, turn, settings, standstill } = this.#present;
        // Once the viewer's clock runs, the table must be in sight.
        return in_play && !autopilot.bot && !standstill && !(settings.turn_time_ms && turn);
      },
      speed: () => Math.min(chosenSpeed(), this.#present.autopilot.bot ? STAND_INS_SPEED : Infinity),
    });
  }

  /**
   * Whoever takes their seat back must see the table as it is, and not the bot's last moves.
   * @param {Entry[]} news Events that have just come.
   */
  #jumpToPresent(news) {
    for (const entry of [...this.#untold, ...this.#pace.stop(), ...news]) this.#talk.write(entry, false);
    this.#untold = [];
    this.#pace = this.#newPace();
    this.#shown = this.#present;
    if (this.#view.turn) announce(question(this.#view));
  }

  /**
   * @param {Entry} entry
   * @param {Pace} pace
   */
  async #show(entry, pace) {
    const [before, after] = [this.#shown, entry.view ?? this.#present];
    if (entry.kind === "turn") this.#answered = null; // It may be the same turn, asked again after an election.
    this.#untold = [entry];
    /** @param {TableView} view */
    const draw = (view) => {
      if (pace !== this.#pace) return; // The screen has started over meanwhile.
      this.#shown = view;
      for (const untold of this.#untold.splice(0)) this.#tell(untold);
      this.#draw();
    };
    if (this.#felt) await actOut(entry, { before, after, felt: this.#felt, pace, draw });
    else draw(after);
    if (entry.kind === "seated") this.#applyPreference();
    for (const addition of this.#added.all) if (pace === this.#pace) await addition.shown?.(entry);
  }

  /** @param {Entry} entry */
  #tell(entry) {
    this.#talk.write(entry, true);
    tell(entry, this.#view);
    if (entry.kind === "turn" && this.#view.turn) announce(question(this.#view));
  }

  #draw() {
    const view = this.#view;
    if (view.match_id) this.#drawFelt(view);
    else this.#drawLobby(view);
    this.#gate.show(view.over ? "over" : (view.standstill?.kind ?? view.turn?.id ?? null));
    for (const addition of this.#added.all) addition.draw?.(view);
    this.#drawResult(view);
    this.#standstill.draw(view);
    this.element.classList.toggle("solo", view.solo);
    this.#talk.opener.hidden = this.#added.all.some((addition) => addition.exercise?.(view));
    this.#sound.setAttribute("aria-pressed", String(!me.muted));
    refill(this.#title, [view.round, view.trump, view.over, view.settings], () => heading(view));
    document.title = view.turn ? `● ${_("Your turn")} · Briscola` : "Briscola";
    updateMenu(view);
    noteRules(view.rules);
    this.#tick();
  }

  /** @param {TableView} view */
  #drawResult(view) {
    const { all, holders } = this.#added;
    const isNew = (view.result && !this.#sheet.firstChild) || (view.over && !this.#stage.inert);
    const leadsOn = all.some((addition) => addition.leadsOn?.(view));
    if (isNew) clearNotices(".news, .signal"); // They were about the play, which is over.
    this.#stage.inert = view.over;
    refill(this.#sheet, [view.result, view.over, view.match_id, leadsOn], () => {
      const buttons = all.map((addition) => view.over && addition.endButtons?.(view));
      const special = all.map((addition) => addition.sheet?.(view)).find(Boolean);
      return special ?? resultSheet(view, this.#gate, { element: holders.ending, buttons, leadsOn });
    });
    if (isNew && !this.#talk.hasFocus) this.#sheet.querySelector("section")?.focus({ preventScroll: true });
  }

  #tick() {
    this.#felt?.tick(this.#view);
  }

  /** @param {TableView} view */
  #drawLobby(view) {
    const replaced = this.#added.all.some((addition) => addition.ownInvite?.(view));
    const state = [replaced, view.seats, view.seat, view.hosting, view.over, view.held_up, view.invite, me.guest_links];
    refill(this.#stage, state, () => !view.over && !replaced && lobby(view));
  }

  /** @param {TableView} view */
  #drawFelt(view) {
    if (!this.#felt) {
      const felt = new Felt(view, view.seat === null ? null : (slot) => this.#play(slot));
      this.#felt = felt;
      this.#auction = new Auction(felt, (word) => this.#answer(word));
      refill(this.#stage, view.match_id, () => felt.element);
    }
    this.#felt.draw(view);
    drawPrompt(this.#felt.prompt, view, (word) => this.#answer(word));
    this.#auction?.draw(view);
    drawSignals(this.#felt.signals, view);
  }

  #applyPreference() {
    const view = this.#view;
    if (view.in_play && me.switch_at_once && !view.autopilot.switch_at_once) {
      setAutopilot(view, { switch_at_once: true });
    }
  }

  #showMenu() {
    showMenu(this.#view, (word) => this.#move(word), this.#added.all);
  }

  /** @param {number} slot */
  #play(slot) {
    const card = ownSeat(this.#view)?.hand[slot];
    if (card && this.#view.turn?.legal.includes(card)) this.#answer(card);
    else this.#pace.hurry();
  }

  /** @param {string} move Made on the table itself, where the same key or tap may have been meant to skip a pause. */
  #answer(move) {
    if (this.#gate.admits) this.#move(move);
  }

  /**
   * The move names its turn, so one that is late or repeated cannot land on the next.
   * @param {string} move
   */
  async #move(move) {
    const { turn } = this.#view;
    if (!turn || this.#added.all.some((addition) => addition.forbids?.(move, this.#view))) return;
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
