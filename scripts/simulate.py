"""Run a match's code through seeded faults and cheats, and check every promise after each run.

python -m scripts.simulate                  50,000 seeds
python -m scripts.simulate --story 4711     one seed, told as it happened
python -m scripts.simulate --company        20,000 other seeds: signals, six seats, Chiamata, pauses, continued matches
"""

import argparse
import gc
import sys
import time
import traceback
from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from tests.simulation.company import draw_company
from tests.simulation.plan import Plan
from tests.simulation.seeds import draw_plan
from tests.simulation.sequel import check_with_sequel
from tests.simulation.world import staged


def tell(seed: int, real: bool, draw: Callable[[int], Plan] = draw_plan) -> bool:
    plan = draw(seed)
    with staged(replace(plan, real=True) if real else plan, telling=True) as world:
        try:
            check_with_sequel(world.run())
        except Exception:
            print(world.story, flush=True)
            traceback.print_exc()
            return False
    print(f"{world.story}\nEvery check holds.")
    return True


def sweep(seeds: range, real: bool, draw: Callable[[int], Plan]) -> bool:
    started, failed = time.process_time(), 0
    tally, endings = Counter[str](), Counter[str]()
    for done, seed in enumerate(seeds, 1):
        plan = replace(draw(seed), real=True) if real else draw(seed)
        with staged(plan) as world:
            try:
                tally["continued"] += check_with_sequel(world.run()) is not None
            except Exception as error:
                failed += 1
                print(f"seed {seed}: {type(error).__name__}: {error}", flush=True)
        tally.update({"with faults": world.faulted, "with cheats": bool(plan.plots), "on the real group": plan.real})
        tally["paused"] += any(node.replica.evidence.pauses.taken() for node in world.honest)
        tally["restarts"] += sum(len(node.lives) - 1 for node in world.nodes)
        endings.update(node.verdict.ending.reason for node in world.honest if node.verdict)
        if done % 50 == 0:
            gc.collect()
        if done % 250 == 0:
            print(
                f"{done} seeds, {failed} failed, {time.process_time() - started:.0f} s of CPU",
                file=sys.stderr,
                flush=True,
            )
    print(f"{len(seeds)} seeds in {time.process_time() - started:.0f} s of CPU: {failed} failed")
    print(", ".join(f"{count} {what}" for what, count in tally.items()))
    print("records of honest nodes:", ", ".join(f"{count} {reason}" for reason, count in endings.most_common()))
    return not failed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--seeds", type=int, help="how many to run")
    parser.add_argument("--company", action="store_true", help="draw the plans of the newer ways to play")
    parser.add_argument("--story", type=int, metavar="SEED", help="tell one seed")
    parser.add_argument("--real", action="store_true", help="use the real group and signatures for every seed")
    args = parser.parse_args()
    draw, usual = (draw_company, 20_000) if args.company else (draw_plan, 50_000)
    gc.disable()  # A run is one big cycle, so collecting in the middle of it only costs time.
    gc.freeze()  # Nor need a collection look through the imported modules.
    if args.story is not None:
        return not tell(args.story, args.real, draw)
    return not sweep(range(args.first, args.first + (args.seeds or usual)), args.real, draw)


if __name__ == "__main__":
    sys.exit(main())
