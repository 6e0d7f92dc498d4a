"""The guests' link and its QR code, at each of this machine's addresses. They follow the machine between networks."""

from __future__ import annotations

import asyncio
import contextlib
from collections.abc import AsyncGenerator, AsyncIterator, Callable

from briscola_client.web.guard import own_names
from briscola_client.web.qr import qr_image
from briscola_client.web.view_json import Json

# Given the guests' port, the hosts at which phones can reach it: now, and after each change.
FollowHosts = Callable[[int], AsyncGenerator[list[str], None]]
_LOOPBACK = "127.0.0.1"


class GuestLinks:
    """`links` and `names` are changed in place, because the guests' pages and their listener hold on to them."""

    def __init__(self, listen_host: str, follow: FollowHosts | None, on_change: Callable[[], None]) -> None:
        """Without `follow` there is one link, to the listener's own host."""
        # Empty while phones are turned off. On no network there is one link, to loopback, and its `qr` is empty.
        self.links: list[Json] = []
        # The host names that the guests' listener answers to.
        self.names = own_names()
        self._listen_host, self._follow, self._on_change = listen_host, follow or self._stay, on_change
        self._following = contextlib.AsyncExitStack()

    async def start(self, port: int, key: str) -> None:
        """Returns once the first links are there."""
        hosts = await self._following.enter_async_context(contextlib.aclosing(self._follow(port)))
        await self._show(await anext(hosts), port, key)
        self._following.push_async_callback(_end, asyncio.create_task(self._keep_up(hosts, port, key)))

    async def stop(self) -> None:
        await self._following.aclose()
        self.links.clear()

    async def _stay(self, port: int) -> AsyncGenerator[list[str], None]:
        yield [self._listen_host or _LOOPBACK]

    async def _keep_up(self, changes: AsyncIterator[list[str]], port: int, key: str) -> None:
        async for hosts in changes:
            await self._show(hosts, port, key)

    async def _show(self, hosts: list[str], port: int, key: str) -> None:
        def link(host: str) -> Json:
            url = f"http://[{host}]:{port}/#{key}" if ":" in host else f"http://{host}:{port}/#{key}"
            return {"url": url, "qr": qr_image(url) if hosts else ""}

        self.names.update(host.lower() for host in hosts)
        self.links[:] = await asyncio.to_thread(lambda: [link(host) for host in hosts or [_LOOPBACK]])
        self._on_change()


async def _end(task: asyncio.Task[None]) -> None:
    task.cancel()
    await asyncio.wait([task])
