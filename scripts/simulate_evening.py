"""Run real nodes through seeded evenings, with their tables, matches and ledgers, and check every promise.

python -m scripts.simulate_evening                  20,000 seeds
python -m scripts.simulate_evening --story 4711     one seed, told as it happened
"""

import argparse
import gc
import sys
import time
import traceback
from collections import Counter

from tests.joined.plan import draw_plan
from tests.joined.world import staged


def tell(seed: int) -> bool:
    with staged(draw_plan(seed), telling=True) as world:
        try:
            world.run()
        except Exception:
            print(*world.story, sep="\n", flush=True)
            traceback.print_exc()
            return False
    print(*world.story, "Every check holds.", sep="\n")
    return True


def sweep(seeds: range) -> bool:
    started, failed = time.process_time(), 0
    faults, endings, reach = Counter[str](), Counter[str](), Counter[str]()
    for done, seed in enumerate(seeds, 1):
        with staged(draw_plan(seed)) as world:
            try:
                world.run()
            except Exception as error:
                failed += 1
                print(f"seed {seed}: {type(error).__name__}: {error}", flush=True)
        faults.update(getattr(fault, "how", type(fault).__name__.lower()) for fault in world.faults.happened)
        endings.update(world.records.tally())
        reach.update(world.records.reach())
        if done % 20 == 0:
            gc.collect()
        if done % 250 == 0:
            spent_s = time.process_time() - started
            print(f"{done} seeds, {failed} failed, {spent_s:.0f} s of CPU", file=sys.stderr, flush=True)
    print(f"{len(seeds)} seeds in {time.process_time() - started:.0f} s of CPU: {failed} failed")
    for title, tally in (("faults", faults), ("records", endings), ("seeds that a check applied to", reach)):
        print(f"{title}:", ", ".join(f"{count} {what}" for what, count in tally.most_common()))
    return not failed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--seeds", type=int, default=20_000, help="how many to run")
    parser.add_argument("--story", type=int, metavar="SEED", help="tell one seed")
    args = parser.parse_args()
    gc.disable()  # A run is one big cycle, so collecting in the middle of it only costs time.
    gc.freeze()  # Nor need a collection look through the imported modules.
    return not (sweep(range(args.first, args.first + args.seeds)) if args.story is None else tell(args.story))


if __name__ == "__main__":
    sys.exit(main())
