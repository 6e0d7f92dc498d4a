"""Run the table's simulator on many seeds: python -m scripts.simulate_table [--seeds N] [--first SEED]"""

import argparse
import sys
import traceback
from collections import Counter

from tests.node.table.simulation import simulate


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=20_000)
    parser.add_argument("--first", type=int, default=0)
    options = parser.parse_args()
    counts: Counter[str] = Counter()
    failed = []
    for seed in range(options.first, options.first + options.seeds):
        try:
            counts.update(simulate(seed))
        except Exception as error:
            failed.append(seed)
            told = traceback.format_exc() if options.seeds == 1 else repr(error)
            print(f"Seed {seed}: {told}", flush=True)
        if (done := seed + 1 - options.first) % 500 == 0 or done == options.seeds:
            happened = ", ".join(f"{number} {what}" for what, number in counts.most_common())
            print(f"{done} seeds, {len(failed)} failed: {happened}", flush=True)
    sys.exit(bool(failed))


if __name__ == "__main__":
    main()
