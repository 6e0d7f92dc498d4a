"""Standard input, line by line, without blocking the event loop or the exit on any system."""

from __future__ import annotations

import asyncio
import codecs
import contextlib
import itertools
import sys
import threading
import time
from collections import deque
from collections.abc import AsyncIterator, Callable, Iterator
from functools import cache

MAX_LINE = 64 * 1024
# The reader waits when it is this many lines ahead, so endless input cannot fill the memory.
_AHEAD = 64


async def lines() -> AsyncIterator[str]:
    """Each line without its ending, up to the end of input. A line longer than MAX_LINE characters is cut.

    One caller reads at a time. A line that it leaves unread goes to the next.
    """
    reader = _reader()
    while (line := await reader.next_line()) is not None:
        yield line


class _Reader:
    """Reads in a daemon thread, because Windows cannot poll a console or a pipe, and no system can poll a file."""

    def __init__(self) -> None:
        self._lines: deque[str] = deque()
        self._ended = False
        self._room = threading.Semaphore(_AHEAD)
        self._wake: Callable[[], object] = lambda: None
        threading.Thread(target=self._read, name="stdin", daemon=True).start()

    async def next_line(self) -> str | None:
        loop, arrived = asyncio.get_running_loop(), asyncio.Event()
        self._wake = lambda: loop.call_soon_threadsafe(arrived.set)
        await asyncio.sleep(0)  # A flood of input must not starve the node that shares this loop.
        while not self._lines and not self._ended:
            await arrived.wait()
            arrived.clear()
        if not self._lines:
            return None
        self._room.release()
        return self._lines.popleft()

    def _read(self) -> None:
        try:
            for line in _split(_decode(_chunks())):
                self._room.acquire()
                self._lines.append(line)
                self._notify()
        finally:
            self._ended = True
            self._notify()

    def _notify(self) -> None:
        with contextlib.suppress(RuntimeError):  # The last caller's loop has closed.
            self._wake()


@cache
def _reader() -> _Reader:
    return _Reader()


def _chunks() -> Iterator[bytes]:
    """Unbuffered, because a daemon thread that holds the lock of sys.stdin's buffer aborts the interpreter's exit."""
    if sys.stdin is None:
        return
    try:
        # On a Windows console this gives the console's own class, which yields UTF-8.
        raw = open(sys.stdin.fileno(), "rb", buffering=0, closefd=False)  # noqa: SIM115
        while (chunk := raw.read(8192)) != b"":
            if chunk is None:  # Another program left the descriptor non-blocking.
                time.sleep(0.02)
            else:
                yield chunk
    except (OSError, ValueError):  # Closed, or the terminal has gone: the input is over.
        return


def _decode(chunks: Iterator[bytes]) -> Iterator[str]:
    """UTF-8; or UTF-16 after its byte-order mark, as PowerShell writes; or a terminal's own encoding."""
    first = next(chunks, b"")
    encoding = "utf-8"
    if first.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encoding = "utf-16"
    elif first and sys.stdin.isatty() and codecs.lookup(sys.stdin.encoding).name != "ascii":
        encoding = sys.stdin.encoding
    yield from codecs.iterdecode(itertools.chain([first], chunks), encoding, errors="replace")


def _split(texts: Iterator[str]) -> Iterator[str]:
    line = ""
    for text in texts:
        *ends, rest = text.split("\n")
        for end in ends:
            yield _trim(line + end)
            line = ""
        line = (line + rest)[:MAX_LINE]
    if line:
        yield _trim(line)


def _trim(line: str) -> str:
    return line[:MAX_LINE].removeprefix("\ufeff").removesuffix("\r")
