"""Takes a listening socket's connections on a thread, and hands each to the event loop.

asyncio's own server will not do. On Windows it closes its socket for good when one caller hangs up before it is
accepted (python/cpython#93821), as a phone does that loses the Wi-Fi. The selector loop has no such fault, but there
it cannot run bots' processes.
"""

from __future__ import annotations

import asyncio
import contextlib
import selectors
import socket
import threading
import time
from collections.abc import Callable

# After a failed accept. If the process is out of file descriptors, trying again at once would only spin.
PAUSE_S = 0.01


class Acceptor:
    """Accepts from when it is made until `close`, which also closes the socket."""

    def __init__(
        self,
        listening: socket.socket,
        new_protocol: Callable[[], asyncio.BaseProtocol],
        on_connection: Callable[[asyncio.BaseTransport], None],
    ) -> None:
        self._listening, self._new_protocol, self._on_connection = listening, new_protocol, on_connection
        self._loop = asyncio.get_running_loop()
        self._stop, self._stopped = socket.socketpair()  # Closing one end wakes the thread at the other.
        self._handovers: set[asyncio.Task[None]] = set()
        self._thread = threading.Thread(target=self._accept_all, name="acceptor", daemon=True)
        self._thread.start()

    async def close(self) -> None:
        self._stop.close()
        await asyncio.to_thread(self._thread.join)
        await asyncio.gather(*self._handovers)

    def _accept_all(self) -> None:
        with self._listening, self._stopped, selectors.DefaultSelector() as selector:
            self._listening.setblocking(False)
            for watched in (self._listening, self._stopped):
                selector.register(watched, selectors.EVENT_READ)
            while all(key.fileobj is self._listening for key, _events in selector.select()):
                try:
                    connection, _address = self._listening.accept()
                except OSError:
                    time.sleep(PAUSE_S)
                else:
                    self._loop.call_soon_threadsafe(self._accepted, connection)

    def _accepted(self, connection: socket.socket) -> None:
        handover = asyncio.create_task(self._hand_over(connection))
        self._handovers.add(handover)
        handover.add_done_callback(self._handovers.discard)

    async def _hand_over(self, connection: socket.socket) -> None:
        with contextlib.suppress(OSError), contextlib.ExitStack() as if_it_fails:  # The caller has hung up already.
            if_it_fails.enter_context(connection)
            transport, _protocol = await self._loop.connect_accepted_socket(self._new_protocol, connection)
            if_it_fails.pop_all()
            self._on_connection(transport)
