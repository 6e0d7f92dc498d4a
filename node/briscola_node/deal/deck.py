"""The public side of one round's deal: what each seat has committed to, passed on and published."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from briscola_node.deal.group import BadPoint, Group, Key, Point, compose


class Pass(NamedTuple):
    step: int
    points: tuple[Point, ...]


class Published(NamedTuple):
    step: int
    seat: int
    position: int
    key: Key


class Confided(NamedTuple):
    """A seat's keys to some of its positions, sealed so that only a few other seats can read them."""

    step: int
    seat: int
    positions: tuple[int, ...]
    readers: Mapping[int, bytes]  # Each one's box key, by seat, in the order of their boxes.
    sealed: bytes


class Deck(NamedTuple):
    seed_hashes: tuple[bytes, ...]
    # The plain cards, then each seat's shuffle, then each seat's relock.
    passes: tuple[Pass, ...]
    published: tuple[Published, ...]
    # For each position, its published keys composed into one.
    keys: Mapping[int, Key]
    confided: tuple[Confided, ...] = ()

    @classmethod
    def committed(cls, group: Group, cards: Iterable[str], seed_hashes: Iterable[bytes], step: int) -> Deck:
        return cls(tuple(seed_hashes), (Pass(step, tuple(group.points[card] for card in cards)),), (), {})

    @property
    def points(self) -> tuple[Point, ...]:
        return self.passes[-1].points

    def passed(self, step: int, points: tuple[Point, ...]) -> Deck:
        return self._replace(passes=(*self.passes, Pass(step, points)))

    def publish(self, published: Iterable[Published]) -> Deck:
        added, keys = tuple(published), dict(self.keys)
        for _, _, position, key in added:
            keys[position] = compose(keys[position], key) if position in keys else key
        return Deck(self.seed_hashes, self.passes, self.published + added, keys, self.confided)

    def confide(self, confided: Iterable[Confided]) -> Deck:
        return self._replace(confided=(*self.confided, *confided))

    def open(self, group: Group, position: int, *own: Key) -> str | None:
        """The card at a position, given whatever key is not published."""
        return group.open(self.points[position], compose(self.keys[position], *own))

    def open_for(self, group: Group, holder: int, position: int, key: Key) -> str | None:
        """The card that the holder's key gives at its position, whether or not the holder has since published one."""
        others = (one.key for one in self.published if one.position == position and one.seat != holder)
        return group.open(self.points[position], compose(key, *others))

    def holds(self, group: Group, position: int, key: Key, card: str) -> bool:
        """Whether the last key to a position shows this card."""
        try:
            return group.lock(group.points[card], compose(self.keys[position], key)) == self.points[position]
        except BadPoint:
            return False
