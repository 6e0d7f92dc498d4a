// How an event is told beside what the cards show: as a notice, to a screen reader, and as a sound.

import { announce, notify } from "../notices.js";
import { face } from "./faces.js";
import { sound } from "./sound.js";

/** @import { Entry, TableView } from "./view.js" */

// Nothing on the table shows these for long enough.
const NOTICED = [
  "refused",
  "draw_declined",
  "host_changed",
  "switched",
  "partner_cards",
  "called",
  "back",
  "unpaused",
  "seat_replaced",
];
/** @type {Record<string, Parameters<typeof sound>[0]>} */
const HEARD = { round_started: "deal", switched: "card", called: "news", partner_revealed: "news" };

/**
 * @param {Entry} entry
 * @param {TableView} view The table as the event leaves it.
 */
export function tell({ kind, event, lines }, view) {
  const isNoticed = NOTICED.includes(kind) || (kind === "played_for" && event.played_for.seat === view.seat);
  // A bot signals after every draw. Its plate shows that, and a notice each time would only nag.
  if (kind === "signalled" && event.signalled.seat !== view.seat && view.seats[event.signalled.seat].kind !== "bot") {
    const known = view.signals?.all.some(({ word }) => word === event.signalled.signal);
    notify(lines.join(" "), "signal", known ? face(event.signalled.signal) : undefined);
    sound("signal");
  } else if (isNoticed && lines.length) notify(lines.join(" "), "news");
  else for (const line of lines) announce(line);
  if (kind in HEARD) sound(HEARD[kind]);
  else if (kind === "turn" && view.turn) sound("turn");
  else if (kind === "stock_drawn" && view.last_tricks) sound("news");
  else if (kind === "match_ended" && view.result?.won) sound("win");
}
