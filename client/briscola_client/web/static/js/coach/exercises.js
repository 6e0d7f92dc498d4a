// Sitting down to an exercise, and coming back from one.

import { call } from "../link.js";

// Whether the exercise was begun from one of the owner's pages, to which leaving it returns.
let cameFromPage = false;

/**
 * @param {"Learn" | "Retry" | "Puzzles"} method
 * @param {object} fields
 */
export async function beginExercise(method, fields = {}) {
  if (!(await call(method, fields))) return false;
  cameFromPage = history.state !== null;
  if (cameFromPage) {
    history.pushState(null, "");
    dispatchEvent(new PopStateEvent("popstate"));
  }
  return true;
}

export async function leaveExercise() {
  if (!(await call("Leave"))) return;
  if (cameFromPage && history.state === null) history.back();
  cameFromPage = false;
}
