"""A bot that speaks JSON lines from a process, and all the ways in which it can let a table down."""

from __future__ import annotations

import json
import os
import threading
from binascii import hexlify
from codecs import BOM_UTF8
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Protocol

from briscola.v1.events_pb2 import Event, Turn
from briscola_client.bots.bot import Answer, Bot, BuiltInBot
from briscola_client.bots.clock import awake_s
from briscola_client.bots.greedy import cheap_move
from briscola_client.bots.process import Process
from briscola_client.bots.signals import MOST_SIGNALS
from briscola_client.bots.spec import built_in_name, command_for, is_python
from briscola_client.streams.jsonform import as_line
from briscola_node.refusal import Code, Refusal
from briscola_node.rules import parse_signal

PATIENCE_S = 30.0  # For a move when there is no clock.
# Time to start. A program gets less: it need not say when it is ready, so one that hangs seems to be starting.
PYTHON_START_S, PROGRAM_START_S = 30.0, 10.0
STRIKES = 3
GRACE_S = 1.0
MOST_SAID = 3
LAG_S = 0.05  # How far a program's standard error is expected to be behind its answers.
_KEYS = frozenset(("move", "say", "signal", "error", "ready"))  # A bot's line has at least one of them.


class Fault(Refusal):
    """What a bot did wrong."""

    code = Code.BAD_BOT


class Stall(Fault):
    """The bot's time ran out."""


class Launcher(Protocol):
    """How one bot's processes come to be."""

    @property
    def is_python(self) -> bool: ...

    def launch(self, flags: Sequence[str], variables: Mapping[str, str]) -> Process:
        """Start one, with these added to its command and to its environment."""


class _InPlace:
    """Starts a bot where its files are, with the user's own rights."""

    def __init__(self, spec: str, folder: Path) -> None:
        self._spec, self._folder = spec, folder
        self.is_python = is_python(spec, folder)

    def launch(self, flags: Sequence[str], variables: Mapping[str, str]) -> Process:
        command = command_for(self._spec, self._folder)
        return Process([*command.words, *flags], command.folder, {**os.environ, **variables})


def open_bot(
    spec: str, folder: Path = Path(), *, seeded: bool = False, start_s: float | None = None, clock_waits: bool = False
) -> Bot:
    """Start any bot.

    With `seeded`, a match's id fixes a Python bot's luck. `clock_waits` says that the turn clock can
    stand still while the bot starts, which a real table's cannot.
    """
    if built_in_name(spec):
        return BuiltInBot(spec, seeded)
    return ProgramBot(_InPlace(spec, folder), seeded=seeded, start_s=start_s, clock_waits=clock_waits)


class ProgramBot(Bot):
    """A bot in a process of its own.

    A process is *starting* until it writes `{"ready": true}` or its first answer. One that then fails is replaced, and
    the new one is told the match so far. After too many failures the bot is *benched* for the rest of the match: it
    gets cheap moves, or resigns if it has never got past starting.
    """

    def __init__(self, launcher: Launcher, *, seeded: bool, start_s: float | None, clock_waits: bool) -> None:
        self._launcher, self._clock_waits = launcher, clock_waits
        self._is_python = launcher.is_python
        # Python otherwise orders a set of strings differently in each process.
        self._variables = {"PYTHONHASHSEED": "0"} if seeded else {}
        self.follows_play = not self._is_python
        self._flags = ["--hex", *["--seeded"] * seeded] if self._is_python else []
        self._start_s = (PYTHON_START_S if self._is_python else PROGRAM_START_S) if start_s is None else start_s
        self._lock = threading.Lock()
        self._closed = False
        # Over the bot's whole life.
        self._has_run = self._has_answered = self._has_erred = False
        self._false_starts = 0
        # In the present match.
        self._history: list[bytes] = []
        self._failures: list[Refusal] = []
        self._between_matches = False
        # Of the present process.
        self._process: Process | None = None
        self._starting = True
        self._start_deadline: float | None = None  # Set when somebody first waits for it.
        self._owes_answer = False  # It has been sent a turn, and has not answered it.
        self._may_leave = False  # A program written for one match is free to exit after it.
        with suppress(Refusal):
            self._start()

    def tell(self, *events: Event) -> None:
        lines = []
        for event in events:
            if self._between_matches:
                self._history, self._between_matches = [], False
                if self._has_run or self._false_starts < STRIKES:
                    self._failures = []
            if self.follows_play or event.HasField("seated"):
                lines.append(self._line(event))
                self._history.append(lines[-1])
            if event.HasField("match_ended"):
                self._between_matches = self._may_leave = True
        if self._process:
            self._process.send(lines)

    def wait_until_ready(self) -> None:
        # Only a Python file is sure to say that it is ready. Any trouble here comes up again in `ask`.
        if self._is_python and (self._starting or not self._process) and not self._benched:
            with suppress(Refusal, TimeoutError, EOFError):
                process = self._start()
                while self._starting and (wait_s := self._started_by() - awake_s()) > 0:
                    self._take(process.receive(wait_s), Answer())

    def ask(self, view: Turn) -> Answer:
        if self._benched:
            answer = Answer(fault=self._failures[-1], thought_s=None)
        else:
            answer, asked, reply = Answer(), awake_s(), {}
            try:
                reply = self._reply(view, answer)
            except Refusal as failure:
                self._fail(failure, answer)
            else:
                self._has_answered, self._may_leave = True, False
                _judge(reply, view, answer)
            if answer.thought_s is not None:
                answer.thought_s = awake_s() - asked
            if reply and self._process:
                self._hear_out(self._process, reply, answer)
        if answer.signals and (answer.fault or not view.signals_allowed):
            answer.signals = []  # Dropped quietly, so that one bot can play with signals and without.
        answer.stalled = isinstance(answer.fault, Stall)
        answer.move = answer.move or ("resign" if self._benched and not self._has_run else cheap_move(view))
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
                    raise Fault("It was stopped.")
                try:
                    self._process = self._launcher.launch(self._flags, self._variables)
                except OSError as error:
                    raise Fault("It could not be started: {cause}.", cause=error.strerror or error) from None
                self._process.send(self._history)
                self._starting, self._start_deadline = True, None
                self._owes_answer = self._may_leave = False
            return self._process

    def _started_by(self) -> float:
        if self._start_deadline is None:
            self._start_deadline = awake_s() + self._start_s
        return self._start_deadline

    def _stop(self, answer: Answer, grace_s: float = 0) -> int | None:
        if (process := self._process) is None:
            return None
        status = process.end(grace_s)
        answer.remarks += process.remarks()
        self._process = None
        return status

    def _hear_out(self, process: Process, reply: dict[str, Any], answer: Answer) -> None:
        """Add what the bot printed to its answer. After a fault, wait a moment for output that is on its way."""
        if self._is_python and reply.get("marked"):
            process.await_remarks(GRACE_S)
        elif answer.fault and not self._has_erred:
            process.await_remarks(LAG_S)
        self._has_erred |= bool(answer.fault)
        answer.remarks += process.remarks()
        if "move" not in reply:
            answer.fault = process.denial([str(reply["error"])[:300]]) or answer.fault

    def _fail(self, failure: Refusal, answer: Answer) -> None:
        answer.fault = failure
        if isinstance(failure, Stall) and self._starting and awake_s() < self._started_by():
            return  # The turn ran out before its time to start did. A new process would only be late again.
        # This process might yet send a late answer, or more nonsense, so it is replaced.
        self._stop(answer)
        self._failures.append(failure)
        self._false_starts += not self._has_run

    def _reply(self, view: Turn, answer: Answer) -> dict[str, Any]:
        limit_s = view.time_left_ms / 1000 if view.HasField("time_left_ms") else PATIENCE_S
        deadline = awake_s() + limit_s
        while True:
            process = self._start()
            if self._starting:
                answer.thought_s = None
                started_by = self._started_by()
                if self._clock_waits:
                    deadline = max(started_by, awake_s()) + limit_s
            try:
                return self._converse(process, view, deadline, limit_s, answer)
            except TimeoutError:
                raise self._stall(limit_s) from None
            except EOFError:
                status = self._stop(answer, min(GRACE_S, max(deadline - awake_s(), 0)))
                if not (self._may_leave and status == 0):
                    raise process.denial(answer.remarks) or _departure(status, answer.remarks) from None

    def _converse(
        self, process: Process, view: Turn, deadline: float, limit_s: float, answer: Answer
    ) -> dict[str, Any]:
        """Send the turn, and read up to the line that answers it."""
        is_sent = False
        while (wait_s := deadline - awake_s()) > 0:
            # Any move that is owed, or already waiting, was meant for an earlier turn. It is read and dropped first.
            # Our own runner of Python files answers only when it is asked, so nothing can be waiting there.
            if is_sent or self._owes_answer:
                raw: bytes | None = process.receive(wait_s)
            else:
                raw = None if self._is_python else process.waiting_line()
            if raw is None:
                process.send([self._line(Event(turn=view))])
                is_sent = self._owes_answer = True
                continue
            line = self._take(raw, answer)
            if (is_sent and _is_answer(line) and line.get("turn") in (None, view.id, str(view.id))) or _resigns(line):
                return line
            if not self._starting:
                deadline = min(deadline, awake_s() + limit_s)
        raise TimeoutError

    def _line(self, event: Event) -> bytes:
        # Our own runner of Python files takes protobuf in hexadecimal, which it reads far faster than JSON.
        return (hexlify(event.SerializeToString()) if self._is_python else as_line(event).encode()) + b"\n"

    def _take(self, raw: bytes, answer: Answer) -> dict[str, Any]:
        line = _parse(raw, answer)
        if is_answer := _is_answer(line):
            self._owes_answer = False
        if is_answer or "ready" in line:
            self._starting, self._has_run = False, True
        return line

    def _stall(self, limit_s: float) -> Stall:
        seconds, start = f"{limit_s:.1f}", f"{self._start_s:g}"
        if self._starting and awake_s() < self._started_by():
            return Stall("It gave no answer in {seconds} s. It may still be starting.", seconds=seconds)
        if self._is_python and self._starting:
            return Stall("It did not load in {start} s.", start=start)
        if self._starting:
            return Stall(
                "It gave no answer in {seconds} s, after {start} s to start. "
                "Does it end each line, and flush its output?",
                seconds=seconds,
                start=start,
            )
        return Stall("It gave no answer in {seconds} s.", seconds=seconds)


def _is_answer(line: dict[str, Any]) -> bool:
    return "move" in line or "error" in line


def _parse(raw: bytes, answer: Answer) -> dict[str, Any]:
    text = raw.removeprefix(BOM_UTF8).decode(errors="replace").strip()
    if not text:
        return {}
    try:
        line = json.loads(text)
    except (ValueError, RecursionError):
        line = None
    if not isinstance(line, dict) or _KEYS.isdisjoint(line):
        raise Fault(
            "It wrote {line} where a line such as {example} was due. Other output belongs on standard error.",
            line=ascii(text[:60]),
            example='{"move": "Ac"}',
        )
    if isinstance(line.get("say"), str) and len(answer.said) < MOST_SAID:
        answer.said.append(line["say"])
    if "signal" in line and len(answer.signals) < MOST_SIGNALS:
        answer.signals.append(str(line["signal"])[:40])
    return line


def _resigns(line: dict[str, Any]) -> bool:
    return str(line.get("move")).strip().lower() == "resign"


def _judge(reply: dict[str, Any], view: Turn, answer: Answer) -> None:
    if "move" not in reply:
        answer.fault = Fault("It raised {error}.", error=str(reply["error"])[:300])
        return
    try:
        answer.signals = list(map(parse_signal, answer.signals))
    except Refusal as refusal:
        answer.fault = refusal
        return
    allowed = [*view.legal[:], "resign", *["offer_draw"] * view.can_offer_draw]
    word = str(reply["move"]).strip()
    answer.move = word if word in allowed else next((move for move in allowed if move.lower() == word.lower()), "")
    if not answer.move:
        answer.fault = Fault(
            "It answered {move}, but the legal moves were {legal}.", move=ascii(word[:40]), legal=" ".join(view.legal)
        )


def _departure(status: int | None, remarks: list[str]) -> Fault:
    if status is None:
        return Fault("It closed its standard output.")
    if status < 0:
        return Fault("It was killed by signal {signal}.", signal=-status)
    if remarks:
        # Node.js, for one, ends a crash with a stack and its version rather than with the error.
        cause = next((line for line in reversed(remarks) if "Error" in line), remarks[-1])
        return Fault("It exited with status {status}, after writing: {words}", status=status, words=cause.strip())
    return Fault("It exited with status {status}.", status=status)
