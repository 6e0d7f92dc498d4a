// Sitting down to an exercise, and coming back from one.

import { closeDialog, openDialog } from "../dialog.js";
import { button, h } from "../dom.js";
import { call, callQuietly } from "../link.js";
import { me } from "../me.js";
import { notify } from "../notices.js";
import { _ } from "../words.js";
import { keep, kept } from "./kept.js";

/** @typedef {"Learn" | "Retry" | "Puzzles"} Method */

/**
 * The exercise that this tab began: the call that began it, the owner's page that it was begun from (the home screen is
 * none), and the node's run, which changes when Briscola is restarted.
 * @type {{method: Method, fields: object, from: object | null, run: string} | null}
 */
let begun = kept("exercise");
let atExercise = false;

/** @param {typeof begun} exercise */
function note(exercise) {
  begun = exercise;
  keep("exercise", exercise);
}

/** Whether this tab is at an exercise, or was until it was reloaded. */
export const hasExercise = () => begun !== null;

/**
 * @param {Method} method
 * @param {object} fields
 */
export async function beginExercise(method, fields = {}) {
  if (!(await call(method, fields))) return;
  note({ method, fields, from: history.state, run: me.run });
  if (history.state) {
    history.pushState(null, "");
    dispatchEvent(new PopStateEvent("popstate"));
  }
}

export function chooseLesson() {
  const titles = { briscola: _("The plain game"), signals: _("Couples, with signals"), chiamata: _("Chiamata") };
  /** @param {[string, string]} lesson */
  const choice = ([game, title]) =>
    button(title, () => {
      closeDialog();
      return beginExercise("Learn", { game });
    });
  openDialog(_("Guided round"), h(".stacked", Object.entries(titles).map(choice)));
}

/** @param {boolean} isExercise Of the table that is being drawn. */
export function noteTable(isExercise) {
  atExercise = isExercise;
}

/** The table's screen is going. If that ends an exercise, the page that it was begun from comes back. */
export function noteLeaving() {
  const exercise = atExercise && begun;
  atExercise = false;
  if (!exercise) return;
  if (exercise.run !== me.run && history.state === null) {
    beginAgain(exercise);
    return;
  }
  note(null);
  if (exercise.from && history.state === null) {
    history.replaceState(exercise.from, ""); // At once, or the home screen would show until the step back is made.
    history.back();
  }
}

/**
 * A restart has taken the exercise's table away. A guided round goes on from its bookmark, and says so itself.
 * @param {NonNullable<typeof begun>} exercise
 */
async function beginAgain(exercise) {
  const isBack = await call(exercise.method, exercise.fields);
  note(isBack ? { ...exercise, run: me.run } : null);
  if (isBack && exercise.method !== "Learn") notify(_("Briscola was restarted, so the exercise begins again."), "news");
}

// The browser's own Back leaves an exercise too, or it would still be there in place of the home screen.
addEventListener("popstate", () => atExercise && history.state !== null && callQuietly("Leave"));
