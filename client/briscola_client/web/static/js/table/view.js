// The types of what the node sends about a table. The page only draws these: web/view_json.py makes them.

/** @typedef {string | null} Slot A card's code; "" for one that lies face down; null once it is played. */

/**
 * @typedef {object} Settings
 * @property {number} seats
 * @property {boolean} couples
 * @property {number} rounds
 * @property {string} rules
 * @property {number} turn_time_ms
 * @property {number} grace_ms
 * @property {string} room
 */

/**
 * @typedef {object} SeatView
 * @property {string} name
 * @property {"player" | "bot" | "guest" | "free"} kind
 * @property {string} node The node that holds the seat, and so can see its cards.
 * @property {number} side Its place in `sides`.
 * @property {boolean} partner Whether it is on the viewer's side.
 * @property {Slot[]} hand
 * @property {number | null} away_ms If the player is away, the time left to come back.
 */

/** @typedef {{seats: number[], names: string, label: string, points: number, rounds_won: number}} Side */
/** @typedef {{seat: number, card: string}} Play */
/** @typedef {{plays: Play[], taker: number | null, points: number}} Trick */
/** @typedef {{bot: string, switch_at_once: boolean}} Autopilot */

/**
 * @typedef {object} Turn
 * @property {number} id
 * @property {"card" | "switch" | "answer"} decision
 * @property {string[]} legal
 * @property {string} switch_card The card that a switch would give.
 * @property {boolean} can_offer_draw
 */

/**
 * @typedef {object} Result How the round ended or, once the view is `over`, the match.
 * @property {string} headline
 * @property {string[]} details
 * @property {boolean} scored Whether there is a score to show.
 * @property {number[]} winners
 * @property {boolean} verified
 * @property {boolean} can_replay
 * @property {boolean} can_rematch
 * @property {string[]} rematchers
 */

/**
 * @typedef {object} TableView
 * @property {string} invite Empty for a guest.
 * @property {{address: string, invite: string}[]} invitations The same, with each address first. Empty for a guest.
 * @property {Settings} settings
 * @property {string} host
 * @property {boolean} hosting
 * @property {number | null} seat The viewer's own.
 * @property {SeatView[]} seats
 * @property {Side[]} sides
 * @property {Autopilot} autopilot
 * @property {string} match_id Empty in the lobby.
 * @property {boolean} waits Whether the match waits for a viewer who leaves it.
 * @property {string} leaving What leaving would do, in words.
 * @property {string} stakes The viewer's stake and the prizes, in words. Empty if there are none.
 * @property {string} held_up Whom the node is waiting to hear from, in words. Usually empty.
 * @property {boolean} in_play Whether the viewer has a seat in a match that is under way.
 * @property {boolean} over
 * @property {{seats: number[], what: string, left_ms: number | null}} waiting
 * @property {Turn | null} turn
 * @property {number | null} draw_offerer
 * @property {number} round 0 until the first deal.
 * @property {string} trump
 * @property {number} stock
 * @property {Trick} trick
 * @property {Trick} last_trick
 * @property {Result | null} result
 * @property {import("../coach/types.js").Coaching} coaching
 * @property {number} arrived_ms When the page got it, by `performance.now`. Its clocks count from then.
 */

/**
 * @typedef {object} Events The fields that the page reads, by kind of event. See events.proto.
 * @property {{hand: number}} round_started
 * @property {Play} played
 * @property {{seat: number}} trick_won
 * @property {{seat: number, gave: string, took: string}} switched
 * @property {{first: number}} stock_drawn
 * @property {{name: string, text: string}} said
 */

/**
 * @typedef {object} Entry One event.
 * @property {string} kind
 * @property {Events} event It has the one field that `kind` names.
 * @property {string[]} lines The event in words.
 * @property {TableView} [view] The table after it. Left out for events too far back to be acted out.
 * @property {TableView} [passing] What to show first, if there is time.
 */

/**
 * Start the clocks of views that have just arrived.
 * @param {Entry[]} entries
 */
export function noteArrival(entries) {
  for (const view of entries.flatMap(({ view, passing }) => [view, passing])) {
    if (view) view.arrived_ms = performance.now();
  }
}

/** @param {TableView} view */
export const ownSeat = (view) => (view.seat === null ? undefined : view.seats[view.seat]);

/** @param {TableView} view */
export const hasPartners = (view) => view.sides.some((side) => side.seats.length > 1);
