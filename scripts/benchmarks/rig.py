"""Real `briscola --json` processes, read by one thread, so that each event is timed as its client gets it."""

from __future__ import annotations

import json
import os
import selectors
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

BRISCOLA = (sys.executable, "-m", "briscola_client")
LOOPBACK = ("--listen", "127.0.0.1:0", "--no-discovery")
PATIENCE_S = 120
REST_S = 0.003


@dataclass
class Client:
    process: subprocess.Popen[bytes]
    home: Path
    started_at: float
    times: dict[str, list[float]] = field(default_factory=dict)  # When each event of each kind arrived.
    last: dict[str, Any] = field(default_factory=dict)
    turn: dict[str, Any] | None = None
    unread: bytes = b""

    def count(self, kind: str) -> int:
        return len(self.times.get(kind, ()))

    def send(self, move: str) -> float:
        assert self.process.stdin
        self.turn, line, now = None, json.dumps({"move": move}).encode() + b"\n", time.perf_counter()
        self.process.stdin.write(line)
        return now


class Rig:
    """Nodes in scratch homes, which end with it. `command` is the Briscola that they run."""

    def __init__(self, command: Sequence[str] = BRISCOLA) -> None:
        self.command = command
        self._folder = tempfile.TemporaryDirectory()
        self._selector = selectors.DefaultSelector()
        self._clients: list[Client] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        for client in self._clients:
            client.process.kill()
            client.process.communicate()
        self._selector.close()
        self._folder.cleanup()

    def start(self, name: str, *words: object, command: Sequence[str] = (), flags: Sequence[str] = LOOPBACK) -> Client:
        home, now = Path(self._folder.name, name), time.perf_counter()
        argv = [*(command or self.command), *map(str, words), "--json", "--name", name, "--home", str(home), *flags]
        process = subprocess.Popen(argv, bufsize=0, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert process.stdout
        self._clients.append(Client(process, home, now))
        self._selector.register(process.stdout, selectors.EVENT_READ, self._clients[-1])
        return self._clients[-1]

    def table(self, seats: int, *flags: object, both: Sequence[object] = ()) -> list[Client]:
        """The host first. `both` are flags for the joiners too."""
        host = self.start("Host", "host", "--seats", seats, *flags, *both)
        invite = self.wait(host, "table")["invite"]
        joiners = range(seats - ("--no-seat" not in flags))
        return [host, *(self.start(f"P{number}", "join", invite, *both) for number in joiners)]

    def wait(self, client: Client, kind: str, count: int = 1) -> Any:
        self.until(lambda: client.count(kind) >= count)
        return client.last[kind]

    def until(self, condition: Callable[[], object]) -> None:
        deadline = time.monotonic() + PATIENCE_S
        while not condition():
            if time.monotonic() > deadline:
                raise TimeoutError(f"The nodes stalled: {[list(client.last) for client in self._clients]}")
            self._read(0.1)

    def rest(self, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        while (left_s := deadline - time.monotonic()) > 0:
            self._read(left_s)

    def move(self, seats: Sequence[Client]) -> float | None:
        """Play the next card. Returns the milliseconds until the last other seat had it; None if the match ended."""
        while True:
            self.until(lambda: any(seat.turn or seat.count("match_ended") for seat in seats))
            mover = next((seat for seat in seats if seat.turn), None)
            if mover is None or mover.turn is None:
                return None
            word = mover.turn["legal"][0]
            if word != "switch":
                break
            mover.send(word)
        # Each move starts at a table at rest, as it does between people.
        self.rest(REST_S)
        played, sent_at = mover.count("played"), mover.send(word)
        self.until(lambda: all(seat.count("played") > played for seat in seats))
        return 1000 * (max(seat.times["played"][played] for seat in seats if seat is not mover) - sent_at)

    def _read(self, timeout_s: float) -> None:
        for key, _ in self._selector.select(timeout_s):
            client, data, now = key.data, os.read(key.fd, 1 << 16), time.perf_counter()
            if not data:
                self._selector.unregister(key.fileobj)
            *lines, client.unread = (client.unread + data).split(b"\n")
            for line in lines:
                ((kind, body),) = json.loads(line).items()
                if kind == "waiting" and body["what"] == "deal":
                    kind = "dealing"
                client.times.setdefault(kind, []).append(now)
                client.last[kind] = body
                if kind == "turn":
                    client.turn = body


def deal_times(seats: Sequence[Client]) -> list[float]:
    """For each deal, the milliseconds from the first node's commitment to cards in every hand."""
    began = map(min, zip(*(seat.times["dealing"] for seat in seats), strict=False))
    dealt = map(max, zip(*(seat.times["round_started"] for seat in seats), strict=False))
    return [1000 * (end - start) for start, end in zip(began, dealt, strict=False)]
