// How the evening and the coach add to the table's screen, which knows neither of them.

import { h } from "../dom.js";

/** @import { Felt } from "./felt.js" */
/** @import { Entry, TableView } from "./view.js" */

/**
 * @typedef {object} Boxes Elements that belong to one addition. Each takes no room while it is empty.
 * @property {HTMLElement} bar In the title bar, for a small button.
 * @property {HTMLElement} banner A strip above the felt, which shrinks to make room for it.
 * @property {HTMLElement} ending On the sheet of a match's result, above its buttons.
 * @property {HTMLElement} cover In place of the lobby, the felt and the result. The bar and the chat stay.
 */

/**
 * @typedef {object} Controls
 * @property {() => Felt | null} felt
 * @property {() => boolean} admits Whether the input being handled began with the turn or the result in sight.
 * @property {(move: string) => void} move Answers the open turn.
 * @property {() => void} redraw
 */

/**
 * @typedef {object} Addition
 * @property {(view: TableView) => void} [draw] Called whenever the screen has been drawn.
 * @property {(view: TableView) => unknown} [menu] Buttons for the menu.
 * @property {(entry: Entry) => unknown} [shown] An event has been acted out. The table waits for a promise.
 * @property {(move: string, view: TableView) => boolean} [forbids] Whether to hold back the viewer's move.
 * @property {(view: TableView) => boolean} [leadsOn] Whether its own buttons replace Rematch and Leave on the result.
 * @property {(view: TableView) => unknown} [endButtons] For the row of buttons on the match's result.
 * @property {(view: TableView) => HTMLElement | null} [sheet] In place of the whole sheet of a result.
 * @property {(view: TableView) => boolean} [exercise] Whether this is no real match, and so has no chat or resigning.
 * @property {(view: TableView) => string} [leaving] A sentence for the question whether to leave.
 * @property {(view: TableView) => boolean} [ownInvite] Whether it shows the seats and the invite itself.
 * @property {(key: string) => boolean} [key] Takes a key, in lower case, and says whether it had a use for it.
 * @property {() => void} [stop]
 */

/** @type {((table: Boxes & Controls) => Addition)[]} */
const makers = [];

/** @param {(table: Boxes & Controls) => Addition} make Called once for each table's screen. */
export const addToTable = (make) => void makers.push(make);

/**
 * The additions of one screen, and the elements that hold their boxes.
 * @param {Controls} controls
 */
export function makeAdditions(controls) {
  /** @type {Boxes} */
  const holders = { bar: h(".added"), banner: h(".banners"), ending: h(".added"), cover: h(".covers") };
  const all = makers.map((make) => {
    const boxes = { bar: h(".box"), banner: h(".box"), ending: h(".box"), cover: h(".box") };
    for (const name of /** @type {(keyof Boxes)[]} */ (Object.keys(boxes))) holders[name].append(boxes[name]);
    return make({ ...boxes, ...controls });
  });
  return { all, holders };
}
