// What the viewer can do at a tournament: buttons that ask for a change, or open a menu of more such buttons.

import { askFirst, closeDialog, openDialog } from "../dialog.js";
import { button, h } from "../dom.js";
import { arrange } from "../evening/state.js";

/** @import { Deed } from "./types.js" */

/**
 * @param {Deed} deed
 * @param {string} title Of the menu that it is in, which says what a question is about.
 */
function carryOut({ label, change, deeds, question }, title) {
  if (!change) return openDialog(label, question && h("p", question), h(".deeds", deedButtons(deeds, "", label)));
  if (question) return askFirst(title || label, question, () => arrange(change));
  closeDialog();
  return arrange(change);
}

/** @param {Deed[]} deeds */
export const deedButtons = (deeds, kind = "", title = "") =>
  deeds.map((deed) => button(deed.label, () => carryOut(deed, title), kind));
