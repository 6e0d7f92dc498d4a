"""The yardstick. Published figures are measured against it, so its play must never change."""

from briscola.v1.events_pb2 import Turn
from briscola_client.bots import auction
from briscola_node.rules import CARDS, POINTS, STRENGTH, beats, cheapest, trick_winner
from briscola_node.rules.cards import SUITS

# The least strength, as `auction.py` counts it, with which it bids in Chiamata.
ENOUGH_TO_BID = 12
# By the suit of trumps: how much it hurts to give each card away.
_LOSS = {
    suit: {card: (POINTS[card], card[1] == suit, STRENGTH[card], place) for place, card in enumerate(CARDS)}
    for suit in SUITS
}


def cheap_move(view: Turn) -> str:
    """What the turn clock would do: take a switch, decline a draw, pass, or give the cheapest card."""
    legal = view.legal[:]  # A list is far quicker to go through than a message's field.
    if legal[0] in POINTS:
        return cheapest(legal, view.trump)
    return next((word for word in ("switch", "decline", "pass") if word in legal), legal[0])


def choose(view: Turn) -> str:
    legal = view.legal[:]
    if legal[0] not in POINTS:
        return auction.word_for(view, ENOUGH_TO_BID) if auction.is_open(view) else cheap_move(view)
    trump, trick = view.trump, view.trick[:]
    if not trick:
        return cheapest(legal, trump)
    best = trick_winner(trick, trump)
    to_beat, loss = best.card, _LOSS[trump[1]].__getitem__
    taking = [card for card in legal if beats(card, to_beat, trump)]
    if _is_known_partner(view, best.seat):
        return min([card for card in legal if card not in taking] or taking, key=loss)
    if not taking:
        return min(legal, key=loss)
    if plain := [card for card in taking if card[1] != trump[1]]:
        return max(plain, key=STRENGTH.__getitem__)
    return cheapest(taking, trump) if any(POINTS[play.card] for play in trick) else min(legal, key=loss)


def _is_known_partner(view: Turn, seat: int) -> bool:
    if view.HasField("partner"):
        callers = (view.caller, view.partner)
        return (seat in callers) == (view.seat in callers)
    return view.couples and seat % 2 == view.seat % 2
