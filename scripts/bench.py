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

from scripts.benchmarks import evening, growth, latency, league, load, relay, versus, wifi  # noqa: E402
from scripts.benchmarks.figures import HEADING, Figure  # noqa: E402

MOST_STOLEN = 0.02


def stolen_s() -> float:
    """How long the average core has waited for its hypervisor. Only Linux tells."""
    return float(getattr(psutil.cpu_times(), "steal", 0)) / (os.cpu_count() or 1)


def ledger() -> Iterator[Figure]:
    from scripts.bench_ledger import measure

    for case, (few_s, many_s) in sorted(measure().items()):
        yield Figure(f"{case}, 10,000 records beside 100", [1000 * many_s], "ms", [1000 * few_s], "2x")


def main() -> None:
    measurements: dict[str, Callable[[], Iterator[Figure]]] = {
        "move": latency.move,
        "deal": lambda: latency.deal(args.mental_poker),
        "verify": growth.verify,
        "start": latency.start,
        "rules": growth.rules,
        "tables": load.tables,
        "watchers": latency.watchers,
        "length": growth.length,
        "memory": load.memory,
        "evening": evening.evening,
        "idle": load.idle,
        "failover": latency.failover,
        "wifi": wifi.wifi,
        "relay": relay.relay,
        "ledger": ledger,
        "league": league.league,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(measurements)} (all)")
    parser.add_argument("--mental-poker", type=Path, metavar="DIR", help="where `npm install mental-poker` was run")
    parser.add_argument(
        "--against",
        type=Path,
        metavar="PYTHON",
        help="measure move, deal, start and league beside the Briscola of this Python, such as the last release",
    )
    args = parser.parse_args()
    if args.against:
        # -I, so that it cannot import this checkout instead.
        other = str(args.against.absolute()), "-I", "-m", "briscola_client"
        measurements = {
            one.__name__: partial(one, other) for one in (versus.move, versus.deal, versus.start, versus.league)
        }
    if unknown := set(args.names) - set(measurements):
        parser.error(f"there is no measurement called {min(unknown)}")
    args.mental_poker = args.mental_poker and args.mental_poker.resolve()
    os.chdir(ROOT)
    print(HEADING)
    for name in args.names or measurements:
        stolen_before_s, began = stolen_s(), time.monotonic()
        for figure in measurements[name]():
            print(figure, flush=True)
        if (share := (stolen_s() - stolen_before_s) / (time.monotonic() - began)) > MOST_STOLEN:
            print(f"  (disturbed: other virtual machines took {share:.0%} of the cores' time)", flush=True)


if __name__ == "__main__":
    main()
