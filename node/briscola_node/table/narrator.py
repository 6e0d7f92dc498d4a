"""Turns whole steps into the events that clients see."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from briscola.v1 import events_pb2 as events
from briscola.v1.events_pb2 import Event
from briscola.v1.game_pb2 import SeatCard
from briscola_node.rules import Match, Round
from briscola_node.table.effects import SEATLESS, Show
from briscola_node.table.seat import Seat
from briscola_node.table.state import DECISIONS, Phase, State
from briscola_node.table.terms import Terms, occupants
from briscola_node.table.transcript import Step
from briscola_node.table.view import sides

_WAITING = {
    Phase.COMMIT: "deal",
    Phase.PLAY: "card",
    Phase.SWITCH: "switch",
    Phase.ANSWER: "answer",
    Phase.REVEAL: "reveal",
}


def seated(terms: Terms, seats: Mapping[int, Seat]) -> Iterator[Show]:
    for to in (*seats, SEATLESS):
        event = events.Seated(
            seat=to if to in seats else None,
            names=terms.names,
            occupants=occupants(terms.charter),
            settings=terms.charter.settings,
            match_id=terms.match_id.hex(),
            sides=sides(terms.rules),
        )
        yield Show(Event(seated=event), to)


def waiting(state: State) -> Iterator[Show]:
    if state.phase in _WAITING:
        clock_ms = state.terms.charter.settings.turn_time_ms if state.phase in DECISIONS else 0
        event = events.Waiting(seats=state.owing, what=_WAITING[state.phase], time_left_ms=clock_ms or None)
        yield Show(Event(waiting=event))


def round_ended(round: Round, match: Match) -> Show:
    event = events.RoundEnded(points=round.points, winners=round.winners, rounds_won=match.rounds_won)
    totals = [sum(round.points[partner] for partner in round.rules.side(seat)) for seat in range(round.rules.seats)]
    best = [seat for seat, total in enumerate(totals) if total == max(totals)]
    if len(best) > len(round.rules.side(best[0])):
        event.tied[:] = best
    return Show(Event(round_ended=event))


def narrate(step: Step, seats: Mapping[int, Seat]) -> Iterator[Show]:
    before, actions, after = step
    first = actions[0]
    if after.phase is Phase.SPOILED:
        return
    match first.WhichOneof("body"):
        case "keys" if before.round is None:
            yield from _dealt(after, seats)
        case "keys" if before.phase is Phase.KEYS:
            yield from _drawn(after, seats)
        case "play":
            yield Show(Event(played=SeatCard(seat=first.seat, card=first.play.card)))
            if not after.in_play.trick:
                winner = after.in_play.mover
                points = after.in_play.points[winner] - before.in_play.points[winner]
                yield Show(Event(trick_won=events.TrickWon(seat=winner, points=points)))
        case "switch":
            switched = events.Switched(seat=first.seat, gave=first.switch.card, took=before.in_play.trump)
            yield Show(Event(switched=switched))
        case "offer_draw":
            yield Show(Event(draw_offered=events.DrawOffered(seat=first.seat)))
        case "accept_draw" if not after.drawn:
            declined = events.DrawDeclined(seats=[action.seat for action in actions if not action.accept_draw])
            yield Show(Event(draw_declined=declined))
        case "reveal" if after.match.number > before.match.number:
            yield round_ended(before.in_play, after.match)
    yield from waiting(after)


def _dealt(state: State, seats: Mapping[int, Seat]) -> Iterator[Show]:
    round = state.in_play
    for to in (*seats, SEATLESS):
        cards = seats[to].cards(state) if to in seats else []
        event = events.RoundStarted(
            round=state.match.number, hand=round.hand, trump=round.trump, cards=cards, stock=len(round.stock)
        )
        event.hand_sizes[:] = map(len, round.hands)
        yield Show(Event(round_started=event), to)


def _drawn(state: State, seats: Mapping[int, Seat]) -> Iterator[Show]:
    round = state.in_play
    yield Show(Event(stock_drawn=events.StockDrawn(first=round.mover, stock=len(round.stock))))
    for number, seat in seats.items():
        if not seat.wronged(state):
            yield Show(Event(drew=events.Drew(card=seat.cards(state)[-1])), number)
