"""This checkout beside another installed Briscola. The two take turns, since the machine's speed drifts."""

from collections.abc import Iterator, Sequence

from scripts.benchmarks.figures import Figure
from scripts.benchmarks.latency import first_deal_ms, launch_to_cards_ms, moves_ms, next_deal_ms
from scripts.benchmarks.league import match_ms
from scripts.benchmarks.rig import BRISCOLA, Rig

REACH = "1.1x"


def move(other: Sequence[str]) -> Iterator[Figure]:
    for seats in (2, 4):
        ours, theirs = list[float](), list[float]()
        with Rig(BRISCOLA) as our_rig, Rig(other) as their_rig:
            tables = [
                (rig, rig.table(seats, "--rounds", 50), into) for rig, into in ((our_rig, ours), (their_rig, theirs))
            ]
            for rig, clients, _ in tables:
                moves_ms(rig, clients, 40)
            for _ in range(12):
                for rig, clients, samples in tables:
                    samples += moves_ms(rig, clients, 40)
        yield Figure(f"a move, {seats} seats, beside the other", ours, "ms", theirs, "0.8x")


def deal(other: Sequence[str]) -> Iterator[Figure]:
    for seats in (2, 4):
        first: tuple[list[float], list[float]] = [], []
        later: tuple[list[float], list[float]] = [], []
        with Rig(BRISCOLA) as our_rig, Rig(other) as their_rig:
            tables = [(rig, rig.table(seats, "--rounds", 50)) for rig in (our_rig, their_rig)]
            for rig, clients in tables:
                rig.wait(clients[0], "round_started")
            for _ in range(15):
                for side, (rig, clients) in enumerate(tables):
                    first[side].append(first_deal_ms(seats, rig.command))
                    later[side].append(next_deal_ms(rig, clients))
        for which, (ours, theirs) in (("first", first), ("later", later)):
            yield Figure(f"a {which} deal, {seats} seats, beside the other", ours, "ms", theirs, REACH)


def start(other: Sequence[str]) -> Iterator[Figure]:
    ours, theirs = zip(*((launch_to_cards_ms(BRISCOLA), launch_to_cards_ms(other)) for _ in range(21)), strict=True)
    yield Figure("play, from launch to cards, beside the other", ours, "ms", theirs, REACH)


def league(other: Sequence[str]) -> Iterator[Figure]:
    ours, theirs = zip(*((match_ms(4, 6, BRISCOLA), match_ms(4, 6, other)) for _ in range(3)), strict=True)
    yield Figure("a match in a league of 4 nodes, beside the other", ours, "ms", theirs, REACH)
