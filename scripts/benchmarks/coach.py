"""The time to analyse a round, beside the time that `expert` takes to play it.

`expert` plays every seat of seeded rounds, and the coach then judges every legal move of every seat. Both are timed in
processor time, round by round in one process, so other work on the machine changes their ratio little.
"""

import random
import subprocess
import tempfile
from collections.abc import Iterator
from time import process_time

from briscola.v1.profile_pb2 import Replay
from briscola_client.bots import built_in
from briscola_client.coach.chances import fill_chances
from briscola_client.coach.review import review
from briscola_node.game.frames import Made, round_frames
from briscola_node.game.open_deal import OpenDeal
from briscola_node.rules import Rules
from scripts.benchmarks.baselines import timed_ms
from scripts.benchmarks.figures import Figure
from scripts.benchmarks.rig import BRISCOLA, Rig

ROUNDS = 4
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
        raise RuntimeError("Some moves were not judged, so the time means nothing.")
    return played_s - began_s, process_time() - played_s


def coach() -> Iterator[Figure]:
    for mode, rules in MODES.items():
        seconds_for(rules, seed=0)  # It loads this mode's nets.
        play_s, analysis_s = zip(*(seconds_for(rules, seed) for seed in range(1, ROUNDS + 1)), strict=True)
        yield Figure(f"analysing a round, beside playing it: {mode}", analysis_s, "s", play_s, "3x")


def reviews() -> Iterator[Figure]:
    """The whole command, beside the same one without the coach."""
    for rounds in (1, 5):
        with Rig() as rig:
            client = rig.start("Ana", "play", "--rounds", rounds, "--against", "greedy", "--bot", "greedy")
            record = rig.wait(client, "match_ended")["record"]
            judged, bare = ([_replay_ms(record, *flags) for _ in range(3)] for flags in (["--analyse"], []))
        yield Figure(f"replay --analyse, {client.count('round_ended')} round(s), beside replay", judged, "ms", bare)


def _replay_ms(record: str, *flags: str) -> float:
    """In a new home, since a home keeps each analysis."""
    with tempfile.TemporaryDirectory() as home:
        command = [*BRISCOLA, "replay", record, "--all", "--home", home, *flags]
        return timed_ms(lambda: subprocess.run(command, check=True, capture_output=True), 1)[0]
