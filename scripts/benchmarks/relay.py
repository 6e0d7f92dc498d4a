"""A match through the real transit relay, with 50 ms between it and each node. Linux, as root."""

import os
import random
import statistics
import subprocess
import sys
from collections.abc import Iterator

from scripts.benchmarks.figures import Figure
from scripts.benchmarks.rig import BRISCOLA, Client, Rig, deal_times
from scripts.benchmarks.wifi import network

MOVES = 40
# The relay's TCP holds a small message until the one before is acknowledged. So people's moves, which fall anywhere
# between the heartbeats, are measured apart from bots', which come at once.
THINK_S = 0.2, 0.7
_HOST, _PORT = "10.78.0.1", 4001
# A TCP handshake is one hop to the relay and one back, which is as far as a message goes from node to node.
_HANDSHAKES = f"""
import socket, time
for _ in range(9):
    began = time.perf_counter()
    socket.create_connection(("{_HOST}", {_PORT})).close()
    print(1000 * (time.perf_counter() - began))
"""


def relay() -> Iterator[Figure]:
    if sys.platform != "linux" or os.geteuid():
        print("The relay is skipped: it needs Linux and root.")
        return
    for seats in (2, 4):
        with network(1 + seats, loss=0) as (middle, *homes), Rig() as rig:
            twist = [sys.executable, "-m", "twisted", "transitrelay", f"--port=tcp:{_PORT}"]
            with subprocess.Popen([*_inside(middle), *twist], stdout=subprocess.PIPE) as server:
                try:
                    assert server.stdout
                    next(line for line in server.stdout if b"starting on" in line)
                    yield from _measure(rig, homes)
                finally:
                    server.kill()


def _measure(rig: Rig, homes: list[str]) -> Iterator[Figure]:
    handshakes = subprocess.check_output([*_inside(homes[0]), sys.executable, "-c", _HANDSHAKES])
    path_ms = statistics.median(map(float, handshakes.split()))
    # The rig's nodes listen only on loopback, so they have no direct way to each other.
    hosting = "host", "--seats", len(homes), "--rounds", 50, "--internet", "--relay", f"{_HOST}:{_PORT}"
    host = rig.start("Host", *hosting, command=[*_inside(homes[0]), *BRISCOLA])
    invite = rig.wait(host, "table")["invite"]
    others = [rig.start(home, "join", invite, command=[*_inside(home), *BRISCOLA]) for home in homes[1:]]
    clients = [host, *others]
    for think_s, what, reach in ((THINK_S, "", "1.3x"), ((0, 0), ", at once", "")):
        moves = [_move(rig, clients, random.uniform(*think_s)) for _ in range(MOVES)]
        yield Figure(f"relayed, {len(homes)} seats: a move{what}", moves, "ms", [path_ms], reach)
    yield Figure("  a deal", deal_times(clients), "ms")


def _move(rig: Rig, clients: list[Client], think_s: float) -> float:
    rig.until(lambda: any(client.turn for client in clients))
    rig.rest(think_s)
    ms = rig.move(clients)
    assert ms is not None
    return ms


def _inside(namespace: str) -> list[str]:
    return ["ip", "netns", "exec", namespace]
