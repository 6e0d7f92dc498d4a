"""Time `briscola profile` and `briscola history` in a home of 100 records and in one of 10,000.

The records are real and signed, each against another opponent, and are verified once before the clock starts. They
end by a resignation before the deal: a record's length costs nothing once it is counted.
"""

import os
import subprocess
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from briscola_node.store.ledger import Ledger
from scripts.benchmarks.figures import Figure
from scripts.benchmarks.rig import BRISCOLA
from tests.node.store.matches import Game, make_home, signer

FEW, MANY, REPEATS = 100, 10_000, 7


def fill(home: Path, records: int) -> Path:
    make_home(home)
    for number in range(records):
        Game(seed=number, names=["Ana", f"Player {number}"]).resign(number % 2).save(home)
    with closing(Ledger(home, signer("Ana").key)) as ledger:
        (tally,) = ledger.profile(0).by_mode
    if tally.wins + tally.losses != records:
        raise RuntimeError(f"the ledger counted {tally.wins + tally.losses} of {records} records")
    return home


def ledger() -> Iterator[Figure]:
    times: dict[str, tuple[list[float], list[float]]] = defaultdict(lambda: ([], []))
    with tempfile.TemporaryDirectory() as folder:
        homes = fill(Path(folder, "few"), FEW), fill(Path(folder, "many"), MANY)
        # A new match changes the records folder's time, and the next command then lists the folder.
        for case, folder_time in ((" after a match", None), ("", (1, 1))):
            for _ in range(REPEATS):
                for command in ("profile", "history"):
                    for home, taken in zip(homes, times[command + case], strict=True):
                        os.utime(home / "records", folder_time)
                        started = time.perf_counter()
                        subprocess.run([*BRISCOLA, command, "--home", home], check=True, capture_output=True)
                        taken.append(1000 * (time.perf_counter() - started))
    for case, (few_ms, many_ms) in sorted(times.items()):
        yield Figure(f"{case}, {MANY:,} records beside {FEW}", many_ms, "ms", few_ms, "2x")
