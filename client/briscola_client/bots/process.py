"""A bot's process. Threads tend its three pipes, so nothing that it does can block a caller."""

import os
import re
import signal
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import IO

from briscola_client.bots.clock import TICK_S, awake_s
from briscola_client.bots.spec import END_OF_REMARKS
from briscola_node.refusal import Refusal

LONGEST_LINE = 1 << 14
UNREAD_LINES = 256
REMARKS_KEPT, REMARK_LENGTH = 10, 300
_NAMES_ERROR = re.compile(rb"[\w.]*(Error|Exception)\b")

# Windows has no sessions. There, a process group of its own keeps Ctrl-C from a bot.
if sys.platform == "win32":
    _OWN_GROUP = subprocess.CREATE_NEW_PROCESS_GROUP
else:
    _OWN_GROUP = 0

_running: set["Process"] = set()


def end_all() -> None:
    for process in list(_running):
        process.end()


class Process:
    """A running command, to which lines can be sent and from which they can be awaited with a time limit."""

    def __init__(self, command: list[str], folder: Path, environment: Mapping[str, str]) -> None:
        pipe = subprocess.PIPE
        # A session of its own keeps Ctrl-C from the bot, and lets `end` reach the bot's children.
        self._child = subprocess.Popen(
            command,
            cwd=folder,
            env=environment,
            stdin=pipe,
            stdout=pipe,
            stderr=pipe,
            start_new_session=True,
            creationflags=_OWN_GROUP,
        )
        _running.add(self)
        self._to_bot: SimpleQueue[bytes] = SimpleQueue()
        self._from_bot: SimpleQueue[bytes] = SimpleQueue()
        self._room = threading.Semaphore(UNREAD_LINES)
        self._ending = threading.Lock()
        self._remarks: deque[bytes] = deque(maxlen=REMARKS_KEPT)
        self._error: deque[bytes] = deque(maxlen=1)
        self._marks = threading.Semaphore(0)
        self._remarking = threading.Thread(target=self._keep_remarks, args=(self._child.stderr,), daemon=True)
        self._remarking.start()
        threading.Thread(target=self._write, args=(self._child.stdin,), daemon=True).start()
        threading.Thread(target=self._read, args=(self._child.stdout,), daemon=True).start()

    def send(self, lines: list[bytes]) -> None:
        if lines:
            self._to_bot.put(b"".join(lines))

    def receive(self, wait_s: float) -> bytes:
        """The bot's next line. Raises TimeoutError, or EOFError if it will write no more."""
        deadline, line = awake_s() + wait_s, None
        while line is None:
            try:
                line = self._from_bot.get(timeout=min(max(deadline - awake_s(), 0), TICK_S))
            except Empty:
                if awake_s() >= deadline:
                    # A child of the bot may hold the pipe open after the bot itself has gone.
                    raise (TimeoutError if self._child.poll() is None else EOFError) from None
        if not line:
            self._from_bot.put(line)
            raise EOFError
        self._room.release()
        return line

    def await_remarks(self, wait_s: float) -> None:
        """Standard error has a pipe of its own, and may lag behind. Wait for a mark in it, or for this long."""
        self._marks.acquire(timeout=wait_s)

    def denial(self, lines: Sequence[str]) -> Refusal | None:
        """What a sandbox denied the bot, if that explains a failure with these last words."""
        return None

    def remarks(self) -> list[str]:
        """The last lines of standard error since the previous call. A long stack trace keeps the line of its error."""
        lines = [self._remarks.popleft() for _ in range(len(self._remarks))]
        if self._error and (error := self._error.pop()) not in lines and len(lines) == REMARKS_KEPT:
            lines[0] = error
        return [line.decode(errors="replace").rstrip() for line in lines]

    def end(self, grace_s: float = 0) -> int | None:
        """End the bot and all that it started. Gives its exit status if it left within the grace."""
        self._to_bot.put(b"")
        with suppress(subprocess.TimeoutExpired):
            self._child.wait(grace_s)
        status = self._child.returncode
        with self._ending:
            if self in _running:
                self._kill()
                self._child.wait()
                _running.remove(self)
        self._from_bot.put(b"")
        self._room.release()
        self._remarking.join(0.5)
        return status

    def _kill(self) -> None:
        if sys.platform == "win32":
            if self._child.poll() is None:
                subprocess.run(["taskkill", "/F", "/T", "/PID", str(self._child.pid)], capture_output=True)
        else:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._child.pid, signal.SIGKILL)
        self._child.kill()

    def _write(self, pipe: IO[bytes]) -> None:
        with suppress(OSError), pipe:
            while lines := self._to_bot.get():
                pipe.write(lines)
                pipe.flush()

    def _read(self, pipe: IO[bytes]) -> None:
        with pipe:
            while self._room.acquire() and self in _running and (line := pipe.readline(LONGEST_LINE)):
                self._from_bot.put(line)
        self._from_bot.put(b"")

    def _keep_remarks(self, pipe: IO[bytes]) -> None:
        with pipe:
            while line := pipe.readline(LONGEST_LINE):
                if line == END_OF_REMARKS:
                    self._marks.release()
                elif line.strip():
                    self._remarks.append(line[:REMARK_LENGTH])
                    if _NAMES_ERROR.match(line):
                        self._error.append(line[:REMARK_LENGTH])
