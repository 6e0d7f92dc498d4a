"""The one place that builds a seat's view. It copies what is allowed, and never starts from the whole."""

from collections.abc import Sequence

from briscola.v1.events_pb2 import Turn
from briscola.v1.game_pb2 import Side
from briscola.v1.table_pb2 import PublicState
from briscola_node.game.briscola import Briscola
from briscola_node.rules import Card, Match, Round, Rules


def sides(rules: Rules) -> list[Side]:
    return [Side(seats=side) for side in rules.sides_from(0)]


def seat_view(match: Match, round: Round, seat: int, cards: Sequence[Card], legal: Sequence[str]) -> Turn:
    """What a seat that holds `cards` may know. The caller adds the turn's id and clock."""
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
    )
    view.decision = "switch" if "switch" in legal else "answer" if "accept" in legal else "card"
    if view.decision == "switch":
        view.switch_card = round.switch_card or ""
    for field, plays in ((view.trick, round.trick), (view.seen, round.seen), (view.known, round.known)):
        for player, card in plays:
            field.add(seat=player, card=card)
    return view


def turn_view(game: Briscola, seat: int, cards: Sequence[Card]) -> Turn:
    """The view of a seat that is to decide now."""
    view = seat_view(game.match, game.in_play, seat, cards, game.choices(cards))
    view.can_offer_draw = game.can_offer_draw(seat)
    return view


def public_view(game: Briscola) -> PublicState:
    """What the host broadcasts with each move. The caller adds the place in the transcript."""
    public = PublicState(round=game.round_number)
    if round := game.round:
        public.trump, public.stock = round.trump, len(round.stock)
        public.trick.extend(play.card for play in round.trick)
        public.points.extend(round.points)
    return public
