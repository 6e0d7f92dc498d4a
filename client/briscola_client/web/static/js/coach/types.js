// The types of what the node sends for the coach. web/coach_json.py and web/coaching_json.py make them.

/**
 * @typedef {object} Coaching The coach's part of a table's view.
 * @property {"" | "lesson" | "retry" | "puzzle"} exercise Empty in a real match.
 * @property {string} title
 * @property {string[]} lines What the coach says now.
 * @property {string} move The move that it points at.
 * @property {Record<string, number>} chances In percent, by move.
 * @property {boolean} can_hint
 * @property {string} button The words on the button of a bid, call or signal that it points at.
 * @property {string[]} verdict How the exercise ended, with a headline first.
 * @property {Seen | null} puzzle The position of a puzzle that has been answered.
 * @property {string} again What a rematch is called after this exercise. Empty if nothing follows.
 */

/** @typedef {{move: string, label: string, percent: number, played: boolean, best: boolean}} Option */

/**
 * @typedef {object} Seen A position as its player saw it.
 * @property {string} trump
 * @property {{card: string, name: string}[]} trick
 * @property {Option[]} options
 * @property {string} mover Who made the move, if the reader did not.
 */

/** @typedef {Seen & Judged} Point A move of the reviewed seat or of its side, or a round's result. */

/**
 * @typedef {object} Judged
 * @property {number} frame
 * @property {number} round
 * @property {number} chance In percent, as the seat came to move.
 * @property {number} after The same, once it had moved.
 * @property {string} cost
 * @property {string} place
 * @property {string} score
 * @property {string} caption
 * @property {string[]} judgement
 * @property {boolean} can_retry
 */

/**
 * @typedef {object} Review
 * @property {number} seat
 * @property {string[]} names
 * @property {string} players
 * @property {string} result
 * @property {string} verdict
 * @property {string} balance_line
 * @property {{label: string, points: number, signed: string}[]} balance
 * @property {string[]} notes
 * @property {Point[]} points
 * @property {number[]} mistakes The frames of the costliest moves, the worst first.
 * @property {number[]} lapses The same for moves that a partner, a bot or the clock made for the seat's side.
 */

/**
 * @typedef {object} Progress
 * @property {{match_id: string, at: string, given_away: number}[]} matches The oldest first.
 * @property {number | null} rating
 * @property {{name: string, rating: number}[]} bots The weakest first.
 * @property {string[]} lines
 * @property {boolean} has_puzzles
 */

export {};
