"""Whether the first of two bots is the better, in as few games as will tell.

This is Wald's sequential probability ratio test, between a score of one half and one that is higher by a margin. Its
sample is a deal's two games together. It assumes nothing about how their scores are spread: each hypothesis gets the
spread that fits the deals best (a "generalised" ratio).
"""

import math
from collections import Counter
from collections.abc import Mapping
from typing import Any

from briscola_client.arena.result import Result

ERROR_RATE = 0.05  # Of either kind.
BOUND = math.log((1 - ERROR_RATE) / ERROR_RATE)


class SequentialTest:
    """Takes games in any order, and weighs them in the order of their numbers, so that workers change nothing."""

    def __init__(self, margin: float) -> None:
        self._margin = margin
        self._waiting: dict[int, float] = {}
        self._deals: Counter[float] = Counter()
        self.evidence = [0.0]  # The log-likelihood ratio before any deal, and after each.

    @property
    def games(self) -> int:
        """Those that have been weighed."""
        return 2 * (len(self.evidence) - 1)

    @property
    def verdict(self) -> str | None:
        return verdict_on(self.evidence[-1])

    def count(self, result: Result) -> None:
        new, old = (result.seats[result.fixture.lineup.index(bot)].share for bot in (0, 1))
        self._waiting[result.fixture.number] = (1 + new - old) / 2  # If both forfeit, neither gains.
        while not self.verdict and self.games + 1 in self._waiting and self.games + 2 in self._waiting:
            self._deals[(self._waiting.pop(self.games + 1) + self._waiting.pop(self.games + 2)) / 2] += 1
            self.evidence.append(log_ratio(self._deals, self._margin))

    def summary(self) -> dict[str, Any]:
        return {
            "verdict": self.verdict or "undecided",
            "margin": self._margin,
            "error_rate": ERROR_RATE,
            "llr": round(self.evidence[-1], 3),
            "bound": round(BOUND, 3),
        }


def verdict_on(evidence: float) -> str | None:
    return "better" if evidence >= BOUND else "not_better" if evidence <= -BOUND else None


def log_ratio(deals: Mapping[float, int], margin: float) -> float:
    """From the number of deals with each score."""
    return _misfit(deals, 0.5) - _misfit(deals, 0.5 + margin)


def _misfit(deals: Mapping[float, int], mean: float) -> float:
    """The log-likelihood that is lost by holding scores between 0 and 1 to this mean.

    The best such spread divides each score's frequency by 1 + tilt * (score - mean). The loss is concave in the tilt,
    so bisection finds it.
    """
    gaps = [(score - mean, count) for score, count in deals.items() if count]
    low, high = -1 / (1 - mean), 1 / mean
    for _ in range(24):
        tilt = (low + high) / 2
        if sum(count * gap / (1 + tilt * gap) for gap, count in gaps) > 0:
            low = tilt
        else:
            high = tilt
    return sum(count * math.log1p(tilt * gap) for gap, count in gaps)
