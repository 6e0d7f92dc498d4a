"""What a phone may open to reach the guests' page: this machine's addresses, and a name that we announce for them."""

import asyncio
import contextlib
from collections.abc import AsyncGenerator

from briscola_node.net.addresses import LOOK_AROUND_S, LOOPBACK, is_wildcard, own_addresses


async def follow_guest_hosts(listen_host: str, port: int, *, discovery: bool) -> AsyncGenerator[list[str], None]:
    """The hosts of a listener, likeliest first: now, and after each change. Empty while the machine is on no network.

    With `discovery`, the last is a name that ends in .local. It is announced until the generator is closed.
    """
    if not is_wildcard(listen_host):
        yield [listen_host]
        return

    async def look() -> list[str]:
        return [host for host in await asyncio.to_thread(own_addresses, listen_host) if host != LOOPBACK]

    while True:
        hosts = await look()
        async with contextlib.AsyncExitStack() as stack:
            names: list[str] = []
            if discovery and hosts:
                from briscola_node.net.discovery import announcing_page  # Late: zeroconf is slow to import.

                names = await stack.enter_async_context(announcing_page(port, hosts))
            yield [*hosts, *names]
            while await look() == hosts:
                await asyncio.sleep(LOOK_AROUND_S)
