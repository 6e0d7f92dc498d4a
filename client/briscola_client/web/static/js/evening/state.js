// What the page knows beyond one match: the evening, and the guests' link. web/evening_json.py makes the first.

import { call } from "../link.js";

/** @import { Settings } from "../table/view.js" */
/** @import { TableRow, Tournament } from "../tournament/types.js" */

/**
 * @typedef {object} Person
 * @property {string} id
 * @property {string} name
 * @property {"player" | "guest" | "bot" | "watcher"} kind
 * @property {string} level A built-in bot's, in words. Empty for anybody else.
 * @property {string} face A built-in bot's picture.
 * @property {string} node
 * @property {number | null} seat Null on the bench.
 * @property {boolean} own Whether this is the viewer.
 * @property {boolean} host
 * @property {boolean} ready
 * @property {boolean} away
 * @property {boolean} resting On the bench by choice.
 * @property {string} status In words. Often empty.
 * @property {boolean} may_give Whether the viewer can give this person's seat away, in the middle of a match.
 * @property {boolean} may_remove
 * @property {boolean} deputy Whether the host lets this person run the evening too.
 * @property {boolean} may_appoint
 * @property {boolean} called Has been given a seat while away.
 * @property {boolean} barred Lacks the level or the chips for the room.
 */

/** @typedef {{place: number, name: string, won: number, played: number, yours: boolean}} ScoreRow */
/** @typedef {{place: number, name: string, games: number, score: string, rating: string, note: string}} Standing */

/**
 * @typedef {object} Evening
 * @property {string} table_id
 * @property {number} edition
 * @property {Person | null} you
 * @property {boolean} hosting
 * @property {boolean} runs Whether the viewer is the host or a deputy.
 * @property {boolean} between Whether no match is in play.
 * @property {boolean} can_start
 * @property {string} headline What the table is waiting for.
 * @property {Settings & {signals: boolean, stand_in?: string}} settings
 * @property {string} terms
 * @property {string} stake What the viewer accepts by being ready. Empty at a friendly table.
 * @property {string} rotation
 * @property {string} rotation_name
 * @property {(Person | null)[]} seats
 * @property {{seats: number[], name: string}[]} teams Empty where everybody plays alone.
 * @property {Person[]} bench
 * @property {string} bench_line Where the viewer stands, if on the bench.
 * @property {string} next_line What happens to the viewer after the match that has just ended.
 * @property {string} up_next Who comes off the bench next or, between matches, who plays whom.
 * @property {string} trouble What keeps the viewer from their seat or their wins. Usually empty.
 * @property {{id: string, question: string}[]} namesakes Newcomers who may be an absent guest, on another phone.
 * @property {string} gone The names of those who have left.
 * @property {Person[]} takers Those on the bench who can be given a guest's seat.
 * @property {number} matches
 * @property {ScoreRow[]} score
 * @property {string} watchers Who is watching, in words. Often empty.
 * @property {string} free_to_close That ending the evening costs nothing. Empty at a friendly table.
 * @property {boolean} league
 * @property {Standing[]} standings Of a league whose host does the pairing itself.
 * @property {Tournament | null} tournament
 */

/** @typedef {{url: string, qr: string}} GuestLink */

/**
 * @typedef {object} Known
 * @property {Evening | null} evening Null unless the viewer is at a table that goes from match to match.
 * @property {GuestLink[]} guest_links Empty while phones are turned off.
 * @property {string[]} guests_waiting For the owner: who has scanned the code, and has no table yet.
 * @property {number} guests_seated For the owner.
 * @property {boolean} waiting For a guest: whether they will be seated when a table opens.
 * @property {"" | "match" | "table"} kept For a guest: where their place is kept, after the node has restarted.
 */

/** @type {Known} */
export const known = { evening: null, guest_links: [], guests_waiting: [], guests_seated: 0, waiting: false, kept: "" };

/** @type {Set<() => void>} */
const listeners = new Set();

/** @param {Partial<Known>} news */
export function learn(news) {
  Object.assign(known, news);
  for (const listener of [...listeners]) listener();
}

/** @param {TableRow[]} tables A tournament's, with their latest scores. */
export function learnTables(tables) {
  const { evening } = known;
  if (evening?.tournament) learn({ evening: { ...evening, tournament: { ...evening.tournament, tables } } });
}

/**
 * Call the listener after each change, until the function that this gives is called.
 * @param {() => void} listener
 */
export function whenChanged(listener) {
  listeners.add(listener);
  return () => void listeners.delete(listener);
}

/**
 * Ask for a change, as in evening.proto. It is refused if the table is no longer as `seen` shows it.
 * @param {object} change
 * @param {Evening} [seen]
 */
export const arrange = (change, seen) => call("Arrange", { change: { ...change, edition: seen?.edition } });
