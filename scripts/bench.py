"""Measure real processes beside a baseline from the same run. docs/performance.md explains each figure."""

import argparse
import os
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import psutil

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))

from scripts.benchmarks import (  # noqa: E402
    arena,
    coach,
    evening,
    growth,
    latency,
    league,
    ledger,
    load,
    page,
    relay,
    tournament,
    training,
    versus,
    wifi,
)
from scripts.benchmarks.figures import HEADING, Figure  # noqa: E402

MOST_STOLEN = 0.02


def stolen_s() -> float:
    """How long the average core has waited for its hypervisor. Only Linux tells."""
    return float(getattr(psutil.cpu_times(), "steal", 0)) / (os.cpu_count() or 1)


def measurements(mental_poker: Path | None, against: Path | None) -> dict[str, Callable[[], Iterator[Figure]]]:
    # -I, so that the other Python cannot import this checkout instead.
    other = (str(against), "-I", "-m", "briscola_client") if against else ()
    compared = {
        "files": partial(arena.files, other),
        "built-in": partial(arena.built_in, other),
        "training": partial(training.training, against),
    }
    if against:
        playing = versus.move, versus.deal, versus.start, versus.league
        return {**{one.__name__: partial(one, other) for one in playing}, **compared}
    return {
        "move": latency.move,
        "deal": partial(latency.deal, mental_poker),
        "verify": growth.verify,
        "start": latency.start,
        "tables": load.tables,
        "watchers": latency.watchers,
        "length": growth.length,
        "memory": load.memory,
        "evening": evening.evening,
        "idle": load.idle,
        "failover": latency.failover,
        "wifi": wifi.wifi,
        "relay": relay.relay,
        "ledger": ledger.ledger,
        "league": league.league,
        "tournament": tournament.tournament,
        "page": page.page,
        "coach": coach.coach,
        "review": coach.reviews,
        "classroom": arena.classroom,
        **compared,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(measurements(None, None))} (all)")
    parser.add_argument("--mental-poker", type=Path, metavar="DIR", help="where `npm install mental-poker` was run")
    parser.add_argument(
        "--against",
        type=Path,
        metavar="PYTHON",
        help="measure what can be compared beside the Briscola of this Python, such as the last release",
    )
    args = parser.parse_args()
    known = measurements(*(path and path.absolute() for path in (args.mental_poker, args.against)))
    if unknown := set(args.names) - set(known):
        parser.error(f"there is no measurement called {min(unknown)}")
    os.chdir(ROOT)
    print(HEADING)
    for name in args.names or known:
        stolen_before_s, began = stolen_s(), time.monotonic()
        for figure in known[name]():
            print(figure, flush=True)
        if (share := (stolen_s() - stolen_before_s) / (time.monotonic() - began)) > MOST_STOLEN:
            print(f"  (disturbed: other virtual machines took {share:.0%} of the cores' time)", flush=True)


if __name__ == "__main__":
    main()
