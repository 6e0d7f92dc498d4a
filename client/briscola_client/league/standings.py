"""From a league's results to its standings."""

from collections.abc import Sequence
from typing import NamedTuple

from briscola.v1.events_pb2 import Standing, Standings
from briscola_client.arena.ratings import ratings
from briscola_client.league.schedule import Pairing


class Result(NamedTuple):
    """One match. Its figures are by seat, as its pairing is."""

    pairing: Pairing
    winners: tuple[int, ...]
    at_fault: tuple[int, ...] = ()
    faults: tuple[int, ...] = (0, 0)  # How many moves were made for each seat, because its bot failed or was late.

    @classmethod
    def forfeit(cls, pairing: Pairing, missing: Sequence[int]) -> "Result":
        """A match that was never played, because the `missing` seats did not come."""
        return cls(pairing, tuple(seat for seat in (0, 1) if seat not in missing), tuple(missing))

    def share(self, seat: int) -> float:
        """1 for a win, and a half for a draw. If both seats are at fault, neither gets anything."""
        return float(seat in self.winners) if self.winners or self.at_fault else 0.5


def standings(names: Sequence[str], results: Sequence[Result], planned: int) -> Standings:
    """It may take a second, the first time, to load the library that fits the ratings."""
    duels = [(number, *r.pairing, r.share(0)) for number, r in enumerate(results) if r.share(0) + r.share(1)]
    lines = []
    for entrant, (rating, low, high) in enumerate(ratings(len(names), duels)):
        own = [(result, result.pairing.index(entrant)) for result in results if entrant in result.pairing]
        lines.append(
            Standing(
                name=names[entrant],
                games=len(own),
                score=round(sum(result.share(seat) for result, seat in own) / max(len(own), 1), 6),
                rating=round(rating, 1),
                rating_low=round(low, 1),
                rating_high=round(high, 1),
                forfeits=sum(seat in result.at_fault for result, seat in own),
                faults=sum(result.faults[seat] for result, seat in own),
            )
        )
    lines.sort(key=lambda line: (-line.score, -line.rating))
    return Standings(bots=lines, played=len(results), planned=planned, final=len(results) == planned)
