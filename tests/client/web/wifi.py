"""A phone's way to the guests' listener, which a test can break: a TCP relay on loopback."""

import asyncio
import contextlib
from urllib.parse import urlsplit


class Wifi:
    def __init__(self, guest_url):
        self._target = urlsplit(guest_url)
        self._links = []
        self._tasks = set()
        self._up = asyncio.Event()
        self._up.set()

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._relay, "127.0.0.1", 0)
        self.url = f"http://127.0.0.1:{self._server.sockets[0].getsockname()[1]}/#{self._target.fragment}"
        return self

    async def __aexit__(self, *exception):
        self._server.close()
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def drop(self, *, silently=False):
        """Open connections are lost for good, and new ones hang until `restore`."""
        self._up.clear()
        for link in self._links:
            link["lost"] = True
            if not silently:
                link["phone"].close()

    def restore(self):
        for link in self._links:
            if link["lost"]:
                link["phone"].close()
        self._up.set()

    async def _relay(self, from_phone, to_phone):
        self._tasks.add(asyncio.current_task())
        with contextlib.closing(to_phone), contextlib.suppress(ConnectionError, asyncio.CancelledError):
            await self._up.wait()
            from_node, to_node = await asyncio.open_connection("127.0.0.1", self._target.port)
            link = {"phone": to_phone, "lost": False}
            self._links.append(link)

            async def carry(reader, writer):
                with contextlib.closing(writer), contextlib.suppress(ConnectionError):
                    while data := await reader.read(65536):
                        if not link["lost"]:
                            writer.write(data)

            await asyncio.gather(carry(from_phone, to_node), carry(from_node, to_phone))
