// The coach at the table: its words above the felt, the hint button, and the sheet at an exercise's end.

import { button, h, iconButton, refill } from "../dom.js";
import { call } from "../link.js";
import { addToTable } from "../table/additions.js";
import { visit } from "../views.js";
import { _ } from "../words.js";
import { noteLeaving, noteTable } from "./exercises.js";
import { positionCards, trumpsLine } from "./position.js";

/** @import { Felt } from "../table/felt.js" */
/** @import { TableView } from "../table/view.js" */

/**
 * Light the card that the coach points at, and write each card's chance on it.
 * @param {Felt} felt
 * @param {TableView} view
 */
function markHand(felt, { seat, seats, turn, coaching }) {
  if (seat === null) return;
  for (const [slot, image] of felt.held(seat).entries()) {
    const card = (turn && seats[seat].hand[slot]) || "";
    const holder = image.closest("button");
    holder?.classList.toggle("advised", card !== "" && card === coaching.move);
    if (card in coaching.chances) holder?.setAttribute("data-chance", `${coaching.chances[card]}%`);
    else holder?.removeAttribute("data-chance");
  }
}

/**
 * Light the button of the bid, call or signal that the coach points at.
 * @param {Felt} felt
 * @param {TableView} view
 */
function markButton(felt, { turn, coaching }) {
  for (const choice of [felt.auction, felt.signals].flatMap((panel) => [...panel.querySelectorAll("button")])) {
    const words = choice.getAttribute("aria-label") ?? choice.textContent ?? "";
    choice.classList.toggle("advised", turn !== null && coaching.button !== "" && words.startsWith(coaching.button));
  }
}

/**
 * @param {TableView} view
 * @param {() => boolean} admits
 */
function exerciseSheet({ result, coaching, seat }, admits) {
  if (!result) return null;
  const { puzzle } = coaching;
  const [headline, ...details] = coaching.verdict;
  const goesOn = coaching.exercise !== "lesson" && coaching.again !== "";
  const again = coaching.again && button(coaching.again, () => admits() && call("Rematch"), goesOn ? "primary" : "");
  const done = button(_("Done"), () => admits() && call("Leave"), goesOn ? "" : "primary");
  // The sheet covers the table, so a puzzle's position is drawn on it.
  const account = puzzle
    ? h(
        ".answer",
        h(".position", h(".place", trumpsLine(puzzle.trump)), positionCards(puzzle)),
        h(".why", h("p", details.slice(0, -1).join(" ")), h("p.note", details.at(-1))),
      )
    : details.map((line) => h("p", line));
  return h(
    `section.paper.sheet.exercise${result.winners.includes(seat ?? -1) ? ".passed" : ""}`,
    { tabindex: -1, "aria-label": _("Result") },
    h("h2", headline),
    account,
    h(".buttons", goesOn ? [again, done] : [done, again]),
  );
}

addToTable((table) => {
  const hint = iconButton("hint", _("Hint"), () => call("Hint"));
  hint.setAttribute("aria-keyshortcuts", "h");
  let asked = false;
  return {
    draw(view) {
      const { exercise, lines, move, can_hint } = view.coaching;
      noteTable(exercise !== "");
      asked = can_hint && view.turn !== null;
      hint.disabled = !asked;
      refill(table.bar, can_hint, () => can_hint && hint);
      // In the guided round the strip stays between two lessons, so that the felt does not jump.
      const speaks = view.turn ? lines.length > 0 : exercise === "lesson" && !view.over;
      const said = view.turn ? lines : [];
      refill(
        table.banner,
        [speaks, said],
        () => speaks && h(".coach-says", { "data-exercise": exercise, "data-pointing": move !== "" }, strip(said)),
      );
      const felt = table.felt();
      if (!felt) return;
      markHand(felt, view);
      markButton(felt, view);
    },
    key(key) {
      if (key === "h" && asked) hint.click();
      return key === "h" && asked;
    },
    stop: noteLeaving,
    exercise: (view) => view.coaching.exercise !== "",
    sheet: (view) => (view.coaching.exercise && view.over ? exerciseSheet(view, table.admits) : null),
    endButtons: (view) =>
      view.result?.can_replay && button(_("Coach"), () => table.admits() && visit("coach", { match: view.match_id })),
  };
});

/** @param {string[]} lines */
function strip(lines) {
  return h("p", lines.length ? lines.map((line) => h("span", `${line} `)) : h("span.pause", "…"));
}
