// All that the coach adds to the rest of the page.

import "./table.js";
import { button, field, form, h } from "../dom.js";
import { me, nameInput, prefer } from "../me.js";
import { visit } from "../views.js";
import { _ } from "../words.js";
import { beginExercise, chooseLesson, hasExercise } from "./exercises.js";
import { puzzlesScreen } from "./progress.js";
import { reviewScreen } from "./review.js";

export const VIEWS = { coach: reviewScreen, puzzles: puzzlesScreen };

/** `briscola replay --web` opens the page on one replay, with no screen behind it. A reload stays where it was. */
export function openLoneReplay() {
  if (!history.state && !hasExercise()) history.replaceState({ view: "replay", match: "" }, "");
}

export const homeOffers = () => [
  button(_("Guided round"), chooseLesson, "small"),
  button(_("Puzzles"), () => visit("puzzles"), "small"),
];

/**
 * On a first visit, a card that asks for a name and offers the guided round. It is in the way of nothing.
 * @param {() => void} named Called once the name has been saved.
 */
export function firstVisit(named) {
  if (!me.first_visit || me.welcomed) return null;
  const name = nameInput();
  const introduce = async () => {
    if (!name.reportValidity() || !(await prefer({ name: name.value.trim(), welcomed: true }))) return false;
    card.remove();
    named();
    return true;
  };
  const learn = async () => (await introduce()) && beginExercise("Learn");
  const card = h(
    "section.paper.welcome",
    h("h2", _("Welcome!")),
    form(
      learn,
      field(_("What should we call you?"), name),
      h("p", _("New to Briscola? A guided round teaches it in about five minutes.")),
      h(".buttons", h("button.primary", _("Learn by playing")), button(_("I know how to play"), introduce)),
    ),
  );
  return card;
}
