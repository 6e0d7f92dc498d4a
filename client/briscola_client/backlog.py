"""Output that never makes the node wait.

A write to a paused console, or to a pipe that nobody reads, blocks. On the node's loop that would silence the node,
and its player would forfeit. So while a node runs, `print` only adds to a backlog, which a thread writes out.
"""

from __future__ import annotations

import contextlib
import io
import os
import sys
import threading
import time
from collections.abc import Iterator
from typing import TYPE_CHECKING

from briscola_client.language import _

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

# Past this the oldest lines are dropped, so that a reader who comes back finds the open turn or the result.
MOST_BYTES = 8 * 2**20
_WRITE_BYTES = 32 * 2**10
_RETRY_S = 0.01


class Backlog:
    """The bytes that wait to be written to one file, and the thread that writes them."""

    def __init__(self, descriptor: int) -> None:
        # Unbuffered: the interpreter cannot exit while a blocked thread holds a buffer's lock.
        # On a Windows console `open` gives the console's own class, which takes UTF-8.
        self._file = open(descriptor, "wb", buffering=0, closefd=False)  # noqa: SIM115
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
            if self.failure:
                return
            self._waiting += data
            if (excess := len(self._waiting) - MOST_BYTES) > 0:
                del self._waiting[: self._waiting.find(b"\n", excess - 1) + 1 or excess]
                self._dropped = True
            self._changed.notify_all()

    def wait_until_written(self, timeout_s: float) -> bool:
        with self._changed:
            return self._changed.wait_for(lambda: not (self._waiting or self._writing), timeout_s)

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
        """Whole lines, so that dropping what is left never cuts one in two."""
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
    """Looks like the file behind `descriptor`, but writes to a backlog."""

    def __init__(self, backlog: Backlog, descriptor: int) -> None:
        self._backlog, self._descriptor = backlog, descriptor
        self.name = descriptor

    def writable(self) -> bool:
        return True

    def write(self, data: ReadableBuffer, /) -> int:
        self._backlog.add(data := bytes(data))
        return len(data)

    def fileno(self) -> int:
        return self._descriptor

    def isatty(self) -> bool:
        return os.isatty(self._descriptor)


class Output:
    """Standard output and standard error, each behind a backlog. If they are one file they share it, to keep order."""

    def __init__(self) -> None:
        self._out = Backlog(sys.stdout.fileno())
        self._err = self._out if _same_file(sys.stdout.fileno(), sys.stderr.fileno()) else Backlog(sys.stderr.fileno())

    @property
    def failure(self) -> OSError | None:
        """Why standard output takes no more. Losing standard error alone is no reason to leave a match."""
        return self._out.failure

    @property
    def half_full(self) -> bool:
        return self._out.half_full

    @contextlib.contextmanager
    def installed(self) -> Iterator[None]:
        """Inside the block, all that Python prints or logs goes to the backlogs."""
        before = {name: getattr(sys, name) for name in ("stdout", "stderr", "__stdout__", "__stderr__")}
        for name, backlog in (("stdout", self._out), ("stderr", self._err)):
            real = before[name]
            real.flush()
            stream = io.TextIOWrapper(_Inlet(backlog, real.fileno()), real.encoding, real.errors, line_buffering=True)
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


def _same_file(one: int, other: int) -> bool:
    # Windows gives every pipe and console the inode 0.
    return (os.isatty(one) and os.isatty(other)) or (os.path.sameopenfile(one, other) and os.fstat(one).st_ino != 0)
