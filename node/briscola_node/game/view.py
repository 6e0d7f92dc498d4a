"""The one place that builds a seat's view. It copies in what the seat may know, and never deletes a secret."""

from collections.abc import Mapping, Sequence
from functools import cache

from briscola.v1.events_pb2 import Turn
from briscola.v1.game_pb2 import SeatCard, Side
from briscola.v1.table_pb2 import PublicState
from briscola_node.game.games import Game
from briscola_node.game.needs import Signal
from briscola_node.rules import SIGNALS, Card, ChiamataRound, Match, Round, Rules, ScoreSheet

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
) -> Turn:
    """What a seat that holds `cards` may know. The caller adds the turn's id and clock.

    Of this round's signals, and of the cards that were shown, it takes only those that this seat may have.
    """
    rules = match.rules
    view = Turn(
        legal=legal,
        cards=cards,
        seat=seat,
        seats=rules.seats,
        couples=rules.couples,
        rules=rules.name,
        round=match.number,
        rounds=rules.rounds,
        hand=round.hand,
        trump=round.trump,
        points=round.points,
        rounds_won=match.rounds_won,
        stock=len(round.stock),
        decision=_DECISIONS.get(legal[0].partition(":")[0], "card") if legal else "card",
    )
    view.MergeFromString(b"".join([*map(_in_trick, round.trick), *map(_seen, round.seen)]))
    if isinstance(match, ScoreSheet):
        view.totals[:] = match.totals
    if isinstance(round, ChiamataRound):
        _add_auction(view, round)
        return view
    for player, card in round.known:
        view.known.add(seat=player, card=card)
    if view.decision == "switch":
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
    legal = game.choices(cards) if deciding else ()
    view = seat_view(game.match, game.in_play, seat, cards, legal, signalled, partner_cards)
    view.can_offer_draw = deciding and game.can_offer_draw(seat)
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


# A view lists up to 40 played cards. Parsing their bytes all at once is several times quicker than adding each, and
# there are only 240 different plays to remember.
@cache
def _in_trick(play: tuple[int, Card]) -> bytes:
    return Turn(trick=[SeatCard(seat=play[0], card=play[1])]).SerializeToString()


@cache
def _seen(play: tuple[int, Card]) -> bytes:
    return Turn(seen=[SeatCard(seat=play[0], card=play[1])]).SerializeToString()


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
