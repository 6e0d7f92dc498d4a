"""The port at which `briscola node` answers `connect(home=...)`. contact.py says why it takes TLS."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager

from briscola_client import contact
from briscola_node.net import tls
from briscola_node.net.server import serve
from briscola_node.service.node import Node
from briscola_node.service.player_server import _OPTIONS, NAME, _handler
from briscola_node.service.player_service import PlayerService


@asynccontextmanager
async def serve_home_clients(node: Node) -> AsyncIterator[None]:
    credentials = tls.server_credentials(node.identity)
    server, port = await serve(NAME, _handler(PlayerService(node)), "127.0.0.1", 0, credentials, _OPTIONS)
    try:
        with ExitStack() as stack:
            await asyncio.to_thread(stack.enter_context, contact.published(node.home, port, node.identity.certificate))
            yield
    finally:
        await server.stop(0.2)
