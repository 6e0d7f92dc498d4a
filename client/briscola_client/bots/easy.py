"""A beginner. It knows what takes a trick, and makes the mistakes of somebody's first evening."""

import zlib

from briscola.v1.events_pb2 import Turn
from briscola_client.bots import auction, greedy
from briscola_node.rules import POINTS, STRENGTH, beats, trick_winner

# The share of positions in which it is carried away. This one gives it about a quarter of its games against `greedy`.
EAGER = 0.7
# In Chiamata it then bids with this much less strength than `greedy` needs.
RASHNESS = 2


def choose(view: Turn) -> str:
    if auction.is_open(view) and _is_carried_away(view):
        return auction.word_for(view, greedy.ENOUGH_TO_BID - RASHNESS)
    if view.legal[0] not in POINTS or not _is_carried_away(view):
        return greedy.choose(view)
    if not view.trick:
        # It leads its best plain card, forgetting that any trump takes it.
        plain = [card for card in view.legal if card[1] != view.trump[1]]
        return max(plain or view.legal, key=STRENGTH.__getitem__)
    # It wants the trick, even one that is worth nothing or is its partner's, and spends its best card on it.
    best = trick_winner(view.trick, view.trump)
    taking = [card for card in view.legal if beats(card, best.card, view.trump)]
    return max(taking, key=STRENGTH.__getitem__) if taking else greedy.choose(view)


def _is_carried_away(view: Turn) -> bool:
    """Chance, but drawn from the position, so that the same view always gets the same move."""
    position = " ".join([*sorted(view.cards), view.trump, *(play.card for play in (*view.seen, *view.trick))])
    return zlib.crc32(position.encode()) < EAGER * 2**32
