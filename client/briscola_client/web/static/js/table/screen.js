// The screen of someone at a table, from the lobby to the match's end.

import { suitImage, suitName } from "../cards.js";
import { fill, h, iconButton, refill } from "../dom.js";
import { call } from "../link.js";
import { me } from "../me.js";
import { announce, notify } from "../notices.js";
import { _, words } from "../words.js";
import { endingSheet } from "./ending.js";
import { Felt } from "./felt.js";
import { lobby } from "./lobby.js";
import { showMenu } from "./menu.js";
import { ACTS } from "./motion.js";
import { Pace } from "./pace.js";
import { emptyPicture, fold, gather, kindOf, openTurn } from "./picture.js";
import { drawPrompt, question, setAutopilot } from "./prompt.js";
import { Talk } from "./talk.js";

// These belong to no moment of the play, so they do not wait behind it.
const AT_ONCE = ["said", "autopilot", "refused"];
// Nothing on the table shows these for long enough.
const NOTICED = ["refused", "draw_declined", "host_changed", "switched"];

export class TableScreen {
  language = words.code;
  #picture = emptyPicture();
  #pace = null;
  #felt = null;
  #talk = new Talk();
  #title = h("h1");
  #stage = h(".stage");
  #sheet = h(".over");
  #ticker = setInterval(() => this.#felt?.tick(this.#picture), 250);

  constructor() {
    const menu = iconButton("menu", _("Menu"), () => this.#showMenu());
    // On the click, not the press: else the same tap would go on to play a card that had just arrived under it.
    const main = h("main", { onclick: () => this.#pace.hurry() }, this.#stage, this.#sheet);
    this.element = h(".table-screen", h("header.bar", menu, this.#title, this.#talk.opener), main, this.#talk.element);
  }

  /** Start over from a table's whole past. Only a deal that nobody has answered yet is acted out. */
  begin(entries) {
    const again = entries.some(({ event }) => event.seated?.match_id === this.#picture.matchId);
    const isPast = again || entries.some(({ event }) => event.trick_won || event.match_ended);
    const deal = isPast ? -1 : entries.findIndex(({ event }) => event.round_started);
    const picture = (this.#picture = emptyPicture());
    const skip = (entry) => {
      fold(picture, entry);
      this.#talk.write(entry, false);
    };
    this.#pace?.stop();
    this.#pace = new Pace(picture, (entry, pace) => this.#show(picture, entry, pace), skip);
    this.#felt = this.#stage.filledFor = this.#sheet.filledFor = null;
    this.#talk.clear();
    for (const entry of dated(deal < 0 ? entries : entries.slice(0, deal))) skip(entry);
    gather(picture);
    this.#draw();
    if (openTurn(picture)) announce(question(picture));
    if (deal >= 0) this.add(entries.slice(deal));
    this.#applyPreference();
  }

  add(entries) {
    for (const entry of dated(entries)) {
      if (!AT_ONCE.includes(kindOf(entry))) continue;
      // Not through `fold`, which would clear a trick that is being looked at.
      this.#picture.autopilot = entry.event.autopilot ?? this.#picture.autopilot;
      this.#tell(entry);
      this.#draw();
    }
    this.#pace.add(dated(entries).filter((entry) => !AT_ONCE.includes(kindOf(entry))));
  }

  stop() {
    this.#pace?.stop();
    this.#picture = null;
    clearInterval(this.#ticker);
  }

  key(event) {
    const key = event.key.toLowerCase();
    if (event.repeat) return;
    if (["1", "2", "3"].includes(key)) this.#play(key - 1);
    else if (key === "t") this.#talk.open();
    else if (key === "m") this.#showMenu();
    else return this.#pace.hurry();
    event.preventDefault();
  }

  async #show(picture, entry, pace) {
    const kind = kindOf(entry);
    const apply = () => {
      fold(picture, entry);
      if (picture !== this.#picture) return;
      this.#tell(entry);
      this.#draw();
    };
    if (!this.#felt) this.#draw();
    await (ACTS[kind] ? ACTS[kind](entry.event[kind], { picture, felt: this.#felt, pace, apply }) : apply());
    if (kind === "seated") this.#applyPreference();
  }

  #tell(entry) {
    const kind = kindOf(entry);
    this.#talk.write(entry, true);
    if (NOTICED.includes(kind)) notify(entry.lines.join(" "), "news");
    else for (const line of entry.lines) announce(line);
    if (kind === "turn" && openTurn(this.#picture)) announce(question(this.#picture));
  }

  #draw() {
    const picture = this.#picture;
    if (!picture.matchId) {
      const state = [picture.occupants, picture.seat, picture.hosting, picture.ending, me.guest_url];
      refill(this.#stage, state, () => !picture.ending && lobby(picture));
    } else {
      if (!this.#felt) {
        this.#felt = new Felt(picture, picture.seat === null ? null : (place) => this.#play(place));
        fill(this.#stage, this.#felt.element);
      }
      this.#felt.draw(picture);
      drawPrompt(this.#felt.prompt, picture, (word) => this.#move(word));
    }
    const ending = picture.ending && !this.#stage.inert;
    this.#stage.inert = picture.ending !== null;
    refill(this.#sheet, [picture.roundEnd, picture.ending, picture.rematchers], () => endingSheet(picture));
    if (ending && !this.#talk.element.contains(document.activeElement)) this.#sheet.firstChild.focus();
    refill(this.#title, [picture.round, picture.trump, picture.settings], () => heading(picture));
    document.title = openTurn(picture) ? `● ${_("Your turn")} · Briscola` : "Briscola";
  }

  #applyPreference() {
    const picture = this.#picture;
    if (!picture?.matchId || picture.seat === null || picture.ending) return;
    if (me.switch_at_once && !picture.autopilot.switch_at_once) setAutopilot(picture, { switch_at_once: true });
  }

  #showMenu() {
    showMenu(this.#picture, (word) => this.#move(word));
  }

  #play(place) {
    const card = this.#picture.hands[this.#picture.seat]?.[place];
    if (openTurn(this.#picture)?.legal.includes(card)) this.#move(card);
    else this.#pace.hurry();
  }

  /** The move names its turn, so one that is late or repeated cannot land on the next. */
  async #move(move) {
    const turn = openTurn(this.#picture);
    if (!turn) return;
    turn.answered = true;
    this.#draw();
    if (await call("Send", { move, turn: turn.id })) return;
    turn.answered = false;
    if (this.#picture) this.#draw();
  }
}

/** Entries with `at`: when each happened, on this page's clock. */
const dated = (entries) => entries.map((entry) => ({ ...entry, at: performance.now() - entry.age_ms }));

export function heading({ round, trump, settings }) {
  if (!round) return h("span", "Briscola");
  return [
    suitImage(trump[1]),
    h("span", _("Trumps: {suit}", { suit: suitName(trump[1]) })),
    (settings.rounds > 1 || round > 1) && h("small", _("Round {round}", { round })),
  ];
}
