"""A pass over the deck on two cores. libsodium runs without Python's lock, and the table waits for nothing else."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from briscola_node.deal.group import Group, Key, Point
from briscola_node.rules import CARDS


class TwoCoreGroup(Group):
    def __init__(self) -> None:
        super().__init__(CARDS)
        self._second = ThreadPoolExecutor(1, "briscola-locks")
        # Starts the thread and hashes the cards while the table fills.
        self._second.submit(lambda: self.points)

    def lock_each(self, points: Sequence[Point], keys: Sequence[Key]) -> list[Point]:
        locked: dict[int, Point] = {}
        places = iter(range(len(points)))

        def share() -> None:
            # Both threads draw from one iterator, so a busy second core delays nothing.
            for place in places:
                locked[place] = self.lock(points[place], keys[place])

        self._second.submit(share)
        share()
        # The other thread may have lost its core in the middle of a card. Doing that again is quicker than waiting.
        return [locked.get(place) or self.lock(point, keys[place]) for place, point in enumerate(points)]

    def close(self) -> None:
        self._second.shutdown()
