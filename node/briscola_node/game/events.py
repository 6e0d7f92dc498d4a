"""What the seats and the onlookers are told when the game goes on."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from briscola.v1 import events_pb2 as pb
from briscola.v1.events_pb2 import Event
from briscola.v1.game_pb2 import SeatCard
from briscola_node.game.briscola import Briscola
from briscola_node.game.needs import Move
from briscola_node.rules import Card

EVERYBODY = -1
SEATLESS = -2


class Show(NamedTuple):
    """An event, and who may see it."""

    event: Event
    to: int = EVERYBODY  # Or SEATLESS, or a seat.


def handed_out(before: Briscola, after: Briscola, hands: Mapping[int, Sequence[Card]]) -> Iterator[Show]:
    """`hands` has the cards of the seats that are to be told theirs."""
    round = after.in_play
    if before.round is not None:
        yield Show(Event(stock_drawn=pb.StockDrawn(first=round.mover, stock=len(round.stock))))
        for seat, cards in hands.items():
            yield Show(Event(drew=pb.Drew(card=cards[-1])), seat)
        return
    for to in (*hands, SEATLESS):
        started = pb.RoundStarted(round=after.round_number, hand=round.hand, trump=round.trump, stock=len(round.stock))
        started.cards[:], started.hand_sizes[:] = hands.get(to, ()), map(len, round.hands)
        yield Show(Event(round_started=started), to)


def moved(before: Briscola, moves: Sequence[Move], after: Briscola) -> Iterator[Show]:
    seat, verb, card, _ = moves[0]
    if verb == "play":
        yield Show(Event(played=SeatCard(seat=seat, card=card)))
        if not after.in_play.trick:
            winner = after.in_play.mover
            yield Show(Event(trick_won=pb.TrickWon(seat=winner, points=after.points[winner] - before.points[winner])))
    elif verb == "switch":
        yield Show(Event(switched=pb.Switched(seat=seat, gave=card, took=before.in_play.trump)))
    elif verb == "offer_draw":
        yield Show(Event(draw_offered=pb.DrawOffered(seat=seat)))
    elif declined := [move.seat for move in moves if move.verb == "decline"]:
        yield Show(Event(draw_declined=pb.DrawDeclined(seats=declined)))


def counted(before: Briscola) -> Iterator[Show]:
    """The round that waited for its audit has passed it."""
    if before.drawn:
        return
    round = before.in_play
    ended = pb.RoundEnded(points=round.points, winners=round.winners, rounds_won=before.counted().rounds_won)
    totals = [sum(round.points[partner] for partner in round.rules.side(seat)) for seat in range(round.rules.seats)]
    best = [seat for seat, total in enumerate(totals) if total == max(totals)]
    if len(best) > len(round.rules.side(best[0])):
        ended.tied[:] = best
    yield Show(Event(round_ended=ended))
