"""What bots tell their partners. This needs no numpy, so a node can ask on its own loop."""

from collections.abc import Sequence

from briscola_node.rules import POINTS, Card

# From any bot with one move: one for each card.
MOST_SIGNALS = 3
_HIGH_TRUMPS = {"A": "ace", "3": "three", "K": "king", "Q": "queen", "J": "jack"}
# The signals that say what a hand holds, the weightiest first.
HOLDINGS = (*_HIGH_TRUMPS.values(), "trump", "load")


def holding(card: Card, trump: Card) -> str | None:
    """The signal for a card, if it has one."""
    if card[1] == trump[1]:
        return _HIGH_TRUMPS.get(card[0], "trump")
    return "load" if POINTS[card] >= 10 else None


def true_signals(cards: Sequence[Card], trump: Card) -> list[str]:
    """All that signals can say of a hand."""
    held = {holding(card, trump) for card in cards}
    return [word for word in HOLDINGS if word in held] or ["nothing"]
