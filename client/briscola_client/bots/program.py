"""A bot that speaks JSON lines from a process, and all the ways in which it can let a table down."""

from __future__ import annotations

import json
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from briscola.v1.events_pb2 import Event, Turn
from briscola_client.bots.bot import Answer, Bot, BuiltInBot
from briscola_client.bots.greedy import cheap_move
from briscola_client.bots.process import Process
from briscola_client.bots.spec import built_in_name, command_for, is_python
from briscola_client.jsonform import as_line
from briscola_node.refusal import Refusal

PATIENCE_S = 30.0  # For a move when there is no clock, and for a Python file to load.
STRIKES = 3
GRACE_S = 1.0
MOST_SAID = 3


def open_bot(spec: str, folder: Path = Path(), *, seeded: bool = False) -> Bot:
    """Start any bot. With `seeded`, a match's id fixes what the `random` module gives it."""
    return BuiltInBot(spec, seeded) if built_in_name(spec) else ProgramBot(spec, folder, seeded)


class ProgramBot(Bot):
    """A bot that fails is restarted and told the match so far, until it has had its strikes in that match."""

    def __init__(self, spec: str, folder: Path, seeded: bool) -> None:
        self.follows_play = not is_python(spec, folder)
        self._spec, self._folder = spec, folder
        self._flags = ["--seeded"] if seeded and not self.follows_play else []
        self._lock = threading.Lock()
        self._process: Process | None = None
        self._history: list[bytes] = []
        self._failures: list[Refusal] = []
        self._has_answered = self._between_matches = self._may_leave = self._loading = self._closed = False
        with suppress(Refusal):
            self._start()

    def tell(self, *events: Event) -> None:
        lines = []
        for event in events:
            if self._between_matches:
                self._history, self._failures, self._between_matches = [], [], False
            if self.follows_play or event.HasField("seated"):
                lines.append(_line(event))
                self._history.append(lines[-1])
            if event.HasField("match_ended"):
                self._between_matches = self._may_leave = True
        if self._process:
            self._process.send(lines)

    def wait_until_ready(self) -> None:
        with suppress(Refusal, TimeoutError, EOFError):
            if not self._benched:
                process = self._start()
                if self._loading:
                    self._loading = False
                    process.receive(PATIENCE_S)

    def ask(self, view: Turn) -> Answer:
        if self._benched:
            return Answer(cheap_move(view), self._failures[-1])
        answer, started = Answer(), time.monotonic()
        try:
            reply = self._reply(view, answer)
        except Refusal as failure:
            # Its next line might be a late answer, or more of the same: only a new process can be trusted.
            self._stop(answer)
            self._failures.append(failure)
            answer.fault = failure
        else:
            self._has_answered, self._may_leave = True, False
            _judge(reply, view, answer)
        answer.move = answer.move or cheap_move(view)
        answer.thought_s = time.monotonic() - started
        return answer

    def close(self) -> None:
        with self._lock:
            self._closed, process = True, self._process
        if process:
            process.end(GRACE_S if self._between_matches else 0)

    @property
    def _benched(self) -> bool:
        return len(self._failures) >= (STRIKES if self._has_answered else 1)

    def _start(self) -> Process:
        with self._lock:
            if self._process is None:
                if self._closed:
                    raise Refusal("It was stopped.")
                try:
                    command = command_for(self._spec, self._folder)
                    self._process = Process([*command.words, *self._flags], command.folder)
                except OSError as error:
                    raise Refusal("It could not be started: {cause}.", cause=error.strerror) from None
                self._process.send(self._history)
                self._loading, self._may_leave = not self.follows_play, False
            return self._process

    def _stop(self, answer: Answer, grace_s: float = 0) -> int | None:
        if (process := self._process) is None:
            return None
        status = process.end(grace_s)
        answer.remarks += process.remarks()
        self._process = None
        return status

    def _reply(self, view: Turn, answer: Answer) -> dict[str, Any]:
        limit_s = view.time_left_ms / 1000 if view.HasField("time_left_ms") else PATIENCE_S
        deadline = time.monotonic() + limit_s
        while True:
            process = self._start()
            try:
                reply = _converse(process, view, deadline, answer)
            except TimeoutError:
                seconds = f"{limit_s:.1f}"
                if not self.follows_play:
                    raise Refusal("It gave no answer in {seconds} s.", seconds=seconds) from None
                raise Refusal(
                    "It gave no answer in {seconds} s. Does it end each line, and flush its output?", seconds=seconds
                ) from None
            except EOFError:
                status = self._stop(answer, min(GRACE_S, max(deadline - time.monotonic(), 0)))
                # A program written for one match is free to exit after it.
                if not (self._may_leave and status == 0):
                    raise _departure(status, answer.remarks) from None
            else:
                self._loading = False
                answer.remarks += process.remarks()
                return reply


def _converse(process: Process, view: Turn, deadline: float, answer: Answer) -> dict[str, Any]:
    """Send the turn, and read up to the line that answers it."""
    # A move that is already waiting was meant for an earlier turn.
    with suppress(TimeoutError):
        while time.monotonic() < deadline:
            if _resigns(line := _parse(process.receive(0), answer)):
                return line
    process.send([_line(Event(turn=view))])
    while (wait_s := deadline - time.monotonic()) > 0:
        line = _parse(process.receive(wait_s), answer)
        is_current = line.get("turn") in (None, view.id, str(view.id))
        if _resigns(line) or (is_current and ("move" in line or "error" in line)):
            return line
    raise TimeoutError


def _line(event: Event) -> bytes:
    return as_line(event).encode() + b"\n"


def _parse(raw: bytes, answer: Answer) -> dict[str, Any]:
    text = raw.decode("utf-8-sig", errors="replace").strip()
    if not text:
        return {}
    with suppress(ValueError, RecursionError):
        line = json.loads(text)
        if isinstance(line, dict) and line.keys() & {"move", "say", "error", "ready"}:
            if isinstance(line.get("say"), str) and len(answer.said) < MOST_SAID:
                answer.said.append(line["say"])
            return line
    raise Refusal(
        "It wrote {line} where a line such as {example} was due. Other output belongs on standard error.",
        line=ascii(text[:60]),
        example='{"move": "Ac"}',
    )


def _resigns(line: dict[str, Any]) -> bool:
    return str(line.get("move")).strip().lower() == "resign"


def _judge(reply: dict[str, Any], view: Turn, answer: Answer) -> None:
    if "move" not in reply:
        answer.fault = Refusal("It raised {error}.", error=str(reply["error"])[:300])
        return
    allowed = [*view.legal, "resign", *["offer_draw"] * view.can_offer_draw]
    word = str(reply["move"]).strip()
    answer.move = next((move for move in allowed if move.lower() == word.lower()), "")
    if not answer.move:
        answer.fault = Refusal(
            "It answered {move}, but the legal moves were {legal}.", move=ascii(word[:40]), legal=" ".join(view.legal)
        )


def _departure(status: int | None, remarks: list[str]) -> Refusal:
    if status is None:
        return Refusal("It closed its standard output.")
    if status < 0:
        return Refusal("It was killed by signal {signal}.", signal=-status)
    if remarks:
        # Node.js, for one, ends a crash with a stack and its version rather than with the error.
        cause = next((line for line in reversed(remarks) if "Error" in line), remarks[-1])
        return Refusal("It exited with status {status}, after writing: {words}", status=status, words=cause.strip())
    return Refusal("It exited with status {status}.", status=status)
