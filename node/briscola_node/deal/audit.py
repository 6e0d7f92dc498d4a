"""With a seat's seed in hand, redo all that it did to the deck.

Each seat is audited against the deck that it was given, so one seat's fault neither hides nor frames another's.
"""

from typing import Literal, NamedTuple

from briscola_node.deal.boxes import seal_keys
from briscola_node.deal.deck import Deck
from briscola_node.deal.group import BadPoint, Group
from briscola_node.deal.locks import Locks, seed_hash


class Stray(NamedTuple):
    """A step at which a seat signed something other than what its seed gives."""

    seat: int
    step: int
    what: Literal["seed", "shuffle", "relock", "key", "confided"]


def audit(group: Group, deck: Deck, seat: int, seed: bytes, bound: bytes, *, one_pass: bool = False) -> Stray | None:
    """The first place where the seat departed from its seed. With `one_pass`, its shuffle was its relock too."""
    if seed_hash(bound, seed) != deck.seed_hashes[seat]:
        return Stray(seat, deck.passes[0].step, "seed")
    locks = Locks.derive(seed, bound, len(deck.points))
    shuffle = locks.shuffle_last if one_pass else locks.shuffle
    for index in range(1 + seat, len(deck.passes), len(deck.seed_hashes)):
        shuffling = index == 1 + seat
        try:
            due = (shuffle if shuffling else locks.relock)(group, deck.passes[index - 1].points)
        except BadPoint:
            due = ()  # The seat was handed a broken deck. It should have disputed, and not passed anything on.
        if due != deck.passes[index].points:
            return Stray(seat, deck.passes[index].step, "shuffle" if shuffling else "relock")
    for published in deck.published:
        if published.seat == seat and published.key != locks.position_keys[published.position]:
            return Stray(seat, published.step, "key")
    for step, author, positions, readers, sealed in deck.confided:
        if author == seat and sealed != seal_keys(seed, bound, locks, positions, readers.values()):
            return Stray(seat, step, "confided")
    return None
