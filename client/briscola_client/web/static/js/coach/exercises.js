// Sitting down to an exercise, and coming back from one.

import { call, callQuietly } from "../link.js";

/** @type {object | null} The owner's page from which the exercise was begun. The home screen is none. */
let cameFrom = null;
let atExercise = false;

/**
 * @param {"Learn" | "Retry" | "Puzzles"} method
 * @param {object} fields
 */
export async function beginExercise(method, fields = {}) {
  if (!(await call(method, fields))) return;
  cameFrom = history.state;
  if (cameFrom) {
    history.pushState(null, "");
    dispatchEvent(new PopStateEvent("popstate"));
  }
}

/** @param {boolean} isExercise Of the table that is being drawn. */
export function noteTable(isExercise) {
  atExercise = isExercise;
}

/** The table's screen is going. If that ends an exercise, the page that it was begun from comes back. */
export function noteLeaving() {
  if (atExercise && cameFrom && history.state === null) {
    history.replaceState(cameFrom, ""); // At once, or the home screen would show until the step back is made.
    history.back();
  }
  atExercise = false;
}

// The browser's own Back leaves an exercise too, or it would still be there in place of the home screen.
addEventListener("popstate", () => atExercise && history.state !== null && callQuietly("Leave"));
