// Puts the evening on the table's screen: between matches in place of the felt, and during one around it.

import { askFirst } from "../dialog.js";
import { button, fill, h, refill } from "../dom.js";
import { askToQuit } from "../home/quit.js";
import { me } from "../me.js";
import { addToTable } from "../table/additions.js";
import { item } from "../table/menu.js";
import { Board, showTournament, wayBack } from "../tournament/board.js";
import { _, ngettext } from "../words.js";
import { Finale } from "./finale.js";
import { Gathering, getReady } from "./gathering.js";
import { alerts, showOverview } from "./overview.js";
import { Asking } from "./question.js";
import { scoreStrip } from "./score.js";
import { arrange, known, whenChanged } from "./state.js";
import { Television } from "./television.js";

/** @import { Boxes, Controls } from "../table/additions.js" */
/** @import { Entry, TableView } from "../table/view.js" */
/** @import { Evening } from "./state.js" */

// How long a screen with no seat, such as a television, shows a match's result before it shows the seats.
const RESULT_MS = 12000;
// A host without a seat may be across the room. Once everybody asks for another match, it starts after this long.
const START_MS = 3000;
const MOST_ON_THE_SHEET = 3;
const SEEN = "briscola.result-seen";

/** @type {boolean | null} Whether the viewer has asked for the television's view, or for the table's. */
let televisionChosen = null;

/** @param {TableView} view */
function isTelevision(view) {
  if (view.finale) return televisionChosen ?? view.finale.television;
  const you = known.evening?.you;
  const seatless = you && (known.evening?.between || !view.match_id) ? you.seat === null : view.seat === null;
  if (!seatless) return false;
  return televisionChosen ?? (you ? you.kind === "watcher" || (you.kind === "player" && you.resting) : !me.guest);
}

/** @param {Evening} evening */
const everybodyAsks = ({ hosting, can_start, matches, you, seats }) =>
  hosting &&
  can_start &&
  matches > 0 &&
  you?.seat === null &&
  seats.some((person) => person?.kind !== "bot") &&
  seats.every((person) => person?.ready);

const overviewName = () => (known.evening?.tournament ? _("The tournament") : _("The evening"));

/** @param {TableView} view */
const showTheRest = (view) => (known.evening?.tournament ? showTournament(view) : showOverview(view));

function end() {
  const question = [_("Close the table for everybody?"), known.evening?.free_to_close].filter(Boolean).join(" ");
  askFirst(_("End the evening"), question, () => arrange({ close: true }));
}

class EveningAddition {
  #table;
  #gathering = new Gathering();
  #board = new Board();
  #finale = new Finale();
  #television = new Television();
  #buttons = h(".ways-on");
  /** @type {{element: HTMLElement, fit: () => void} | null} What covers the felt. */
  #showing = null;
  #stopListening;
  #resizing = new ResizeObserver(() => requestAnimationFrame(() => this.#showing?.fit()));
  /** @type {TableView | null} */
  #view = null;
  // The match whose result has been read. It outlasts a reload.
  #seen = "";
  #asking = new Asking();
  /** @type {Record<string, {key: string, timer: number} | undefined>} */
  #timers = {};

  /** @param {Boxes & Controls} table */
  constructor(table) {
    this.#table = table;
    this.#stopListening = whenChanged(() => this.#view && table.redraw());
    this.#resizing.observe(table.cover);
    try {
      this.#seen = sessionStorage.getItem(SEEN) ?? "";
    } catch {
      // A browser that stores nothing shows the result once more after a reload.
    }
  }

  /** @param {TableView} view */
  draw(view) {
    this.#view = view;
    const { evening } = known;
    const television = isTelevision(view);
    const { finale } = view;
    const gathers = !finale && evening !== null && (!view.match_id || (view.over && this.#seen === view.match_id));
    const broadcasts = television && !gathers && !finale && view.match_id !== "" && (evening !== null || !view.over);
    const showing = finale ? this.#finale : gathers ? this.#between : broadcasts ? this.#television : null;
    this.#showing = showing;
    this.#cover(showing?.element ?? null);
    const screen = this.#table.cover.closest(".table-screen");
    screen?.classList.toggle("television", television && showing !== null);
    screen?.classList.toggle("nameless", evening?.you?.name === "");
    if (finale) this.#finale.draw(finale, television);
    this.#drawAround(evening, view);
    if (gathers && evening.tournament) this.#board.draw(evening, evening.tournament, view, television);
    else if (gathers) this.#gathering.draw(evening, view, television);
    if (broadcasts) this.#television.draw(view);
    const unattended = evening && view.over && !gathers && view.seat === null;
    this.#after("result", unattended ? view.match_id : "", RESULT_MS, () => this.#goOn(view));
    const starts = evening && gathers && everybodyAsks(evening);
    this.#after("start", starts ? String(evening.edition) : "", START_MS, () => this.#startUnlessBusy());
  }

  /** @param {Entry} entry */
  shown(entry) {
    this.#television.tell(entry);
    if (this.#view && this.#television.element.isConnected) this.#television.draw(this.#view);
  }

  /** @param {TableView} view */
  menu(view) {
    const seatless = view.seat === null && (view.match_id !== "" || known.evening !== null);
    const television = isTelevision(view);
    const toggle = () => {
      televisionChosen = !television;
      this.#table.redraw();
    };
    return [
      seatless && item(television ? _("Table view") : _("Television view"), toggle),
      known.evening && item(overviewName(), () => showTheRest(view)),
      known.evening?.hosting && known.evening.between && !known.evening.league && item(_("End the evening"), end),
      !me.guest && !view.waits && item(_("Quit"), () => askToQuit(view)),
    ];
  }

  /** @param {TableView} view */
  leadsOn(view) {
    return view.over && known.evening !== null;
  }

  endButtons() {
    return this.#buttons;
  }

  ownInvite() {
    return known.evening !== null;
  }

  /** @param {TableView} view */
  leaving(view) {
    const { evening } = known;
    // In a match the question already says what leaving would mean.
    if (evening?.tournament) return view.in_play ? "" : evening.tournament.leaving;
    const guests = me.guest ? 0 : known.guests_seated;
    if (guests && view.match_id && !view.over) return _("Your guests can play on for as long as Briscola runs here.");
    if (!evening?.between) return "";
    const others = [...evening.seats, ...evening.bench].some((person) => person?.kind === "player" && !person.own);
    if (guests && !others) {
      return ngettext(
        "Your guest will wait for your next table, with no need to scan again.",
        "Your {n} guests will wait for your next table, with no need to scan again.",
        guests,
      );
    }
    return evening.you?.seat === null ? _("The evening goes on without you.") : _("Your seat goes to somebody else.");
  }

  stop() {
    this.#stopListening();
    this.#resizing.disconnect();
    for (const each of Object.values(this.#timers)) clearTimeout(each?.timer);
  }

  /** What is shown between matches. */
  get #between() {
    return known.evening?.tournament ? this.#board : this.#gathering;
  }

  /** @param {HTMLElement | null} element */
  #cover(element) {
    if (this.#table.cover.firstChild === element) return;
    const hadFocus = this.#table.cover.closest("main")?.contains(document.activeElement);
    fill(this.#table.cover, element);
    if (hadFocus) element?.focus({ preventScroll: true });
  }

  /**
   * @param {Evening | null} evening
   * @param {TableView} view
   */
  #drawAround(evening, view) {
    const { bar, banner, ending } = this.#table;
    const own = evening?.score.find((row) => row.yours);
    // The result is still on its way to the screen, and the score must not give it away.
    const early = evening?.between && view.match_id && !view.over && bar.firstChild;
    if (!early) {
      refill(bar, [evening !== null, own, evening?.matches, overviewName()], () => {
        const label = own ? _("The evening: you have won {won} of {played}", own) : overviewName();
        const open = () => this.#view && showTheRest(this.#view);
        return evening && button(own && h("b", own.won), open, "tonight", { "aria-label": label, title: label });
      });
    }
    // The television's caption tells of the question already, so there the strip is only for somebody who can answer.
    const captioned = this.#television.element.isConnected && !view.question?.options.length;
    const question = captioned ? null : view.question;
    this.#asking.draw(question);
    const tournament = evening?.tournament;
    const strip = () => (question ? this.#asking.strip(question) : evening && alerts(evening));
    if (tournament) refill(banner, [tournament.watching], () => wayBack(tournament));
    else refill(banner, [evening, question], strip);
    refill(ending, [evening?.score, evening?.next_line, view.over], () => {
      if (!evening || !view.over) return null;
      return [evening.next_line && h("p.next-for-you", evening.next_line), scoreStrip(evening, MOST_ON_THE_SHEET)];
    });
    const state = [evening?.you?.seat, evening?.runs, evening?.stake, view.match_id];
    refill(this.#buttons, state, () => evening && this.#waysOn(evening, view));
  }

  /**
   * @param {Evening} evening
   * @param {TableView} view
   */
  #waysOn(evening, view) {
    /** @type {(label: string, action: () => unknown, kind?: string) => unknown} */
    const way = (label, action, kind) => button(label, () => this.#table.admits() && action(), kind);
    const { you } = evening;
    // Play again is not for a table with a stake, which must be accepted on the screen that shows it. Nor is it for
    // the host or a deputy, who presses Start there.
    const asks = you && you.seat !== null && !evening.runs && !evening.stake;
    const again = async () => (await getReady(evening)) && this.#goOn(view);
    return [
      asks && way(_("Play again"), again, "primary"),
      way(_("Continue"), () => this.#goOn(view), asks ? "" : "primary"),
    ];
  }

  /** @param {TableView} view */
  #goOn(view) {
    this.#seen = view.match_id;
    try {
      sessionStorage.setItem(SEEN, view.match_id);
    } catch {
      // As above.
    }
    this.#table.redraw();
  }

  #startUnlessBusy() {
    const { evening } = known;
    if (!document.querySelector("dialog[open]")) return evening && arrange({ start: true }, evening);
    delete this.#timers.start;
    this.#table.redraw();
  }

  /**
   * Act once `key` has stayed the same for this long. An empty key stands for nothing to do.
   * @param {string} name
   * @param {string} key
   * @param {number} wait_ms
   * @param {() => unknown} action
   */
  #after(name, key, wait_ms, action) {
    if (this.#timers[name]?.key === key) return;
    clearTimeout(this.#timers[name]?.timer);
    this.#timers[name] = { key, timer: key ? setTimeout(action, wait_ms) : 0 };
  }
}

addToTable((table) => new EveningAddition(table));
