"""A TCP connection, and the copying of bytes between two."""

from __future__ import annotations

import asyncio
import contextlib
from typing import NamedTuple

_CHUNK_BYTES = 64 * 1024


class Stream(NamedTuple):
    """Reading or writing can raise OSError, and reading a given number of bytes can raise EOFError."""

    reader: asyncio.StreamReader
    writer: asyncio.StreamWriter

    def drop(self) -> None:
        self.writer.transport.abort()


async def splice(one: Stream, other: Stream) -> None:
    """Copy both ways until either ends. The caller then drops both."""
    copies = [asyncio.create_task(_copy(one, other)), asyncio.create_task(_copy(other, one))]
    try:
        await asyncio.wait(copies, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for copy in copies:
            copy.cancel()


async def _copy(source: Stream, sink: Stream) -> None:
    sink.writer.transport.set_write_buffer_limits(0)  # So that nothing is left unsent when the source ends.
    with contextlib.suppress(OSError):
        while data := await source.reader.read(_CHUNK_BYTES):
            sink.writer.write(data)
            await sink.writer.drain()
