"""What the seats and the onlookers are told when the game goes on."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from briscola.v1 import events_pb2 as pb
from briscola.v1.events_pb2 import Event
from briscola.v1.game_pb2 import Bid, Contract, PartnerCards, SeatCard, Signalled
from briscola_node.game.games import Game
from briscola_node.game.needs import Move, Signal
from briscola_node.rules import SIGNALS, Card, ChiamataRound, Round, Rules

EVERYBODY = -1
SEATLESS = -2


class Show(NamedTuple):
    """An event, and who may see it."""

    event: Event
    to: int = EVERYBODY  # Or SEATLESS, or a seat.


def handed_out(before: Game, after: Game, hands: Mapping[int, Sequence[Card]]) -> Iterator[Show]:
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


def shown_to_partners(viewer: int, cards: Mapping[int, Sequence[Card]]) -> Iterator[Show]:
    """`cards` has what each of the viewer's partners showed it."""
    for partner in sorted(cards):
        yield Show(Event(partner_cards=PartnerCards(seat=partner, cards=cards[partner])), viewer)


def signalled(rules: Rules, signal: Signal) -> Iterator[Show]:
    for partner in rules.partners(signal.seat):
        yield Show(Event(signalled=Signalled(seat=signal.seat, signal=signal.word)), partner)


def moved(before: Game, moves: Sequence[Move], after: Game) -> Iterator[Show]:
    seat, verb, card, _ = moves[0]
    if verb == "play":
        yield from _played(before, seat, card, after)
    elif isinstance(after.round, ChiamataRound):
        yield Show(_said(seat, after.round))
    elif verb == "switch":
        yield Show(Event(switched=pb.Switched(seat=seat, gave=card, took=before.in_play.trump)))
    elif verb == "offer_draw":
        yield Show(Event(draw_offered=pb.DrawOffered(seat=seat)))
    elif declined := [move.seat for move in moves if move.verb == "decline"]:
        yield Show(Event(draw_declined=pb.DrawDeclined(seats=declined)))


def counted(before: Game) -> Iterator[Show]:
    """The event for a round that has passed its audit. A match that was drawn by agreement has none."""
    if before.drawn:
        return
    round, after = before.in_play, before.counted()
    ended = pb.RoundEnded(points=round.points, winners=round.winners, rounds_won=after.rounds_won, totals=after.totals)
    if isinstance(round, ChiamataRound):
        ended.scores[:] = round.scores
        ended.contract.CopyFrom(contract(round))
    else:
        ended.tied[:] = _tied(round)
    yield Show(Event(round_ended=ended))


def contract(round: ChiamataRound) -> Contract:
    """Who called and who partnered in a finished round of Chiamata, and what they promised and took."""
    caller, partner = round.caller_and_partner
    return Contract(caller=caller, partner=partner, card=round.trump, promised=round.promised, taken=round.taken)


def _played(before: Game, seat: int, card: Card, after: Game) -> Iterator[Show]:
    round = after.in_play
    yield Show(Event(played=SeatCard(seat=seat, card=card)))
    if isinstance(round, ChiamataRound) and card == round.trump:
        yield Show(Event(partner_revealed=pb.PartnerRevealed(seat=seat, caller=round.auction.mover)))
    if not round.trick:
        winner = round.mover
        yield Show(Event(trick_won=pb.TrickWon(seat=winner, points=after.points[winner] - before.points[winner])))
    if after.may_signal and not before.may_signal:
        yield Show(Event(signals_allowed=pb.SignalsAllowed(signals=SIGNALS)))


def _said(seat: int, after: ChiamataRound) -> Event:
    if after.trump:
        return Event(called=SeatCard(seat=seat, card=after.trump))
    _, rank, points = after.auction.bids[-1]
    return Event(bid=Bid(seat=seat, rank=rank, points=points)) if rank else Event(passed=pb.Passed(seat=seat))


def _tied(round: Round) -> list[int]:
    totals = [sum(round.points[partner] for partner in round.rules.side(seat)) for seat in range(round.rules.seats)]
    best = [seat for seat, total in enumerate(totals) if total == max(totals)]
    return best if len(best) > len(round.rules.side(best[0])) else []
