"""Who takes a trick."""

from collections.abc import Sequence
from typing import NamedTuple

from briscola_node.rules.cards import STRENGTH, Card


class Play(NamedTuple):
    seat: int
    card: Card


def beats(card: Card, best: Card, trump: Card) -> bool:
    """Whether a card takes a trick from the best card so far. Only the suit of `trump` matters."""
    if card[1] == best[1]:
        return STRENGTH[card] > STRENGTH[best]
    return card[1] == trump[1]


def trick_winner(trick: Sequence[Play], trump: Card) -> Play:
    """The play that takes the trick, or is taking it so far."""
    best = trick[0]
    for play in trick[1:]:
        if beats(play.card, best.card, trump):
            best = play
    return best
