"""Time `briscola profile` and `briscola history` in a home of 100 records and in one of 10,000.

The records are real and signed, each against another opponent, and are verified once before the clock starts. They
end by a resignation before the deal: a record's length costs nothing once it is counted.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import closing
from pathlib import Path

from briscola_node.store.ledger import Ledger

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
from tests.node.store.matches import Game, make_home, signer

BRISCOLA = [sys.executable, "-m", "briscola_client"]


def fill(home: Path, records: int) -> Path:
    make_home(home)
    for number in range(records):
        Game(seed=number, names=["Ana", f"Player {number}"]).resign(number % 2).save(home)
    with closing(Ledger(home, signer("Ana").key)) as ledger:
        (tally,) = ledger.profile(0).by_mode
    if tally.wins + tally.losses != records:
        raise RuntimeError(f"the ledger counted {tally.wins + tally.losses} of {records} records")
    return home


def measure(few: int = 100, many: int = 10_000, repeats: int = 15) -> dict[str, tuple[float, float]]:
    """For each case, the median seconds of the whole command with few records, and with many."""
    times: dict[str, tuple[list[float], list[float]]] = defaultdict(lambda: ([], []))
    with tempfile.TemporaryDirectory() as folder:
        homes = fill(Path(folder, "few"), few), fill(Path(folder, "many"), many)
        # A new match changes the records folder's time, and the next command then lists the folder.
        for case, folder_time in ((" after a match", None), ("", (1, 1))):
            for _ in range(repeats):
                for command in ("profile", "history"):
                    for home, taken in zip(homes, times[command + case], strict=True):
                        os.utime(home / "records", folder_time)
                        started = time.perf_counter()
                        subprocess.run([*BRISCOLA, command, "--home", home], check=True, capture_output=True)
                        taken.append(time.perf_counter() - started)
    return {case: (statistics.median(small), statistics.median(large)) for case, (small, large) in times.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--records", type=int, default=10_000)
    parser.add_argument("--repeats", type=int, default=15)
    args = parser.parse_args()
    print(f"{'median, ms':<24}{100:>8}{args.records:>8}{'ratio':>8}")
    for case, (few_s, many_s) in sorted(measure(100, args.records, args.repeats).items()):
        print(f"{case:<24}{few_s * 1000:>8.0f}{many_s * 1000:>8.0f}{many_s / few_s:>8.2f}")


if __name__ == "__main__":
    main()
