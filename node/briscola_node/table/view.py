"""The one place that builds a seat's view. It copies what is allowed, and never starts from the whole."""

from collections.abc import Sequence

from briscola.v1.events_pb2 import Turn
from briscola.v1.game_pb2 import Side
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
