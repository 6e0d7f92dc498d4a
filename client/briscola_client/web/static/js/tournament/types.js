// A tournament as web/tournament_json.py sends it. Every string is ready to show.

/**
 * @typedef {object} TableRow
 * @property {number} table
 * @property {string[]} names
 * @property {string[]} scores Empty until the match has begun.
 * @property {string} note
 * @property {boolean} yours
 * @property {boolean} can_watch
 */

/**
 * @typedef {object} RankingRow
 * @property {number} place
 * @property {string} name
 * @property {string} points
 * @property {number} games
 * @property {string} opposition Only in a Swiss.
 * @property {string} note
 * @property {boolean} yours
 */

/** @typedef {{name: string, figure: string, won: boolean, lost: boolean, yours: boolean}} Slot */
/** @typedef {{title: string, pairings: Slot[][]}} Stage */
/** @typedef {{label: string, change: object | null, deeds: Deed[], question: string}} Deed A change, or a menu. */

/**
 * @typedef {object} Tournament
 * @property {"gathering" | "playing" | "paused" | "over" | "called_off"} state
 * @property {string} plan
 * @property {string} headline
 * @property {string} own_line What the viewer is to do, or to wait for.
 * @property {string} leaving What it would mean to leave now.
 * @property {boolean} organiser
 * @property {boolean} can_start
 * @property {boolean} watching Whether the viewer is following somebody else's match.
 * @property {string[]} roster Those who wait to play.
 * @property {TableRow[]} tables
 * @property {string} byes
 * @property {RankingRow[]} ranking Empty in a knockout.
 * @property {string} tie_break
 * @property {Stage[]} bracket
 * @property {RankingRow[]} podium
 * @property {string[]} decisions
 * @property {Deed[]} deeds
 */

export {};
