"""A cache of a node's own arithmetic.

It needs each of its passes up to three times: ahead of its turn, in it, and in the audit. And it checks each card that
it plays, having opened that card when it was drawn.
"""

from collections.abc import Sequence
from functools import lru_cache

from briscola_node.deal.group import Group, Key, Point


class RecallingGroup(Group):
    """Reuses a result only for the very same points and keys, so the audit never takes another node's word."""

    def __init__(self, group: Group, seats: int) -> None:
        super().__init__(tuple(group.points))
        self._group, self.points = group, group.points
        # There is room for each seat's two passes, and for the first pass of the next round.
        self._lock_each = lru_cache(2 * seats + 1)(group.lock_each)
        self._opened: dict[tuple[Point, Key], Point] = {}  # What the latest cards were locked into, and by which key.

    def lock(self, point: Point, key: Key) -> Point:
        return self._opened.get((point, key)) or self._group.lock(point, key)

    def lock_each(self, points: Sequence[Point], keys: Sequence[Key]) -> list[Point]:
        return list(self._lock_each(tuple(points), tuple(keys)))

    def open(self, point: Point, key: Key) -> str | None:
        if card := self._group.open(point, key):
            self._opened[self.points[card], key] = point
            if len(self._opened) > len(self.points):
                del self._opened[next(iter(self._opened))]
        return card
