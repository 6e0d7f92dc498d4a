// The end of the evening: who has won it, on a podium, and everybody's score.

import { button, h, refill } from "../dom.js";
import { call } from "../link.js";
import { me } from "../me.js";
import { celebration } from "../table/ending.js";
import { _ } from "../words.js";
import { fit } from "./fit.js";
import { podium } from "./podium.js";
import { scoreTable } from "./score.js";

/** @import { ScoreRow } from "./state.js" */

/**
 * @typedef {object} Standings
 * @property {string} headline
 * @property {ScoreRow[]} podium
 * @property {ScoreRow[]} score
 * @property {number} matches
 * @property {boolean} television Whether the viewer's screen is one, unless they have chosen otherwise.
 */

export class Finale {
  #television = false;
  element = h(".gathering.finale", { tabindex: -1 });

  /**
   * @param {Standings} standings
   * @param {boolean} television
   */
  draw(standings, television) {
    const leave =
      !(television && me.guest) &&
      h(
        ".tools",
        button(_("Leave"), () => call("Leave"), "small"),
      );
    refill(this.element, [standings, television], () => [
      h(
        "section.party",
        h(".heading-lines", celebration(), h("h2", standings.headline), h("p.terms", _("The host closed the table."))),
        podium(standings.podium),
        leave,
      ),
      h(".beside", h("section.paper.wins", h("h2", _("The evening's score")), scoreTable(standings))),
    ]);
    this.#television = television;
    this.fit();
  }

  /** Call when the room for it has changed. */
  fit() {
    fit(this.element, this.#television ? 0.4 : 0.8);
  }
}
