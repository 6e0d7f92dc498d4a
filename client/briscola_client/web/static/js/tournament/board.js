// A tournament between the viewer's matches, on a phone, a laptop or a television.

import { openDialog } from "../dialog.js";
import { button, h, refill } from "../dom.js";
import { fit } from "../evening/fit.js";
import { podium } from "../evening/podium.js";
import { showBots } from "../evening/seats.js";
import { arrange, known, whenChanged } from "../evening/state.js";
import { guestWarning } from "../home/door.js";
import { me } from "../me.js";
import { chosenLink, invitation } from "../table/invitation.js";
import { _ } from "../words.js";
import { deedButtons } from "./deeds.js";
import { bracket, ranking, TableCard } from "./results.js";

/** @import { Evening } from "../evening/state.js" */
/** @import { TableView } from "../table/view.js" */
/** @import { Tournament } from "./types.js" */

// With more tables than this, they need the whole width of a television.
const FEW_TABLES = 8;

/** @param {Tournament} tournament */
function roster({ roster: names, state }) {
  if (!names.length || !["gathering", "playing", "paused"].includes(state)) return null;
  const entries = names.map((name) => h("li", h("bdi", name)));
  return [state !== "gathering" && h("h3", _("Waiting to play")), h("ol", entries)];
}

/** @param {Tournament} tournament */
function tools({ deeds, organiser, state }) {
  return [
    organiser && state === "gathering" && button(_("Add a bot"), () => showBots(), "small"),
    deedButtons(deeds, "small"),
  ];
}

/** @param {Tournament} tournament */
const decisions = ({ decisions: lines }) => lines.map((line) => h("li", line));

export class Board {
  #television = false;
  #heading = h(".heading-lines");
  #tools = h(".tools");
  #podium = h(".showing");
  #tables = h("ol.table-cards");
  #results = h(".showing");
  #roster = h(".roster");
  #decisions = h("ul.decisions");
  #step = h(".step");
  #invite = h("section.paper.invitation");
  #warning = h(".paper.caution");
  #code = h(".latecomers");
  /** @type {TableCard[]} */
  #cards = [];
  element = h(
    ".gathering.tournament",
    { tabindex: -1 },
    h(
      "section.party",
      this.#heading,
      this.#tools,
      this.#podium,
      h(".floor", this.#tables, this.#results),
      this.#roster,
      h(".board-foot", this.#decisions, this.#code),
      this.#step,
    ),
    h(".beside", this.#invite, this.#warning),
  );

  /**
   * @param {Evening} evening
   * @param {Tournament} tournament
   * @param {TableView} view
   * @param {boolean} television
   */
  draw(evening, tournament, view, television) {
    const { state, own_line, byes, tables } = tournament;
    const gathering = state === "gathering";
    const headline = evening.headline;
    refill(this.#heading, [headline, own_line, byes, tournament.plan], () => [
      h("h2", { "aria-live": "polite" }, headline),
      h("p.terms", [tournament.plan, evening.terms].join(" · ")),
      own_line && h("p.own-line", own_line),
      byes && h("p.terms", byes),
    ]);
    refill(this.#podium, tournament.podium, () => podium(tournament.podium));
    this.#drawTables(tournament);
    refill(this.#results, [tournament.ranking, tournament.bracket], () => bracket(tournament) ?? ranking(tournament));
    refill(this.#roster, [tournament.roster, state], () => roster(tournament));
    refill(this.#tools, [tournament.deeds, state], () => tools(tournament));
    refill(this.#decisions, tournament.decisions, () => decisions(tournament));
    refill(this.#step, [gathering, tournament.can_start], () => {
      const start = () => arrange({ start: true });
      return (
        gathering && tournament.organiser && button(_("Start"), start, "primary", { disabled: !tournament.can_start })
      );
    });
    const shows = !me.guest || television;
    refill(this.#invite, [shows && gathering, view.invite, known.guest_links], () => {
      return shows && gathering && [h("h2", _("Invite")), invitation(view)];
    });
    // A latecomer, and whoever has a spare phone, still need the code.
    const link = shows && (state === "playing" || state === "paused") && chosenLink();
    refill(this.#code, link, () => link && h("img.qr", { src: link.qr, alt: _("QR code of the guests' address") }));
    const warns = gathering && evening.you?.kind === "guest" && !television;
    refill(this.#warning, warns, () => warns && guestWarning(evening.you?.node));
    this.element.classList.toggle("many-tables", tables.length > FEW_TABLES);
    this.#television = television;
    this.fit();
  }

  /** Call when the room for it has changed. */
  fit() {
    if (this.element.isConnected) fit(this.element, this.#television ? 0.4 : 0.8);
  }

  /** @param {Tournament} tournament */
  #drawTables({ tables }) {
    const withoutScores = tables.map((row) => ({ ...row, scores: [] }));
    refill(this.#tables, withoutScores, () => {
      this.#cards = tables.map((row) => new TableCard(row));
      return this.#cards.map((card) => card.element);
    });
    for (const [at, card] of this.#cards.entries()) card.show(tables[at].scores);
  }
}

/**
 * The tournament as seen from inside a match. An organiser who plays finds every decision here too.
 * @param {TableView} view
 */
export function showTournament(view) {
  const [list, invite] = [h(".overview"), h(".invitation")];
  const draw = () => {
    const tournament = known.evening?.tournament;
    refill(list, { ...tournament, tables: [] }, () => {
      if (!tournament) return null;
      const results = bracket(tournament) ?? ranking(tournament);
      return [h("h3", tournament.headline), h(".deeds", deedButtons(tournament.deeds)), results];
    });
    const invites = !me.guest || known.guest_links.length > 0;
    refill(invite, known.guest_links, () => invites && [h("h3", _("Invite")), invitation(view)]);
  };
  draw();
  openDialog(_("The tournament"), list, invite).addEventListener("close", whenChanged(draw));
}

/**
 * The strip above a match that the viewer only watches.
 * @param {Tournament} tournament
 */
export function wayBack({ watching }) {
  const back = () => arrange({ watch: 0 });
  return watching && h(".alert.quiet", button(_("Back to the standings"), back, "small"));
}
