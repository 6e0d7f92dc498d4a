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
 * @property {string} level A built-in bot's, in words. Empty for anybody else.
 * @property {string} face A built-in bot's picture.
 * @property {boolean} host
 * @property {string} role In Chiamata, its last word in the auction or its part in the round.
 * @property {Signal[]} signals Those of this trick, oldest first, if it is on the viewer's side.
 * @property {Slot[]} hand
 * @property {boolean} away
 * @property {number | null} away_ms The time left to come back, while that runs.
 * @property {"" | "clock" | "bot" | "fault"} played_for Who made its latest move, if its player did not.
 */

/**
 * @typedef {object} Side
 * @property {number[]} seats
 * @property {string} names
 * @property {string} label Us or Them, where there are partners.
 * @property {number} points
 * @property {number} tricks
 * @property {number} rounds_won
 * @property {string} total In Chiamata, its scores added up, with a sign.
 */

/**
 * @typedef {object} Chiamata
 * @property {number[]} callers The caller and, if the viewer can tell who that is, the partner.
 * @property {boolean} sides_known
 * @property {string} contract The best bid or the points promised, in words.
 * @property {string} progress The same with the points taken so far, once the viewer knows the sides.
 * @property {string} news What the viewer knows of the partner, in words.
 * @property {Offer[]} offers The bids or calls that the open turn allows, lowest first.
 */

/**
 * @typedef {object} Offer
 * @property {string} move
 * @property {string} label
 * @property {string} card The card that a call names, or that a bid would best call with the viewer's hand.
 * @property {boolean} raises_points
 * @property {string} note A warning about a call.
 * @property {string[]} promise What a bid would commit the viewer to, in words.
 */

/** @typedef {{caller: number, partner: number, card: string, promised: number, taken: number, words: string}} Contract */
/** @typedef {{kind: "paused" | "resuming" | "deserted", headline: string, details: string[]}} Standstill */
/** @typedef {{word: string, gesture: string, meaning: string}} Signal */
/** @typedef {{allowed: boolean, all: Signal[], true: string[]}} Signals `true` are those that fit the viewer's cards. */
/** @typedef {{title: string, cards: string[], gone: string[]}} Counted Trumps, Aces or Threes. */
/** @typedef {{number: number, shown: string[], won: boolean[], contract?: Contract}} RoundRow Its lists are by side. */
/** @typedef {{seat: number, card: string, by: string}} Play `by` says who played it, if the seat's player did not. */
/** @typedef {{plays: Play[], taker: number | null, points: number}} Trick */
/** @typedef {{bot: string, switch_at_once: boolean}} Autopilot */

/**
 * @typedef {object} Question What is to be decided about a lost node's seats.
 * @property {string} title
 * @property {string} headline
 * @property {string[]} notes
 * @property {{label: string, change: object}[]} options Empty if the viewer has no say.
 * @property {boolean} may_leave Whether the viewer can leave instead, and lose nothing.
 */

/**
 * @typedef {object} Turn
 * @property {number} id
 * @property {"card" | "switch" | "answer" | "bid" | "call"} decision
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
 * @property {boolean} won Whether the viewer has won the match.
 * @property {boolean} cut_short Whether the last round was left unfinished.
 * @property {boolean} verified
 * @property {boolean} can_replay
 * @property {boolean} can_rematch
 * @property {string[]} rematchers
 */

/**
 * @typedef {object} TableView
 * @property {string} invite Empty for a guest.
 * @property {{address: string, invite: string}[]} invitations The same, with each address first. Empty for a guest.
 * @property {import("./relay.js").Relay | null} relay Null at a table that stays on the LAN.
 * @property {Settings} settings
 * @property {string} rules Of the match in play or, between two matches, of the next.
 * @property {string} terms The settings in words.
 * @property {string} host
 * @property {boolean} hosting
 * @property {number | null} seat The viewer's own.
 * @property {SeatView[]} seats
 * @property {Side[]} sides
 * @property {Autopilot} autopilot
 * @property {string} match_id Empty in the lobby.
 * @property {boolean} waits Whether the match waits for a viewer who leaves it.
 * @property {boolean} solo Whether the viewer is alone with their own bots.
 * @property {string} leaving What leaving would do, in words.
 * @property {string} giving_up What resigning would do, in words.
 * @property {Question | null} question
 * @property {string} stakes The viewer's stake and the prizes, in words. Empty if there are none.
 * @property {string} held_up Why the match cannot go on just now, in words. Usually empty.
 * @property {Standstill | null} standstill
 * @property {{line: string, yours: boolean} | null} pause_asked `yours` if it waits for the viewer's answer.
 * @property {boolean} may_pause
 * @property {boolean} in_play Whether the viewer has a seat in a match that is under way.
 * @property {boolean} over
 * @property {{seats: number[], what: string, left_ms: number | null, left_if_asked_ms: number | null}} waiting The turn
 * clock is given twice, since a viewer who has a turn to answer is shown it even while a lost node is awaited.
 * @property {Turn | null} turn
 * @property {number | null} draw_offerer
 * @property {number} round 0 until the first deal.
 * @property {string} trump The face-up card. In Chiamata the called card, and empty until the call.
 * @property {number} stock
 * @property {Trick} trick
 * @property {string} trick_line Who takes the trick that lies on the table, in words. Empty until it is complete.
 * @property {Trick} last_trick
 * @property {string} last_tricks The cue for the end of a round, in words. Empty before then.
 * @property {Counted[]} gone
 * @property {RoundRow[]} rounds
 * @property {Signals | null} signals
 * @property {Chiamata | null} chiamata
 * @property {Result | null} result
 * @property {import("../evening/finale.js").Standings | null} finale Once the host has ended the evening.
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
 * @property {{seat: number, signal: string}} signalled
 * @property {{seat: number}} played_for
 * @property {{name: string, text: string}} said
 */

/**
 * @typedef {object} Entry One event.
 * @property {string} kind
 * @property {Events} event It has the one field that `kind` names.
 * @property {string[]} lines The event in words.
 * @property {{at_once: boolean, think_s: number, rest_s: number, within_s: number | null}} timing See view/pacing.py.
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
