"""Standard input, without blocking the event loop or the exit on any system.

One caller reads at a time, and what it leaves goes to the next. Nothing is read until a caller waits for it, so a
screen that takes over the terminal after a question loses no keys.
"""

from __future__ import annotations

import asyncio
import codecs
import contextlib
import io
import os
import signal
import stat
import sys
import threading
import time
from collections.abc import AsyncIterator, Iterator
from concurrent.futures import Future
from functools import cache
from pathlib import Path

MAX_LINE = 64 * 1024


async def lines() -> AsyncIterator[str]:
    """Each line without its ending, up to the end of input. A line longer than MAX_LINE characters is cut."""
    reader = _reader()
    while True:
        await asyncio.sleep(0)  # A flood of input must not starve the node that shares this loop.
        while "\n" not in reader.text:
            reader.text = reader.text[:MAX_LINE]
            if not await reader.read_more():
                break
        if not reader.text:
            return
        line, _, reader.text = reader.text.partition("\n")
        yield line[:MAX_LINE].removeprefix("\ufeff").removesuffix("\r")


async def characters() -> AsyncIterator[str]:
    """Each character as it arrives, for a caller that has taken the terminal out of its line mode."""
    reader = _reader()
    while reader.text or await reader.read_more():
        character, reader.text = reader.text[0], reader.text[1:]
        yield character


class _Reader:
    def __init__(self) -> None:
        self.text = ""
        self._chunks = _chunks()
        self._decoder: codecs.IncrementalDecoder | None = None
        self._reading: Future[bytes] | None = None
        self._polled = _is_pipe()
        self._ended = False

    async def read_more(self) -> bool:
        """Add to `text`, or say that the input has ended. If cancelled, the next call takes over the same read."""
        while not self._ended:
            chunk = await (self._poll() if self._polled else self._read_in_thread())
            self._decoder, self._ended = self._decoder or _decoder(chunk), not chunk
            if more := self._decoder.decode(chunk, final=self._ended):
                self.text += more
                return True
        return False

    async def _poll(self) -> bytes:
        """A program's moves come down a pipe, and starting a thread for each would slow them."""
        loop, ready = asyncio.get_running_loop(), asyncio.Event()
        loop.add_reader(sys.stdin.fileno(), ready.set)
        try:
            await ready.wait()
        finally:
            loop.remove_reader(sys.stdin.fileno())
        return next(self._chunks, b"")

    async def _read_in_thread(self) -> bytes:
        """Windows cannot poll a console or a pipe, and no system can poll a file."""
        if self._reading is None:
            reading = self._reading = Future()
            reading.set_running_or_notify_cancel()
            threading.Thread(target=lambda: reading.set_result(next(self._chunks, b"")), daemon=True).start()
        chunk = await asyncio.wrap_future(self._reading)
        self._reading = None
        return chunk


def _is_pipe() -> bool:
    try:
        mode = os.fstat(sys.stdin.fileno()).st_mode
    except (AttributeError, OSError, ValueError):
        return False
    return sys.platform != "win32" and (stat.S_ISFIFO(mode) or stat.S_ISSOCK(mode))


@cache
def _reader() -> _Reader:
    return _Reader()


def _chunks() -> Iterator[bytes]:
    """Unbuffered, because a daemon thread that holds the lock of sys.stdin's buffer aborts the interpreter's exit."""
    if sys.stdin is None:
        return
    if sys.platform == "win32" and not sys.stdin.isatty():
        descriptor = _moved_aside(sys.stdin.fileno())
    else:
        descriptor = sys.stdin.fileno()
    # An error means that the descriptor is closed or the terminal has gone: the input is over.
    # On a Windows console `open` gives the console's own class, which yields UTF-8.
    with contextlib.suppress(OSError, ValueError), open(descriptor, "rb", buffering=0, closefd=False) as raw:
        while (chunk := _read(raw)) != b"":
            if chunk is None:  # We are a background job, or another program left the descriptor non-blocking.
                time.sleep(0.05)
            else:
                yield chunk


def _moved_aside(descriptor: int) -> int:
    """A new descriptor for standard input, which itself becomes empty.

    On Windows, whatever touches a pipe waits while another thread reads it. Native modules such as numpy's look at
    standard input as they load, so importing one would hang until the next line came.
    """
    moved = os.dup(descriptor)
    with Path(os.devnull).open("rb") as nothing:
        os.dup2(nothing.fileno(), descriptor)
    return moved


def _read(raw: io.FileIO) -> bytes | None:
    if sys.platform != "win32" and raw.isatty():
        # A background job that reads its terminal is stopped, node and all, unless this thread blocks the signal.
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTTIN])
    try:
        return raw.read(8192)
    except OSError:
        if in_background():
            return None
        raise


def in_background() -> bool:
    """Whether standard input is a terminal that belongs to another job just now."""
    try:
        return sys.platform != "win32" and os.tcgetpgrp(sys.stdin.fileno()) != os.getpgrp()
    except OSError:
        return False


def _decoder(first: bytes) -> codecs.IncrementalDecoder:
    """UTF-8; or UTF-16 after its byte-order mark, as PowerShell writes; or a terminal's own encoding."""
    encoding = "utf-8"
    if first.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encoding = "utf-16"
    elif first and sys.platform != "win32" and sys.stdin.isatty() and codecs.lookup(sys.stdin.encoding).name != "ascii":
        encoding = sys.stdin.encoding
    return codecs.getincrementaldecoder(encoding)("replace")
