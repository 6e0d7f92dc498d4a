"""Which of a league's matches are still to be played, and which of them can start now."""

from collections.abc import Collection
from itertools import combinations

# Two entrants, by seat. An entrant is a number, counted from 0 in order of arrival.
Pairing = tuple[int, int]


class Schedule:
    """Every pair meets once before any pair meets again, and swaps seats each time.

    A match whose entrant is away is put off, for as long as there is any other to play.
    """

    def __init__(self, entrants: int, games: int) -> None:
        # Pairs whose sums leave the same remainder share no entrant, so they can all play side by side.
        pairs = sorted(combinations(range(entrants), 2), key=lambda pair: sum(pair) % entrants)
        self._to_play = [(b, a) if (game + a + b) % 2 else (a, b) for game in range(games) for a, b in pairs]
        self._busy: set[int] = set()
        self.planned = len(self._to_play)

    @property
    def over(self) -> bool:
        return not (self._to_play or self._busy)

    def start(self, present: Collection[int]) -> list[Pairing]:
        """The matches to start now. Each is in play until it is `finished` or `put_off`."""
        starting, later = [], []
        for pairing in self._to_play:
            if all(entrant in present and entrant not in self._busy for entrant in pairing):
                starting.append(pairing)
                self._busy.update(pairing)
            else:
                later.append(pairing)
        self._to_play = later
        return starting

    def finished(self, pairing: Pairing) -> None:
        self._busy.difference_update(pairing)

    def put_off(self, pairing: Pairing) -> None:
        self.finished(pairing)
        self._to_play.append(pairing)

    def give_up_on(self, present: Collection[int], lost: Collection[int]) -> list[Pairing]:
        """The matches that the `lost` entrants forfeit: none, while anything else is or could be in play."""
        waited_for = {entrant for pairing in self._to_play for entrant in pairing} - {*present, *lost}
        if self._busy or waited_for or any(a in present and b in present for a, b in self._to_play):
            return []
        missed, self._to_play = self._to_play, []
        return missed
