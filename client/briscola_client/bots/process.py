"""A bot's process. Nothing that it does can block a caller for longer than the caller allows."""

import io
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
from typing import cast

from briscola_client.bots.clock import TICK_S, awake_s
from briscola_client.bots.pipes import LONGEST_LINE, Pipes
from briscola_client.bots.spec import END_OF_REMARKS
from briscola_node.refusal import Refusal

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
            bufsize=0,
            cwd=folder,
            env=environment,
            stdin=pipe,
            stdout=pipe,
            stderr=pipe,
            start_new_session=True,
            creationflags=_OWN_GROUP,
        )
        self._pipes = Pipes(cast(io.RawIOBase, self._child.stdin), cast(io.RawIOBase, self._child.stdout))
        self._ending = threading.Lock()
        self._remarks: deque[bytes] = deque(maxlen=REMARKS_KEPT)
        self._error: deque[bytes] = deque(maxlen=1)
        self._marks = threading.Semaphore(0)
        self._remarking = threading.Thread(target=self._keep_remarks, args=(self._child.stderr,), daemon=True)
        self._remarking.start()
        _running.add(self)

    def send(self, lines: list[bytes]) -> None:
        if lines:
            self._pipes.send(b"".join(lines))

    def receive(self, wait_s: float) -> bytes:
        """The bot's next line. Raises TimeoutError, or EOFError if it will write no more."""
        deadline = awake_s() + wait_s
        while (line := self._pipes.line(min(max(wait_s, 0), TICK_S))) is None:
            # A child of the bot may hold the pipe open after the bot itself has gone.
            if self._child.poll() is not None:
                line = self._pipes.line(TICK_S)
                break
            if (wait_s := deadline - awake_s()) <= 0:
                raise TimeoutError
        if not line:
            raise EOFError
        return line

    def waiting_line(self) -> bytes | None:
        """The next line, if the bot has written it already. Raises EOFError if it will write no more."""
        line = self._pipes.line(0)
        if line == b"":
            raise EOFError
        return line

    def await_remarks(self, wait_s: float) -> None:
        """Standard error has a pipe of its own, and may lag behind. Wait for a mark in it, or for this long."""
        self._marks.acquire(timeout=wait_s)

    def denial(self, lines: Sequence[str]) -> Refusal | None:
        """What a sandbox denied the bot, if that explains a failure with these last words."""
        return None

    def remarks(self) -> list[str]:
        """The last lines of standard error since the previous call. A long stack trace keeps the line of its error."""
        if not (self._remarks or self._error):
            return []
        lines = [self._remarks.popleft() for _ in range(len(self._remarks))]
        if self._error and (error := self._error.pop()) not in lines and len(lines) == REMARKS_KEPT:
            lines[0] = error
        return [line.decode(errors="replace").rstrip() for line in lines]

    def end(self, grace_s: float = 0) -> int | None:
        """End the bot and all that it started. Gives its exit status if it left within the grace."""
        self._pipes.end_input()
        with suppress(subprocess.TimeoutExpired):
            self._child.wait(grace_s)
        status = self._child.returncode
        with self._ending:
            if self in _running:
                self._kill()
                self._child.wait()
                _running.remove(self)
        self._pipes.close()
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

    def _keep_remarks(self, standard_error: io.RawIOBase) -> None:
        with io.BufferedReader(standard_error) as pipe:
            while line := pipe.readline(LONGEST_LINE):
                if line == END_OF_REMARKS:
                    self._marks.release()
                elif line.strip():
                    self._remarks.append(line[:REMARK_LENGTH])
                    if _NAMES_ERROR.match(line):
                        self._error.append(line[:REMARK_LENGTH])
