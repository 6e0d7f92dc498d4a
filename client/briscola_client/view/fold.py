"""The one place where events change what a screen shows. It records what the node says, and decides nothing."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar

from briscola.v1 import evening_pb2
from briscola.v1 import events_pb2 as events
from briscola.v1 import game_pb2 as game
from briscola_client.text.howto import RANKS, SUITS
from briscola_client.text.language import printable
from briscola_client.view import evening
from briscola_client.view.table import FACE_DOWN, Auction, Bid, Hand, Play, Side, TableView, Trick, Wait

Value = TypeVar("Value")
# A hand has three cards to tell of.
MOST_SIGNALS = 3


class Moment(NamedTuple):
    """One event, with the table just before it and just after it."""

    event: events.Event
    before: TableView
    view: TableView

    @property
    def kind(self) -> str:
        return self.event.WhichOneof("kind") or ""

    @property
    def passing(self) -> TableView | None:
        """What a screen with time to spare shows first: a trick that has been won, still lying on the table."""
        if self.kind != "trick_won":
            return None
        before = self.before
        return replace(self.view, trick=self.view.last_trick, last_trick=before.last_trick, tricks=before.tricks)


def fold(view: TableView, event: events.Event, at_s: float) -> Moment:
    """Take in an event that arrived at the given time. One of an unknown kind changes nothing."""
    kind = event.WhichOneof("kind") or ""
    after = _at_table(view, kind, event)
    after = _in_match(after, kind, event, at_s)
    after = _at_standstill(after, kind, event, at_s)
    after = _in_round(after, kind, event)
    after = _in_company(after, kind, event)
    return Moment(event, view, _by_whom(after, kind, event))


def sides_from(sides: Iterable[game.Side]) -> tuple[Side, ...]:
    return tuple(tuple(side.seats) for side in sides)


def _at_table(view: TableView, kind: str, event: events.Event) -> TableView:
    """Who is there, and who decides for the viewer."""
    match kind:
        # The settings may change for the next match while the last one's result is still on the screen. That result
        # must go on being drawn with the settings and sides that it was played on.
        case "table" if view.started:
            return replace(view, reached=event.table)
        case "table":
            table = event.table
            host, sides = printable(table.host), sides_from(table.sides)
            return replace(view, reached=table, settings=table.settings, sides=sides, host=host)
        case "lobby" if not view.started:
            lobby = event.lobby
            return replace(view, occupants=tuple(lobby.occupants), seat=_own_seat(lobby), hosting=lobby.hosting)
        case "evening" if event.evening.bench_call != view.evening.table.bench_call:
            return replace(
                _called_from_bench(view, event.evening.bench_call), evening=evening.fold(view.evening, event)
            )
        case "evening" | "standings" | "tournament" | "table_scores" | "seated" | "match_ended":
            return replace(view, evening=evening.fold(view.evening, event))
        case "returned":
            cleared = replace(_cleared(view), settings=view.settings, sides=view.sides)
            return replace(cleared, evening=evening.fold(view.evening, event))
        case "relay_changed":
            return replace(view, relay_trouble=None if event.relay_changed.reachable else event.relay_changed.why)
        case "host_changed":
            return replace(view, host=printable(event.host_changed.host))
        case "autopilot":
            return replace(view, autopilot=event.autopilot)
        case "rematch_offered" if (name := printable(event.rematch_offered.name)) not in view.rematchers:
            return replace(view, rematchers=(*view.rematchers, name))
    return view


def _called_from_bench(view: TableView, call: evening_pb2.BenchCall) -> TableView:
    if call.pause == (view.paused_by is not None):  # A player was quicker.
        return view
    name = printable(call.name)
    return replace(view, paused_from_bench=name) if call.pause else replace(view, unpaused_from_bench=name)


def _in_match(view: TableView, kind: str, event: events.Event, at_s: float) -> TableView:
    """The match's start and end, and what it is waiting for in between."""
    match kind:
        case "seated":
            seated = event.seated
            return replace(
                _cleared(view),
                match_id=seated.match_id,
                waits=seated.waits,
                exercise=seated.exercise,
                settings=seated.settings,
                sides=sides_from(seated.sides),
                occupants=tuple(seated.occupants),
                seat=_own_seat(seated),
                rounds_won=tuple(seated.rounds_won),
                totals=tuple(seated.totals),
            )
        case "waiting":
            waiting = event.waiting
            # Everybody answers a draw offer at once, so another seat's answer leaves the viewer's question open.
            still_owed = view.turn and view.turn.decision == waiting.what == "answer" and view.seat in waiting.seats
            wait = Wait(tuple(waiting.seats), waiting.what, _deadline_s(waiting, at_s))
            return replace(view, waiting=wait, turn=view.turn if still_owed else None)
        case "turn":
            wait = view.waiting._replace(deadline_s=_deadline_s(event.turn, at_s))
            return replace(view, turn=event.turn, waiting=wait)
        case "advice":
            return replace(view, advice=event.advice)
        case "draw_offered":
            return replace(_settled(view), draw_offerer=event.draw_offered.seat)
        case "draw_declined":
            return replace(_settled(view), draw_offerer=None)
        case "match_ended":
            ended = event.match_ended
            return replace(_settled(view), match_ended=ended, rounds_won=tuple(ended.rounds_won))
        case "closed":
            return replace(_settled(view), closed=event.closed)
    return view


def _at_standstill(view: TableView, kind: str, event: events.Event, at_s: float) -> TableView:
    """Who is missing, and whatever else stops the play."""
    match kind:
        case "away":
            seat, left_s = event.away.seat, event.away.time_left_ms / 1000
            held = {**view.away_held, seat: left_s} if event.away.held else _without(view.away_held, seat)
            return replace(view, away={**view.away, seat: at_s + left_s}, away_held=held)
        case "back":
            return _present(view, event.back.seat)
        case "held_up":
            return replace(view, held_up_by=tuple(event.held_up.nodes))
        case "pause_asked":
            return replace(view, pause_asked=event.pause_asked)
        case "paused":
            awaited = tuple(event.paused.awaited)
            return replace(_settled(view), paused_by=event.paused.seat, pause_asked=None, pause_awaits=awaited)
        case "unpaused":
            view = replace(view, paused_from_bench="", unpaused_from_bench="")
            return replace(view, paused_by=None, pause_asked=None, pause_awaits=())
        case "grace_over":
            return replace(view, grace_over=tuple(event.grace_over.seats))
        case "deserted" if event.deserted.over:
            return replace(view, deserted=None)
        case "deserted":
            return replace(view, deserted=event.deserted, waiting=view.waiting._replace(deadline_s=None))
        case "seat_replaced":
            # The match goes on under a new charter, which knows nothing of a pause that the lost seat never ended.
            over = event.seat_replaced.seat in view.pause_awaits
            return _replaced(replace(view, paused_by=None, pause_awaits=()) if over else view, event.seat_replaced)
        case "match_ended" | "closed":
            view = replace(view, away={}, away_held={}, held_up_by=(), grace_over=(), deserted=None)
            return replace(view, paused_by=None, pause_asked=None, pause_awaits=())
    return view


def _present(view: TableView, seat: int) -> TableView:
    awaited = tuple(each for each in view.grace_over if each != seat)
    return replace(view, away=_without(view.away, seat), away_held=_without(view.away_held, seat), grace_over=awaited)


def _replaced(view: TableView, new: evening_pb2.SeatReplaced) -> TableView:
    occupants = tuple(new.occupant if old.seat == new.seat else old for old in view.occupants)
    if new.seat in view.away and not view.round_ended:
        # The stock cannot be drawn without the lost node's keys, so the round is dealt again. A guest's phone holds no
        # keys, so when only a phone is replaced the round goes on.
        view = replace(_undealt(_settled(view)), trump="", stock=0, hands=(), points=())
    return replace(_present(view, new.seat), occupants=occupants, played_for=_without(view.played_for, new.seat))


def _by_whom(view: TableView, kind: str, event: events.Event) -> TableView:
    """Who really made each seat's latest move."""
    if kind == "played_for":
        by = event.played_for.by
        return replace(view, played_for={**view.played_for, event.played_for.seat: by}, next_move_by=by)
    if kind in ("played", "bid", "passed", "called", "switched") and not view.next_move_by:
        return replace(view, played_for=_without(view.played_for, getattr(event, kind).seat))
    return replace(view, next_move_by="") if view.next_move_by else view


def _in_round(view: TableView, kind: str, event: events.Event) -> TableView:
    """Where the cards are, and the score."""
    match kind:
        case "round_started":
            dealt = event.round_started
            return replace(
                _undealt(view),
                round=dealt.round,
                trump=dealt.trump,
                stock=dealt.stock,
                hands=tuple(
                    _arranged(dealt.cards) if seat == view.seat else (FACE_DOWN,) * size
                    for seat, size in enumerate(dealt.hand_sizes)
                ),
                points=(0,) * len(dealt.hand_sizes),
                round_ended=None,
            )
        case "played":
            play = Play(event.played.seat, event.played.card)
            hands = _exchange(view.hands, play.seat, play.card, None)
            return replace(_settled(view), hands=hands, trick=Trick((*view.trick.plays, play)))
        case "trick_won":
            won = event.trick_won
            points = tuple(had + won.points * (seat == won.seat) for seat, had in enumerate(view.points))
            taken = Trick(view.trick.plays, won.seat, won.points)
            return replace(view, points=points, trick=Trick(), last_trick=taken, tricks=(*view.tricks, taken))
        case "switched":
            switched = event.switched
            took = switched.took if switched.seat == view.seat else FACE_DOWN
            hands = _exchange(view.hands, switched.seat, switched.gave, took)
            return replace(_settled(view), hands=hands, trump=switched.gave)
        case "stock_drawn":
            hands = tuple(tuple(FACE_DOWN if card is None else card for card in hand) for hand in view.hands)
            return replace(_settled(view), hands=hands, stock=event.stock_drawn.stock)
        case "drew" if view.seat is not None:
            return replace(view, hands=_exchange(view.hands, view.seat, FACE_DOWN, event.drew.card))
        case "round_ended":
            ended = event.round_ended
            points, rounds_won, rounds = tuple(ended.points), tuple(ended.rounds_won), (*view.rounds, ended)
            return replace(_settled(view), round_ended=ended, points=points, rounds_won=rounds_won, rounds=rounds)
    return view


def _in_company(view: TableView, kind: str, event: events.Event) -> TableView:
    """What passes between partners, and Chiamata's auction."""
    match kind:
        case "signals_allowed":
            return replace(view, signals_allowed=tuple(event.signals_allowed.signals))
        case "signalled":
            seat, word = event.signalled.seat, event.signalled.signal
            others = (each for each in view.signalled.get(seat, ()) if each != word)
            return replace(view, signalled={**view.signalled, seat: (*others, word)[-MOST_SIGNALS:]})
        case "partner_cards":
            seat, cards = event.partner_cards.seat, tuple(event.partner_cards.cards)
            return replace(view, hands=(*view.hands[:seat], cards, *view.hands[seat + 1 :]))
        case "trick_won":
            # A signal is about the cards of its moment, so it stays only until the trick is taken.
            return replace(view, signalled={}, signals_allowed=view.signals_allowed if view.tricks_left else ())
        case "passed" | "bid":
            said = Bid(event.bid.seat, event.bid.rank, event.bid.points) if kind == "bid" else Bid(event.passed.seat)
            return replace(_settled(view), auction=view.auction._replace(bids=(*view.auction.bids, said)))
        case "called":
            auction = view.auction._replace(caller=event.called.seat)
            return replace(_settled(view), auction=auction, trump=event.called.card)
        case "partner_revealed":
            return replace(view, auction=view.auction._replace(partner=event.partner_revealed.seat))
        case "round_ended":
            return replace(view, totals=tuple(event.round_ended.totals))
        case "match_ended":
            return replace(view, totals=tuple(event.match_ended.totals), signals_allowed=())
    return view


def _cleared(view: TableView) -> TableView:
    """The table with nothing left on it of the last match."""
    return TableView(
        reached=view.reached,
        relay_trouble=view.relay_trouble,
        host=view.host,
        hosting=view.hosting,
        autopilot=view.autopilot,
        program_plays=view.program_plays,
        evening=view.evening,
    )


def _undealt(view: TableView) -> TableView:
    view = replace(view, trick=Trick(), last_trick=Trick(), tricks=(), draw_offerer=None)
    return replace(view, signals_allowed=(), signalled={}, auction=Auction())


def _without(by_seat: Mapping[int, Value], seat: int) -> dict[int, Value]:
    return {each: value for each, value in by_seat.items() if each != seat}


def _arranged(cards: Sequence[str]) -> Hand:
    """A hand of more than three is sorted by suit and strength, as its player would sort it."""
    order = [rank.code + suit for suit in SUITS for rank in RANKS]
    return tuple(sorted(cards, key=order.index) if len(cards) > 3 else cards)


def _settled(view: TableView) -> TableView:
    """What the table was waiting for has happened."""
    return replace(view, waiting=Wait(), turn=None)


def _exchange(hands: tuple[Hand, ...], seat: int, old: str, new: str | None) -> tuple[Hand, ...]:
    """Put `new` in the slot that holds `old`. In a hand that is face down, that is taken to be the last card."""
    hand = list(hands[seat])
    slots = [slot for held in (FACE_DOWN, old) for slot, card in enumerate(hand) if card == held]
    if slots:  # A seat that was dealt a false card by a cheat is not told of it, so it may have no such slot.
        hand[slots[-1]] = new
    return (*hands[:seat], tuple(hand), *hands[seat + 1 :])


def _own_seat(event: events.Lobby | events.Seated) -> int | None:
    return event.seat if event.HasField("seat") else None


def _deadline_s(event: events.Waiting | events.Turn, at_s: float) -> float | None:
    return at_s + event.time_left_ms / 1000 if event.HasField("time_left_ms") else None
