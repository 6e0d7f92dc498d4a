"""One HTTP listener: the page's files, and a WebSocket for whoever its `admit` lets in."""

from __future__ import annotations

import asyncio
import logging
import socket
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable

from aiohttp import WSCloseCode, web
from aiohttp.http import HttpProcessingError
from aiohttp.typedefs import Handler

from briscola_client.web.acceptor import Acceptor
from briscola_client.web.files import send_file
from briscola_client.web.guard import guard
from briscola_client.web.page import UNKNOWN_TOKEN, Admit, Prove, greet
from briscola_client.web.strangers import Strangers
from briscola_node.limits import Allowance

MOST_MESSAGE_BYTES = 8192
MOST_SOCKETS_AN_ADDRESS = 16
# A phone that vanishes without a word is noticed within one and a half of these.
HEARTBEAT_S = 6

# A garbled request from the LAN is answered with 400, and is no reason for a traceback in the owner's terminal.
_log = logging.getLogger(__name__)
_log.addFilter(lambda record: not (record.exc_info and isinstance(record.exc_info[1], HttpProcessingError)))


class Listener:
    """Serves one kind of page on one port. `pages` counts those that are open, and `on_change` follows each change."""

    def __init__(
        self,
        admit: Admit,
        names: set[str],
        on_change: Callable[[], None],
        routes: Iterable[web.RouteDef] = (),
        prove: Prove | None = None,
    ) -> None:
        self.pages = 0
        # Whether a browser has asked for the page, and has yet to open its socket.
        self.loading = False
        self._acceptor: Acceptor | None = None
        self._close_code: int = WSCloseCode.GOING_AWAY
        self._admit, self._prove = admit, prove
        self._strangers = Strangers()
        self._on_change = on_change
        self._sockets: set[web.WebSocketResponse] = set()
        self._open: Counter[str | None] = Counter()
        self._knocks: dict[str | None, Allowance] = defaultdict(lambda: Allowance(per_second=4, burst=40))
        app = web.Application(middlewares=[guard(names), self._mind_stranger], client_max_size=MOST_MESSAGE_BYTES)
        app.add_routes([*routes, web.get("/socket", self._connect), web.get("/{path:.*}", self._send_file)])
        app.on_shutdown.append(self._close_sockets)
        self._runner = web.AppRunner(app, access_log=None, logger=_log, shutdown_timeout=1)

    async def start(self, interface: str, port: int) -> int:
        """Listen on `port` if it is free, else on any. Gives the port."""
        try:
            bound = await asyncio.to_thread(_bind, interface, port)  # The interface may be a name to look up.
        except OSError:
            bound = await asyncio.to_thread(_bind, interface, 0)
        await self._runner.setup()
        assert self._runner.server
        self._acceptor = Acceptor(bound, self._runner.server, self._strangers.wait_for)
        return int(bound.getsockname()[1])

    async def stop(self, *, for_good: bool = False) -> None:
        """`for_good` tells the open pages that their address is void, so that they do not promise to come back."""
        self._close_code = UNKNOWN_TOKEN if for_good else WSCloseCode.GOING_AWAY
        if self._acceptor:
            await self._acceptor.close()
        await self._runner.cleanup()
        self._strangers.close()

    @web.middleware
    async def _mind_stranger(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        if request.path == "/socket":  # Its caller stays a stranger until it has shown a token.
            self._strangers.wait_for(request.transport)
            return await handler(request)
        # Only the owner's uploads and downloads take any time here.
        with self._strangers.serving(request.transport):
            return await handler(request)

    async def _send_file(self, request: web.Request) -> web.Response:
        if request.path == "/":
            self.loading = True
            self._on_change()
        return await send_file(request)

    async def _connect(self, request: web.Request) -> web.WebSocketResponse:
        address = request.remote
        if self._open[address] >= MOST_SOCKETS_AN_ADDRESS or not self._knocks[address].spend(time.monotonic()):
            raise web.HTTPTooManyRequests
        opened = web.WebSocketResponse(
            heartbeat=HEARTBEAT_S, max_msg_size=MOST_MESSAGE_BYTES, compress=False, timeout=0.5
        )
        self._open[address] += 1
        try:
            await opened.prepare(request)
            self._sockets.add(opened)
            if page := await greet(opened, self._admit, self._prove):
                self.loading = False
                self._count(+1)
                try:
                    with self._strangers.serving(request.transport):
                        await page.attend()
                finally:
                    self._count(-1)
        finally:
            self._open[address] -= 1
            self._sockets.discard(opened)
        return opened

    def _count(self, pages: int) -> None:
        self.pages += pages
        self._on_change()

    async def _close_sockets(self, app: web.Application) -> None:
        await asyncio.gather(*(opened.close(code=self._close_code) for opened in self._sockets))


def _bind(interface: str, port: int) -> socket.socket:
    # With no interface it is all of them, over IPv6 too: the machine may later join a network that has nothing else.
    interface = interface or ("::" if socket.has_dualstack_ipv6() else "0.0.0.0")
    family = socket.AF_INET6 if ":" in interface else socket.AF_INET
    return socket.create_server(
        (interface, port), family=family, dualstack_ipv6=interface == "::" and socket.has_dualstack_ipv6()
    )
