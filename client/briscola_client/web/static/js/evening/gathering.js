// The table between two matches: the seats, the bench, the score, the way in, and Start.

import { button, h, refill } from "../dom.js";
import { guestWarning } from "../home/door.js";
import { showForm } from "../home/newtable.js";
import { me } from "../me.js";
import { invitation } from "../table/invitation.js";
import { _, capitalized } from "../words.js";
import { fit } from "./fit.js";
import { scoreTable, standingsTables } from "./score.js";
import { bench, partnersButton, seating } from "./seats.js";
import { arrange, known } from "./state.js";

/** @import { TableView } from "../table/view.js" */
/** @import { Evening } from "./state.js" */

/**
 * The one thing that the viewer is most likely to want.
 * @param {Evening} evening
 */
function nextStep(evening) {
  const { you } = evening;
  if (!you || you.kind === "watcher" || evening.league) return null;
  // The host accepts a stake by starting. A deputy accepts it first, like any other player.
  if (evening.hosting || (evening.runs && !(evening.stake && you.seat !== null && !you.ready))) {
    return button(_("Start"), () => arrange({ start: true }, evening), "primary", { disabled: !evening.can_start });
  }
  if (you.seat === null && you.resting) {
    return button(_("Wait for a seat"), () => arrange({ place: { wait: true } }), "primary");
  }
  if (you.seat === null) return h("p", evening.bench_line);
  if (you.ready) return button(_("I am not ready"), () => arrange({ ready: false }));
  return button(evening.stake ? _("Accept the stake") : _("I am ready"), () => getReady(evening), "primary", {
    disabled: you.barred,
  });
}

/**
 * At a friendly table there is nothing to accept, so it does not matter who has moved meanwhile.
 * @param {Evening} evening
 */
export const getReady = (evening) => arrange({ ready: true }, evening.settings.room ? evening : undefined);

/** @param {Evening} evening */
function heading(evening) {
  const rotation = evening.rotation !== "keep" && evening.rotation_name;
  const arranging = evening.runs && !evening.league;
  return [
    h("h2", { "aria-live": "polite" }, evening.headline),
    h("p.terms", [capitalized(evening.terms), rotation].filter(Boolean).join(" · ")),
    evening.stake && h("p.stake", evening.stake),
    arranging &&
      h(
        ".tools",
        evening.hosting && button(_("Change the game"), () => showForm("change"), "small"),
        partnersButton(evening),
      ),
  ];
}

export class Gathering {
  #television = false;
  #heading = h(".heading-lines");
  #people = h(".people");
  #step = h(".step");
  #score = h("section.paper.wins");
  #invite = h("section.paper.invitation");
  #warning = h(".paper.caution");
  element = h(
    ".gathering",
    { tabindex: -1 },
    h("section.party", this.#heading, this.#people, this.#step),
    h(".beside", this.#score, this.#invite, this.#warning),
  );

  /**
   * @param {Evening} evening
   * @param {TableView} view
   * @param {boolean} television
   */
  draw(evening, view, television) {
    const { standings, score, you } = evening;
    this.element.classList.toggle("league", standings.length > 0);
    refill(this.#heading, evening, () => heading(evening));
    refill(this.#people, evening, () => {
      if (standings.length) return h(".paper.standings", standingsTables(evening));
      return [!evening.league && seating(evening), bench(evening)];
    });
    refill(this.#step, evening, () => nextStep(evening));
    refill(this.#score, score, () => evening.matches > 0 && [h("h2", _("The evening's score")), scoreTable(evening)]);
    // A phone has little room, and its owner finds the code behind the evening's button.
    const invites = (!me.guest || television) && !standings.length;
    refill(this.#invite, [invites, view.invite, known.guest_links], () => {
      return invites && [h("h2", _("Invite")), invitation(view)];
    });
    refill(
      this.#warning,
      [you?.node, television],
      () => you?.kind === "guest" && !television && guestWarning(you.node),
    );
    this.#television = television;
    this.fit();
  }

  /** Call when the room for it has changed. */
  fit() {
    fit(this.element, this.#television ? 0.4 : 0.8);
  }
}
