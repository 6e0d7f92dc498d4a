"""The limits on connections that have shown no token: how many there can be, and how long each may be silent."""

from __future__ import annotations

import asyncio
import contextlib
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple, cast

# A browser opens six. A Mac allows the whole process 256 open files.
MOST = 128
MOST_AN_ADDRESS = 64
# To send a whole request, or to read the answer and send the next.
SILENT_S = 15.0


class _Stranger(NamedTuple):
    address: str
    deadline: asyncio.TimerHandle


class Strangers:
    """One listener's connections, but for those that are being served.

    Past a limit it is an old connection that goes and not the new one, so silent callers cannot keep a player out.
    """

    def __init__(self) -> None:
        self._waiting: dict[asyncio.BaseTransport, _Stranger] = {}  # The longest silent first.

    def wait_for(self, connection: asyncio.BaseTransport | None) -> None:
        """Start this connection's time, or start it again."""
        if connection is None or not (peer := connection.get_extra_info("peername")):
            return  # The caller has hung up.
        self._forget(connection)
        deadline = asyncio.get_running_loop().call_later(SILENT_S, self._drop, connection)
        self._waiting[connection] = _Stranger(peer[0], deadline)
        self._make_room()

    @contextlib.contextmanager
    def serving(self, connection: asyncio.BaseTransport | None) -> Iterator[None]:
        """Within the block, the limits leave this connection alone."""
        if connection:
            self._forget(connection)
        try:
            yield
        finally:
            self.wait_for(connection)

    def close(self) -> None:
        for connection in list(self._waiting):
            self._forget(connection)

    def _make_room(self) -> None:
        for connection in [one for one in self._waiting if _is_closed(one)]:
            self._forget(connection)
        for address, count in Counter(one.address for one in self._waiting.values()).most_common(1):
            if count > MOST_AN_ADDRESS or len(self._waiting) > MOST:
                self._drop(next(one for one, stranger in self._waiting.items() if stranger.address == address))

    def _drop(self, connection: asyncio.BaseTransport) -> None:
        self._forget(connection)
        if not _is_closed(connection):
            cast(asyncio.Transport, connection).abort()  # `close` would wait for the caller to read what is unsent.

    def _forget(self, connection: asyncio.BaseTransport) -> None:
        if stranger := self._waiting.pop(connection, None):
            stranger.deadline.cancel()


def _is_closed(connection: asyncio.BaseTransport) -> bool:
    return bool(connection.get_extra_info("socket").fileno() == -1)
