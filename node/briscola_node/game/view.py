"""The one place that builds a seat's view. It copies in what the seat may know, and never deletes a secret."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import lru_cache
from typing import Any

from briscola.v1.events_pb2 import Turn
from briscola.v1.game_pb2 import SeatCard, Side
from briscola.v1.table_pb2 import PublicState
from briscola_node.game.games import Game
from briscola_node.game.needs import Signal
from briscola_node.rules import SIGNALS, Card, ChiamataRound, Match, Play, Round, Rules, ScoreSheet

# However much partners signal, a view stays small.
SIGNALS_IN_A_VIEW = 24
# The kind of decision, by the first of the legal words. If that word is not here, the seat is choosing a card.
_DECISIONS = {"switch": "switch", "accept": "answer", "pass": "bid", "bid": "bid", "call": "call"}


def sides(rules: Rules) -> list[Side]:
    return [Side(seats=side) for side in rules.sides_from(0)]


def seat_view(
    match: Match | ScoreSheet,
    round: Round | ChiamataRound,
    seat: int,
    cards: Sequence[Card],
    legal: Sequence[str],
    signalled: Sequence[Signal] = (),
    partner_cards: Mapping[int, Sequence[Card]] | None = None,
    can_offer_draw: bool = False,
) -> Turn:
    """What a seat that holds `cards` may know. The caller adds the turn's id and clock.

    Of this round's signals, and of the cards that were shown, it takes only those that this seat may have.
    """
    rules, first = match.rules, legal[0] if legal else ""
    pieces = [
        _seated(seat, rules.seats, rules.couples, rules.name, rules.rounds, match.number, match.rounds_won, round.hand),
        _ASKED[first, can_offer_draw],
        _STOCK[round.trump, len(round.stock)],
        _all_seen(round.seen),
    ]
    for points in round.points:
        pieces.append(_POINTS[points])
    for play in round.trick:
        pieces.append(_IN_TRICK[play])
    for card in cards:
        pieces.append(_HELD[card])
    for word in legal:
        pieces.append(_LEGAL[word])
    view = Turn.FromString(b"".join(pieces))
    if isinstance(match, ScoreSheet):
        view.totals[:] = match.totals
    if isinstance(round, ChiamataRound):
        _add_auction(view, round)
        return view
    if round.taken:
        view.MergeFromString(b"".join(map(_KNOWN.__getitem__, round.known)))
    if first == "switch":
        view.switch_card = round.switch_card or ""
    if rules.signals:
        _add_partners(view, round, signalled, partner_cards or {})
    return view


def turn_view(
    game: Game,
    seat: int,
    cards: Sequence[Card],
    signalled: Sequence[Signal] = (),
    partner_cards: Mapping[int, Sequence[Card]] | None = None,
) -> Turn:
    """The view of a seat once the cards are dealt. One that has nothing to decide now has no legal moves."""
    deciding = seat in game.deciders
    legal, may_offer = (game.choices(cards), game.can_offer_draw(seat)) if deciding else ((), False)
    view = seat_view(game.match, game.in_play, seat, cards, legal, signalled, partner_cards, may_offer)
    view.decision = game.decision.value if deciding and game.decision else ""
    return view


def public_view(game: Game) -> PublicState:
    """What the host broadcasts with each move. The caller adds the place in the transcript."""
    public = PublicState(round=game.round_number)
    if round := game.round:
        public.trump, public.stock = round.trump, len(round.stock)
        public.trick.extend(play.card for play in round.trick)
        public.points.extend(round.points)
    return public


class _Pieces(dict[Hashable, bytes]):
    """For each value that has come up, the bytes of a view that holds nothing else.

    Protobuf reads messages that are joined end to end as one. Parsing remembered pieces is several times quicker than
    setting each field, and a contest or a training run spends much of its time on views.
    """

    def __init__(self, view_of: Callable[[Any], Turn]) -> None:
        self._view_of = view_of

    def __missing__(self, value: Hashable) -> bytes:
        self[value] = self._view_of(value).SerializeToString()
        return self[value]


def _seat_card(play: Play) -> list[SeatCard]:
    return [SeatCard(seat=play[0], card=play[1])]


def _asked(first_legal: str, can_offer_draw: bool) -> Turn:
    return Turn(decision=_DECISIONS.get(first_legal.partition(":")[0], "card"), can_offer_draw=can_offer_draw)


_ASKED = _Pieces(lambda asked: _asked(*asked))
_STOCK = _Pieces(lambda stock: Turn(trump=stock[0], stock=stock[1]))
_POINTS = _Pieces(lambda points: Turn(points=[points]))
_HELD = _Pieces(lambda card: Turn(cards=[card]))
_LEGAL = _Pieces(lambda word: Turn(legal=[word]))
_IN_TRICK = _Pieces(lambda play: Turn(trick=_seat_card(play)))
_KNOWN = _Pieces(lambda play: Turn(known=_seat_card(play)))
_SEEN = _Pieces(lambda play: Turn(seen=_seat_card(play)))


@lru_cache(1024)
def _seated(
    seat: int, seats: int, couples: bool, rules: str, rounds: int, round: int, rounds_won: tuple[int, ...], hand: int
) -> bytes:
    view = Turn(seat=seat, seats=seats, couples=couples, rules=rules, rounds=rounds, round=round, hand=hand)
    view.rounds_won[:] = rounds_won
    return view.SerializeToString()


_last_seen: tuple[tuple[Play, ...], bytes] = (), b""


def _all_seen(seen: tuple[Play, ...]) -> bytes:
    """A view mostly follows one of the same round, so it needs only the tricks that have ended since."""
    global _last_seen
    before, piece = _last_seen
    if seen is not before:
        if seen[: len(before)] != before:
            before, piece = (), b""
        piece += b"".join(map(_SEEN.__getitem__, seen[len(before) :]))
        _last_seen = seen, piece
    return piece


def _add_auction(view: Turn, round: ChiamataRound) -> None:
    for seat, rank, points in round.auction.bids:
        view.auction.add(seat=seat, rank=rank, points=points)
    view.promised = round.promised
    if round.caller is not None:
        view.caller = round.caller
    partner = view.seat if round.trump in view.cards else round.revealed_partner
    if partner is not None:
        view.partner = partner


def _add_partners(view: Turn, round: Round, signalled: Sequence[Signal], shown: Mapping[int, Sequence[Card]]) -> None:
    view.signals = True
    if round.signals_allowed:
        view.signals_allowed[:] = SIGNALS
    side = round.rules.side(view.seat)
    for seat, word, trick in [signal for signal in signalled if signal.seat in side][-SIGNALS_IN_A_VIEW:]:
        view.signalled.add(seat=seat, signal=word, trick=trick)
    if round.partners_see:
        played = {card for _, card in (*round.seen, *round.trick)}
        for partner in round.rules.partners(view.seat):
            if partner in shown:
                view.partner_cards.add(seat=partner, cards=[card for card in shown[partner] if card not in played])
