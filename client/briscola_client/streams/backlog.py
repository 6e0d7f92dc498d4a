"""Output that never makes the node wait.

A write to a paused console, or to a pipe that nobody reads, blocks. On the node's loop that would silence the node,
and its player would forfeit. So while a node runs, `print` only adds to a backlog, which a thread writes out.
"""

from __future__ import annotations

import contextlib
import io
import os
import select
import stat
import sys
import threading
import time
from collections.abc import Iterator
from typing import TYPE_CHECKING

from briscola_client.streams import descriptors
from briscola_client.text.language import _

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

# Past this the oldest lines are dropped, so that a reader who comes back finds the open turn or the result.
MOST_BYTES = 8 * 2**20
_WRITE_BYTES = 32 * 2**10
_RETRY_S = 0.01


class Backlog:
    """The bytes that wait to be written to one file, and the thread that writes them."""

    def __init__(self, standard: int) -> None:
        self._standard, self.descriptor = standard, descriptors.for_thread(standard)
        # Unbuffered: the interpreter cannot exit while a blocked thread holds a buffer's lock.
        # On a Windows console `open` gives the console's own class, which takes UTF-8.
        self._file = open(self.descriptor, "wb", buffering=0, closefd=False)  # noqa: SIM115
        self._is_pipe = stat.S_ISFIFO(os.fstat(self.descriptor).st_mode)
        self._changed = threading.Condition()
        self._waiting = bytearray()
        self._writing = False
        self._dropped = False
        # Why the file takes no more, as when the window is closed. From then on all output is discarded.
        self.failure: OSError | None = None
        threading.Thread(target=self._write_all, name="output", daemon=True).start()

    @property
    def half_full(self) -> bool:
        return len(self._waiting) > MOST_BYTES // 2

    def add(self, data: bytes) -> None:
        with self._changed:
            if self.failure or (not (self._waiting or self._writing) and self._written_at_once(data)):
                return
            self._waiting += data
            if (excess := len(self._waiting) - MOST_BYTES) > 0:
                del self._waiting[: self._waiting.find(b"\n", excess - 1) + 1 or excess]
                self._dropped = True
            self._changed.notify_all()

    def wait_until_written(self, timeout_s: float) -> bool:
        with self._changed:
            return self._changed.wait_for(lambda: not (self._waiting or self._writing), timeout_s)

    def release(self) -> None:
        """Give the file back to the standard stream, unless our thread is still blocked on it."""
        if self.descriptor != self._standard and self.wait_until_written(0):
            os.dup2(self.descriptor, self._standard)

    def _written_at_once(self, data: bytes) -> bool:
        """Write straight to a pipe if that cannot block, and return whether we did.

        A program that plays through a pipe waits for each line, and waking our thread would slow its every move.
        POSIX promises that a pipe with room takes a short write whole, without blocking.
        """
        if sys.platform == "win32" or not self._is_pipe or len(data) > select.PIPE_BUF:
            return False
        try:
            return bool(select.select([], [self._file], [], 0)[1] and self._file.write(data))
        except OSError:
            return False  # The thread will meet the same error, and record it.

    def _write_all(self) -> None:
        try:
            while True:
                self._write(self._take_lines())
        except OSError as error:
            with self._changed:
                self.failure, self._writing = error, False
                self._waiting.clear()
                self._changed.notify_all()

    def _take_lines(self) -> bytes:
        """Wait for output, and take some whole lines of it. If the rest is dropped later, no line is cut in two."""
        with self._changed:
            self._writing = False
            self._changed.notify_all()
            self._changed.wait_for(lambda: self._waiting)
            end = self._waiting.find(b"\n", _WRITE_BYTES) + 1 or len(self._waiting)
            lines = bytes(self._waiting[:end])
            del self._waiting[:end]
            dropped, self._dropped, self._writing = self._dropped, False, True
        if dropped:
            print(_("Some output was dropped, because nothing read it for too long."), file=sys.stderr)
        return lines

    def _write(self, data: bytes) -> None:
        while data:
            written: int | None = self._file.write(data)
            if written is None:  # Another program left the descriptor non-blocking.
                time.sleep(_RETRY_S)
            data = data[written or 0 :]


class _Inlet(io.RawIOBase):
    """Looks like a backlog's file, but only adds to the backlog."""

    def __init__(self, backlog: Backlog) -> None:
        self._backlog = backlog
        self.name = backlog.descriptor

    def writable(self) -> bool:
        return True

    def write(self, data: ReadableBuffer, /) -> int:
        self._backlog.add(data := bytes(data))
        return len(data)

    def fileno(self) -> int:
        return self._backlog.descriptor

    def isatty(self) -> bool:
        return os.isatty(self._backlog.descriptor)


class Output:
    """Standard output and standard error, each behind a backlog. If they are one file they share it, to keep order."""

    def __init__(self) -> None:
        sys.stdout.flush()
        sys.stderr.flush()
        shared = _same_file(sys.stdout.fileno(), sys.stderr.fileno())
        self._out = Backlog(sys.stdout.fileno())
        self._err = self._out if shared else Backlog(sys.stderr.fileno())

    @property
    def failure(self) -> OSError | None:
        """Why standard output takes no more. Losing standard error alone is no reason to leave a match."""
        return self._out.failure

    @property
    def on_terminal(self) -> bool:
        """Whether standard output is a terminal. This turns False when the terminal's window is closed."""
        return os.isatty(self._out.descriptor)

    @property
    def half_full(self) -> bool:
        return self._out.half_full

    @contextlib.contextmanager
    def installed(self) -> Iterator[None]:
        """Inside the block, all that Python prints or logs goes to the backlogs."""
        before = {name: getattr(sys, name) for name in ("stdout", "stderr", "__stdout__", "__stderr__")}
        for name, backlog in (("stdout", self._out), ("stderr", self._err)):
            real = before[name]
            stream = io.TextIOWrapper(_Inlet(backlog), real.encoding, real.errors, line_buffering=True)
            setattr(sys, name, stream)
            setattr(sys, f"__{name}__", stream)  # Textual draws on these.
        try:
            yield
        finally:
            sys.stdout.flush()
            sys.stderr.flush()
            for name, stream in before.items():
                setattr(sys, name, stream)

    def wait_until_written(self, timeout_s: float) -> bool:
        return self._out.wait_until_written(timeout_s) and self._err.wait_until_written(timeout_s)

    def release(self) -> None:
        """Call this last, so that `print` works again."""
        self._out.release()
        self._err.release()


def _same_file(one: int, other: int) -> bool:
    if sys.platform != "win32":
        return os.path.sameopenfile(one, other)
    try:  # Windows cannot compare pipes. A process has one console, though, and only a console has a size.
        return os.get_terminal_size(one) == os.get_terminal_size(other)
    except (OSError, ValueError):
        return False
