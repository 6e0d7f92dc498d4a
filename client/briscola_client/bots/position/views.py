"""A seat's view of a round that lies open, and the check of a view that was made by hand."""

from collections.abc import Sequence

from briscola.v1.events_pb2 import Turn
from briscola_client.bots.position.fields import lacking
from briscola_node.game.needs import Signal
from briscola_node.game.view import seat_view
from briscola_node.refusal import Code, Refusal
from briscola_node.rules import POINTS, ChiamataRound, Match, Round, Rules, ScoreSheet


def view_of(round: Round | ChiamataRound, seat: int | None = None, signalled: Sequence[Signal] = ()) -> Turn:
    """What a seat may know of a round; by default, the seat that is to move. Any other has no legal moves."""
    seat, rules = round.mover if seat is None else seat, round.rules
    legal = round.legal if seat == round.mover else ()
    match = ScoreSheet.start(rules, round.hand) if rules.chiamata else Match.start(rules, round.hand)
    shown = {other: round.hands[other] for other in rules.partners(seat)} if rules.signals else None
    return seat_view(match, round, seat, round.hands[seat], legal, signalled, shown)


def check_complete(view: Turn) -> None:
    """Refuse a view, made by hand, that lacks what a bot needs to count the cards."""
    needed = ["legal", "cards", "trump", "seats", "rules"]
    if view.rules == "chiamata":
        in_play = bool(view.legal) and view.legal[0] in POINTS
        needed = [*needed, "auction", "promised"] if in_play else ["legal", "cards", "seats"]
    if missing := [name for name in needed if not getattr(view, name)]:
        raise lacking(missing)
    if "auction" in needed and not view.HasField("caller"):
        raise lacking(["caller"])
    deck = len(Rules(view.seats, view.couples, name=view.rules).deck)
    found = len(view.seen) + view.stock + view.seats * len(view.cards)
    if found != deck:
        raise Refusal(
            "The position lacks cards in seen or stock: with the hands they make {found}, and the deck has {deck}.",
            Code.BAD_REQUEST,
            found=found,
            deck=deck,
        )
