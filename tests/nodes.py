"""Real `briscola --json` processes on loopback, for tests and benchmarks."""

import json
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

BRISCOLA = [sys.executable, "-m", "briscola_client"]
LOOPBACK = ["--listen", "127.0.0.1:0", "--no-discovery"]
PATIENCE_S = 60


def run(*words, command=BRISCOLA, **options):
    """A command that ends by itself."""
    options.setdefault("input", "")
    return subprocess.run(
        [*command, *map(str, words)], capture_output=True, encoding="utf-8", timeout=PATIENCE_S, **options
    )


def first_legal(node, turn):
    return turn["legal"][0]


def until_played(cards):
    """Play until that many cards are down, then leave the turn open."""
    return lambda node, turn: None if len(node.seen("played")) >= cards else turn["legal"][0]


class Node:
    """One process. `policy(node, turn)` gives its move, or None to leave the turn open."""

    def __init__(self, home, *words, policy=first_legal, command=None, flags=LOOPBACK, on_event=None):
        self.home, self.name, self.policy, self.on_event = Path(home), Path(home).name, policy, on_event
        self.events, self.open_turn = [], None
        self._changed = threading.Condition()
        self._stderr = tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace")  # noqa: SIM115
        self._done = False
        argv = [*(command or BRISCOLA), *map(str, words), "--json", "--home", str(home), *flags]
        argv += [] if "--name" in words else ["--name", self.name]
        self.process = subprocess.Popen(
            argv, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=self._stderr, encoding="utf-8"
        )
        threading.Thread(target=self._read, daemon=True).start()

    def _read(self):
        with self.process.stdout:
            for line in self.process.stdout:
                if not line.endswith("\n"):
                    break  # Killed in the middle of it.
                event = json.loads(line)
                with self._changed:
                    self.events.append(event)
                    if self.on_event:
                        self.on_event(self, event)
                    if "turn" in event:
                        self._answer(event["turn"])
                    self._changed.notify_all()
        with self._changed:
            self._done = True
            self._changed.notify_all()

    def _answer(self, turn):
        move = self.policy(self, turn)
        self.open_turn = None if move else turn
        if move:
            self.send(move=move, turn=turn["id"])

    def send(self, line=None, **fields):
        try:
            self.process.stdin.write((json.dumps(fields) if line is None else line) + "\n")
            self.process.stdin.flush()
        except (OSError, ValueError):
            pass  # It has exited, which whoever waits for it will report.

    def play_on(self):
        with self._changed:
            self.policy = first_legal
            if self.open_turn:
                self._answer(self.open_turn)

    def seen(self, kind):
        return [event[kind] for event in list(self.events) if kind in event]

    def until(self, condition, what="the condition"):
        with self._changed:
            self._changed.wait_for(lambda: condition() or self._done, PATIENCE_S)
            found = condition()
        assert found, f"{self.name} never saw {what}. Last: {self.events[-3:]}. Errors: {self.errors()}"
        return found

    def wait(self, kind, count=1):
        return self.until(lambda: self.seen(kind)[count - 1 : count], kind)[0]

    @property
    def invite(self):
        return self.wait("table")["invite"]

    @property
    def seat(self):
        return self.wait("seated")["seat"]

    def errors(self):
        self._stderr.seek(0)
        return self._stderr.read()

    def exit(self):
        """Its exit status, once it has gone without a traceback."""
        status = self.process.wait(PATIENCE_S)
        self.until(lambda: self._done)
        assert "Traceback" not in self.errors(), self.errors()
        return status

    def finish(self):
        ending = self.wait("match_ended")
        assert self.exit() == 0, self.errors()
        return ending

    def kill(self):
        self.process.kill()
        self.process.wait()


class Nodes:
    """Starts nodes with homes in one folder. As a context manager it ends them all."""

    def __init__(self, folder):
        self.folder, self.started = Path(folder), []

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        for node in self.started:
            node.kill()

    def start(self, name, *words, **options):
        self.started.append(Node(self.folder / name, *words, **options))
        return self.started[-1]

    def table(self, seats, *flags, **options):
        """A host, then enough others to fill its table."""
        host = self.start("Host", "host", "--seats", seats, *flags, **options)
        names = ["Ana", "Niccolò", "Iñaki", "Zoe"][: seats - ("--no-seat" not in flags)]
        return [host, *(self.start(name, "join", host.invite, **options) for name in names)]


def mover(nodes):
    """The node whose turn has been left open."""
    first = nodes[0]
    while True:
        for node in nodes:
            with node._changed:
                if node._changed.wait_for(lambda node=node: node.open_turn, 0.01):
                    return node
        assert not first._done, first.errors()


def finish_together(*nodes):
    """Check that the nodes play one match to its last card, and agree on it. Gives their endings."""
    endings = [node.finish() for node in nodes]
    assert {(ending["reason"], *ending["winners"]) for ending in endings} == {("played", *endings[0]["winners"])}
    assert len(nodes[0].seen("played")) >= 36
    assert all(node.seen("played") == nodes[0].seen("played") for node in nodes)
    return endings
