"""What a match costs to play, check and resume, and whether that grows with its length."""

import statistics
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from briscola_node.deal.group import Group, Key, Point
from briscola_node.match.record import read_record
from briscola_node.rules import CARDS
from scripts.benchmarks.baselines import arithmetic_ms, timed_ms
from scripts.benchmarks.figures import Figure
from scripts.benchmarks.latency import moves_ms
from scripts.benchmarks.rig import Rig


class Counting(Group):
    multiplications = 0

    def lock(self, point: Point, key: Key) -> Point:
        self.multiplications += 1
        return super().lock(point, key)


class Played(NamedTuple):
    moves_ms: list[float]
    resume_ms: float
    record: bytes


def verify() -> Iterator[Figure]:
    for seats in (2, 4):
        with Rig() as rig:
            client = rig.start("Ana", "play", "--seats", seats, "--bot", "greedy")
            record = Path(rig.wait(client, "match_ended")["record"]).read_bytes()
        counting, samples, baseline = Counting(CARDS), [], []
        transcript = read_record(record, counting).evidence.transcript
        for _ in range(41):
            samples += _verify_ms(record, 1)
            baseline += arithmetic_ms(counting.multiplications, len(transcript) + len(transcript.endorsements) + 1, 1)
        yield Figure(f"verify, one round, {seats} seats", samples, "ms", baseline, "1.3x")


def length() -> Iterator[Figure]:
    short, long = _play(3), _play(30)
    growth = f"{len(long.record) / len(short.record):.1f}x, as the record"
    yield Figure("a move in 30 rounds, beside 3", long.moves_ms, "ms", short.moves_ms, "1.2x")
    yield Figure("resume after 30 rounds, beside 3", [long.resume_ms], "ms", [short.resume_ms], growth)
    # In turns, since a shared machine's speed drifts.
    turns = [(sum(_verify_ms(long.record, 1)), statistics.mean(_verify_ms(short.record, 9))) for _ in range(9)]
    yield Figure("verify of 30 rounds, beside 3", [t[0] for t in turns], "ms", [t[1] for t in turns], growth)


def _verify_ms(record: bytes, repeats: int) -> list[float]:
    return timed_ms(lambda: read_record(record), repeats)


def _play(rounds: int) -> Played:
    """So many rounds; then one seat is killed, resumes and resigns."""
    with Rig() as rig:
        host, guest = rig.table(2, "--rounds", 50)
        moves = moves_ms(rig, [host, guest], 40 * rounds)
        rig.wait(guest, "round_started", rounds + 1)
        guest.process.kill()
        guest.process.wait()
        guest = rig.start(guest.home.name, "resume")
        rig.wait(guest, "round_ended", rounds)
        resume_ms = 1000 * (guest.times["round_ended"][-1] - guest.started_at)
        host.send("resign")
        return Played(moves, resume_ms, Path(rig.wait(host, "match_ended")["record"]).read_bytes())
