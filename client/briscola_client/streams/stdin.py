"""Lines of standard input, read so that neither the event loop nor the exit ever waits for one.

One caller reads at a time, and the lines that it does not take go to the next caller. A line is read only when a caller
waits for one. Reading ahead would steal keys from a screen that takes over the terminal after we have asked a question.
"""

from __future__ import annotations

import asyncio
import codecs
import contextlib
import io
import json
import os
import signal
import stat
import sys
import threading
import time
from collections.abc import AsyncIterator, Iterator
from concurrent.futures import Future
from functools import cache
from queue import SimpleQueue
from typing import TYPE_CHECKING

from briscola_client.streams import descriptors

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

MAX_LINE = 64 * 1024
_RETRY_S = 0.05


async def lines() -> AsyncIterator[str]:
    """Each line without its ending, up to the end of input. A line longer than MAX_LINE characters is cut."""
    while (line := await _reader().next_line()) is not None:
        yield line


def in_background() -> bool:
    """Whether standard input is a terminal that belongs to another job just now."""
    try:
        return sys.platform != "win32" and os.tcgetpgrp(sys.stdin.fileno()) != os.getpgrp()
    except OSError:
        return False


class _ThreadReader:
    """The thread that reads a line each time that it is asked for one."""

    def __init__(self) -> None:
        self._requests: SimpleQueue[Future[str | None]] = SimpleQueue()
        self._unanswered: Future[str | None] | None = None
        # Not asyncio.to_thread, whose threads are waited for at exit.
        threading.Thread(target=self._answer_requests, name="input", daemon=True).start()

    async def next_line(self) -> str | None:
        """None at the end of input. If this call is cancelled, the next one gets its line."""
        if self._unanswered is None:
            self._unanswered = Future()
            self._unanswered.set_running_or_notify_cancel()
            self._requests.put(self._unanswered)
        line = await asyncio.wrap_future(self._unanswered)
        self._unanswered = None
        return line

    def _answer_requests(self) -> None:
        if sys.platform != "win32":
            # A background job that reads its terminal is stopped, node and all, unless this thread blocks the signal.
            signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTTIN])
        typed = _read_lines()
        while True:
            self._requests.get().set_result(next(typed, None))


class _PipeReader:
    """Reads a pipe on the loop, once it has data. A program's moves come this way, and a thread would slow each."""

    def __init__(self, descriptor: int) -> None:
        self._descriptor, self._text, self._ended = descriptor, "", False
        self._decoder: codecs.IncrementalDecoder | None = None

    async def next_line(self) -> str | None:
        await asyncio.sleep(0)  # A flood of lines must not starve the node that shares this loop.
        while "\n" not in self._text and not self._ended:
            await self._until_readable()
            data = os.read(self._descriptor, MAX_LINE)
            self._decoder = self._decoder or codecs.getincrementaldecoder(json.detect_encoding(data))("replace")
            self._ended = not data
            self._text = self._text[:MAX_LINE] + self._decoder.decode(data, final=self._ended)
        if not self._text:
            return None
        line, _, self._text = self._text.partition("\n")
        return line[:MAX_LINE].removeprefix("\ufeff").removesuffix("\r")

    async def _until_readable(self) -> None:
        loop, readable = asyncio.get_running_loop(), asyncio.Event()
        loop.add_reader(self._descriptor, readable.set)
        try:
            await readable.wait()
        finally:
            loop.remove_reader(self._descriptor)


@cache
def _reader() -> _PipeReader | _ThreadReader:
    # Windows cannot poll a pipe. With no standard input at all, the thread finds that the input is over.
    with contextlib.suppress(AttributeError, OSError, ValueError):
        if sys.platform != "win32" and stat.S_ISFIFO(os.fstat(sys.stdin.fileno()).st_mode):
            return _PipeReader(sys.stdin.fileno())
    return _ThreadReader()


def _read_lines() -> Iterator[str]:
    if sys.stdin is None:
        return
    # An error means that the descriptor is closed or the terminal has gone: the input is over.
    with contextlib.suppress(OSError, ValueError):
        # Not sys.stdin's own buffer: the interpreter cannot exit while a blocked thread holds its lock.
        data = io.BufferedReader(_PatientInput(descriptors.for_thread(sys.stdin.fileno())))
        # A pipe or a file may be in any encoding that JSON allows, such as the UTF-16 that PowerShell writes.
        encoding = sys.stdin.encoding if data.isatty() else json.detect_encoding(data.peek())
        text = io.TextIOWrapper(data, encoding, errors="replace", newline="\n")
        while line := text.readline(MAX_LINE):
            rest = line
            while len(rest) == MAX_LINE and not rest.endswith("\n"):
                rest = text.readline(MAX_LINE)
            yield line.removeprefix("\ufeff").removesuffix("\n").removesuffix("\r")


class _PatientInput(io.RawIOBase):
    """Waits while we are a background job, or when another program has left the descriptor non-blocking."""

    def __init__(self, descriptor: int) -> None:
        # On a Windows console `open` gives the console's own class, which yields UTF-8.
        self._file = open(descriptor, "rb", buffering=0, closefd=False)  # noqa: SIM115

    def readable(self) -> bool:
        return True

    def isatty(self) -> bool:
        return self._file.isatty()

    def readinto(self, buffer: WriteableBuffer, /) -> int:
        while True:
            try:
                count: int | None = self._file.readinto(buffer)
                if count is not None:
                    return count
            except OSError:
                if not in_background():
                    raise
            time.sleep(_RETRY_S)
