"""How long a player waits: for a move, a deal, the first cards, and a new host."""

import signal
import subprocess
import sys
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path

from briscola_node.rules import Rules
from scripts.benchmarks.baselines import arithmetic_ms, mental_poker_ms, round_trips_ms, timed_ms
from scripts.benchmarks.figures import Figure
from scripts.benchmarks.rig import BRISCOLA, REST_S, Client, Rig, deal_times


def moves_ms(rig: Rig, seats: list[Client], count: int) -> list[float]:
    return list(islice(iter(lambda: rig.move(seats), None), count))


def move() -> Iterator[Figure]:
    for seats, reach in ((2, "6x"), (4, "10x")):
        samples, rested, tight = [], [], []
        with Rig() as rig:
            clients = rig.table(seats, "--rounds", 50)
            moves_ms(rig, clients, 40)
            for _ in range(4):
                samples += moves_ms(rig, clients, 120)
                # Cores that have rested are slow to start again, for the baseline as for a move.
                rested += round_trips_ms(REST_S, 120)
                tight += round_trips_ms(0, 120)
        yield Figure(f"a move, {seats} seats", samples, "ms", rested, reach)
        yield Figure("  beside round trips with no rest between", samples, "ms", tight, reach)


def first_deal_ms(seats: int, command: Sequence[str] = BRISCOLA) -> float:
    with Rig(command) as rig:
        clients = rig.table(seats)
        rig.until(lambda: all(client.count("round_started") for client in clients))
        return deal_times(clients)[0]


def next_deal_ms(rig: Rig, seats: list[Client]) -> float:
    """Play out the round, and time the deal that follows."""
    rounds = max(seat.count("round_started") for seat in seats)
    moves_ms(rig, seats, len(Rules(len(seats)).deck))
    rig.until(lambda: all(seat.count("round_started") > rounds for seat in seats))
    return deal_times(seats)[-1]


def deal(mental_poker: Path | None = None) -> Iterator[Figure]:
    for seats, reach in ((2, "2x"), (4, "1.5x"), (6, "1.7x")):
        passes = 2 * seats - 1  # The last seat makes its two in one.
        goal = "0.5x" if seats == 2 else "0.8x"
        first, later, arithmetic, rival = [], [], [], []
        with Rig() as rig:
            clients = rig.table(seats, "--rounds", 50)
            rig.wait(clients[0], "round_started")
            # In turns, since the machine's speed drifts.
            for _ in range(15):
                first.append(first_deal_ms(seats))
                later.append(next_deal_ms(rig, clients))
                # Each seat also opens its three cards and the face-up one.
                arithmetic += arithmetic_ms(passes * len(Rules(seats).deck) + 4 * seats, repeats=3)
                rival += mental_poker_ms(mental_poker, seats) if mental_poker and seats < 6 else []
        for which, samples in (("first", first), ("later", later)):
            yield Figure(f"a {which} deal, {seats} seats", samples, "ms", arithmetic, reach)
            if rival:
                bare, whole = zip(*rival, strict=True)
                yield Figure("  beside mental-poker", samples, "ms", bare, goal if which == "first" else "")
                yield Figure("  beside mental-poker with its key set-up", samples, "ms", whole)


def launch_to_cards_ms(command: Sequence[str]) -> float:
    with Rig(command) as rig:
        client = rig.start("New", "play", flags=())
        rig.wait(client, "round_started")
        return 1000 * (client.times["round_started"][0] - client.started_at)


def start() -> Iterator[Figure]:
    samples, baseline = [], []
    for _ in range(11):
        baseline += timed_ms(lambda: subprocess.run([sys.executable, "-c", "import grpc"], check=True), 1)
        samples.append(launch_to_cards_ms(BRISCOLA))
    yield Figure("play, from launch to cards, in a new home", samples, "ms", baseline, "6x")


def watchers() -> Iterator[Figure]:
    with Rig() as rig:
        seats = rig.table(2, "--rounds", 50)
        alone = moves_ms(rig, seats, 440)[40:]
        audience = [
            sys.executable,
            str(Path(__file__).with_name("audience.py")),
            seats[0].last["table"]["invite"],
            seats[0].last["seated"]["match_id"],
            "50",
        ]
        with subprocess.Popen(audience, stdout=subprocess.PIPE) as watching:
            assert watching.stdout
            watching.stdout.readline()
            watched = moves_ms(rig, seats, 440)[40:]
            stayed = watching.poll() is None
            watching.kill()
    if not stayed:
        raise RuntimeError("A watcher was dropped.")
    yield Figure("a move with 50 watchers", watched, "ms", alone, "2x")


def failover() -> Iterator[Figure]:
    for how, fate, reach in (("kill", signal.SIGKILL, "500 ms"), ("freeze", signal.SIGSTOP, "4000 ms")):
        samples = []
        for _ in range(5):
            with Rig() as rig:
                host, *seats = rig.table(4, "--no-seat")
                moves_ms(rig, seats, 6)
                host.process.send_signal(fate)
                samples += timed_ms(partial(moves_ms, rig, seats, 4), 1)
        yield Figure(f"four cards played after a seatless host's {how}", samples, "ms", reach=reach)
