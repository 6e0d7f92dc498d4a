"""What a measurement gives, and how it is printed."""

import statistics
from collections.abc import Sequence
from typing import NamedTuple


class Figure(NamedTuple):
    what: str
    samples: Sequence[float]
    unit: str
    baseline: Sequence[float] = ()
    reach: str = ""

    def __str__(self) -> str:
        median = statistics.median(self.samples)
        p99 = f"{sorted(self.samples)[int(0.99 * len(self.samples))]:.2f}" if len(self.samples) >= 20 else ""
        base = statistics.median(self.baseline) if self.baseline else 0
        versus = (f"{base:.2f}", f"{median / base:.2f}x") if base else ("", "")
        return row(self.what, self.unit, f"{median:.2f}", p99, *versus, self.reach)


def row(what: str, unit: str, median: str, p99: str, baseline: str, ratio: str, reach: str) -> str:
    return f"{what:<60}{unit:<5}{median:>12}{p99:>9}{baseline:>12}{ratio:>9}  {reach}".rstrip()


HEADING = row("what", "unit", "median", "p99", "baseline", "ratio", "reach")
