"""The time to analyse a round, beside the time that `expert` takes to play it: python scripts/bench_coach.py

`expert` plays every seat of seeded rounds, and the coach then judges every legal move of every seat. Both are timed in
processor time, round by round in one process, so other work on the machine changes their ratio little.
"""

import argparse
import random
import sys
from time import process_time

from briscola.v1.profile_pb2 import Replay
from briscola_client.bots import built_in
from briscola_client.coach.chances import fill_chances
from briscola_client.coach.review import review
from briscola_node.game.frames import Made, round_frames
from briscola_node.game.open_deal import OpenDeal
from briscola_node.rules import Rules

TARGET = 3
MODES = {
    "two seats": Rules(2),
    "three seats": Rules(3),
    "four seats": Rules(4),
    "couples": Rules(4, couples=True),
    "six seats, signals": Rules(6, couples=True, signals=True),
    "Chiamata": Rules(5, name="chiamata"),
}


def seconds_for(rules: Rules, seed: int) -> tuple[float, float]:
    """To play one round, and to analyse it."""
    expert, moves = built_in("expert"), []
    deal = OpenDeal(rules, random.Random(seed).sample(rules.deck, len(rules.deck)))
    began_s = process_time()
    while turn := deal.turn():
        moves.append(Made(deal.game, expert(turn)))
        deal.answer(moves[-1].move)
    played_s = process_time()
    replay = Replay(frames=round_frames(moves, deal.game, {}, None))
    for frame in replay.frames:
        fill_chances(frame)
    if review(replay, 0).hidden:
        sys.exit("Some moves were not judged, so the time means nothing.")
    return played_s - began_s, process_time() - played_s


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=20, help="rounds in each mode (20)")
    rounds = parser.parse_args().rounds
    print(f"{'mode':20}{'play, s':>9}{'analysis, s':>13}{'ratio':>7}")
    worst = 0.0
    for mode, rules in MODES.items():
        seconds_for(rules, seed=0)  # It loads this mode's nets.
        times = [seconds_for(rules, seed) for seed in range(1, rounds + 1)]
        play_s, analysis_s = (sum(column) / rounds for column in zip(*times, strict=True))
        worst = max(worst, analysis_s / play_s)
        print(f"{mode:20}{play_s:9.2f}{analysis_s:13.2f}{analysis_s / play_s:7.2f}", flush=True)
    print(f"The highest ratio is {worst:.2f}. The target is at most {TARGET}.")
    sys.exit(worst > TARGET)


if __name__ == "__main__":
    main()
