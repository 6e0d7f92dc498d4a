// What a page knows of its table: the events so far, folded into one object. It records, and decides nothing.

import { _ } from "../words.js";

export const emptyPicture = () => ({
  table: {},
  settings: {},
  host: "",
  hosting: false,
  occupants: [],
  seat: null,
  matchId: "",
  round: 0,
  trump: null,
  stock: 0,
  // By seat, three places each, so that a card stays where it is until it is played.
  hands: [],
  trick: [],
  // Who took the trick that still lies on the table, and who took the one before.
  taken: null,
  last: { trick: [], seat: null },
  points: [],
  roundsWon: [],
  waiting: { seats: [], what: "", until: null },
  turn: null,
  offeredBy: null,
  // By seat, when its grace time ends.
  away: {},
  autopilot: { bot: "", switch_at_once: false },
  roundEnd: null,
  ending: null,
  rematchers: [],
});

export const kindOf = (entry) => Object.keys(entry.event)[0];

export const nameOf = (picture, seat) =>
  picture.occupants.find((occupant) => occupant.seat === seat)?.name ?? _("Seat {seat}", { seat: seat + 1 });

/** A player or the host, as against a watcher. */
export const isMember = (picture) => picture.seat !== null || picture.hosting;

export const ownOccupant = (picture) => picture.occupants.find((occupant) => occupant.seat === picture.seat);

export const seatsOf = (picture) => [...Array(picture.settings.seats ?? 2).keys()];

export const sidesOf = (picture) =>
  picture.settings.couples ? [[0, 2], [1, 3]] : seatsOf(picture).map((seat) => [seat]);

export const sideOf = (picture, seat) => sidesOf(picture).find((side) => side.includes(seat));

export const total = (points, side) => side.reduce((sum, seat) => sum + (points[seat] ?? 0), 0);

/** The turn that this page's person has yet to answer. */
export const openTurn = (picture) => (picture.autopilot.bot || picture.turn?.answered ? null : picture.turn);

/** Where a card lies in a hand, face up or down. */
export const placeOf = (hand, card) => (hand.includes(card) ? hand.indexOf(card) : hand.lastIndexOf(""));

/** Clear a finished trick from the table. */
export function gather(picture) {
  if (!picture.taken) return;
  picture.last = { trick: picture.trick, seat: picture.taken.seat };
  picture.trick = [];
  picture.taken = null;
}

const FOLDS = {
  table: (picture, table) => ({ table, host: table.host, settings: table.settings ?? {} }),
  lobby: (picture, { occupants, seat = null, hosting }) => ({ occupants, seat, hosting }),
  seated: (picture, { occupants, seat = null, settings, match_id }) => ({
    occupants,
    seat,
    settings,
    matchId: match_id,
  }),
  round_started: (picture, { round, trump, stock, cards }) => ({
    round,
    trump,
    stock,
    hands: seatsOf(picture).map((seat) => (seat === picture.seat ? [...cards] : ["", "", ""])),
    trick: [],
    last: { trick: [], seat: null },
    points: seatsOf(picture).map(() => 0),
    roundEnd: null,
  }),
  waiting(picture, { seats, what, time_left_ms }, { at }) {
    const stillOwed = what === "answer" && picture.waiting.what === "answer" && seats.includes(picture.seat);
    const until = time_left_ms === undefined ? null : at + time_left_ms;
    return { waiting: { seats, what, until }, turn: stillOwed ? picture.turn : null };
  },
  turn: (picture, turn) => ({ turn: { ...turn } }),
  played(picture, played) {
    const hand = picture.hands[played.seat];
    hand[placeOf(hand, played.card)] = null;
    return { trick: [...picture.trick, played], turn: null, waiting: { seats: [], what: "", until: null } };
  },
  trick_won(picture, taken) {
    picture.points[taken.seat] += taken.points;
    return { taken };
  },
  switched(picture, { seat, gave, took }) {
    const hand = picture.hands[seat];
    if (seat === picture.seat) hand[hand.indexOf(gave)] = took;
    return { trump: gave, turn: null };
  },
  stock_drawn(picture, { stock }) {
    for (const hand of picture.hands) hand[hand.indexOf(null)] = "";
    return { stock, turn: null };
  },
  drew(picture, { card }) {
    const hand = picture.hands[picture.seat];
    hand[hand.indexOf("")] = card;
  },
  round_ended: (picture, roundEnd) => ({ roundEnd, points: roundEnd.points, roundsWon: roundEnd.rounds_won }),
  draw_offered: (picture, { seat }) => ({ offeredBy: seat }),
  host_changed: (picture, { host }) => ({ host }),
  away: (picture, { seat, time_left_ms }, { at }) => ({ away: { ...picture.away, [seat]: at + time_left_ms } }),
  back: (picture, { seat }) => ({ away: { ...picture.away, [seat]: undefined } }),
  autopilot: (picture, autopilot) => ({ autopilot }),
  rematch_offered: (picture, { name }) => ({ rematchers: [...new Set([...picture.rematchers, name])] }),
  match_ended: (picture, ended, { lines }) => ({ ...over(), ending: { ...ended, lines } }),
  closed: (picture, closed, { lines }) => ({ ...over(), ending: picture.ending ?? { closed: true, lines } }),
};

const over = () => ({ turn: null, away: {}, waiting: { seats: [], what: "", until: null } });

export function fold(picture, entry) {
  const kind = kindOf(entry);
  gather(picture);
  Object.assign(picture, FOLDS[kind]?.(picture, entry.event[kind], entry));
}
