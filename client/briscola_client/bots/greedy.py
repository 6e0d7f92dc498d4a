"""The yardstick. Published figures are measured against it, so its play must never change."""

from briscola.v1.events_pb2 import Turn
from briscola_client.bots import auction
from briscola_node.rules import CARDS, POINTS, STRENGTH, Card, Play, beats, cheapest, trick_winner

# The least strength, as `auction.py` counts it, with which it bids in Chiamata.
ENOUGH_TO_BID = 12


def cheap_move(view: Turn) -> str:
    """What the turn clock would do: take a switch, decline a draw, pass, or give the cheapest card."""
    for word in ("switch", "decline", "pass"):
        if word in view.legal:
            return word
    return cheapest(view.legal, view.trump) if view.legal[0] in POINTS else view.legal[0]


def choose(view: Turn) -> str:
    if auction.is_open(view):
        return auction.word_for(view, ENOUGH_TO_BID)
    if not view.trick or view.legal[0] not in POINTS:
        return cheap_move(view)
    trump = view.trump
    best = trick_winner([Play(play.seat, play.card) for play in view.trick], trump)
    taking = [card for card in view.legal if beats(card, best.card, trump)]

    def loss(card: Card) -> tuple[int, bool, int, int]:
        return POINTS[card], card[1] == trump[1], STRENGTH[card], CARDS.index(card)

    if _is_known_partner(view, best.seat):
        return min([card for card in view.legal if card not in taking] or taking, key=loss)
    if plain := [card for card in taking if card[1] != trump[1]]:
        return max(plain, key=STRENGTH.__getitem__)
    if taking and any(POINTS[play.card] for play in view.trick):
        return cheapest(taking, trump)
    return min(view.legal, key=loss)


def _is_known_partner(view: Turn, seat: int) -> bool:
    if view.HasField("partner"):
        callers = (view.caller, view.partner)
        return (seat in callers) == (view.seat in callers)
    return view.couples and seat % 2 == view.seat % 2
