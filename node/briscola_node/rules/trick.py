"""Who takes a trick."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol, TypeVar

from briscola_node.rules.cards import STRENGTH, Card


class Play(NamedTuple):
    seat: int
    card: Card


class _HasCard(Protocol):
    @property
    def card(self) -> Card: ...


_Played = TypeVar("_Played", bound=_HasCard)  # A `Play`, or an entry of a view's trick.


def beats(card: Card, best: Card, trump: Card) -> bool:
    """Whether a card takes a trick from the best card so far. Only the suit of `trump` matters."""
    if card[1] == best[1]:
        return STRENGTH[card] > STRENGTH[best]
    return card[1] == trump[1]


def trick_winner(trick: Sequence[_Played], trump: Card) -> _Played:
    """The play that takes the trick, or is taking it so far."""
    best = trick[0]
    for play in trick[1:]:
        if beats(play.card, best.card, trump):
            best = play
    return best
