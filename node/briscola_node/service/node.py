"""A node: one home, one listener, and any number of tables."""

from __future__ import annotations

import asyncio
import contextlib
import functools
from collections.abc import AsyncIterator
from pathlib import Path

from briscola_node.net import tls
from briscola_node.net.addresses import DEFAULT_PORT, split_address
from briscola_node.net.awake import stay_awake_while
from briscola_node.net.finder import Finder
from briscola_node.net.server import PortInUse, resolve, serve
from briscola_node.service import table_service
from briscola_node.service.bots import Bots, FindBot, Judge, SignalsOf
from briscola_node.service.cores import TwoCoreGroup
from briscola_node.service.lasting.files import TableFiles
from briscola_node.service.lasting.tables import Tables
from briscola_node.service.location import Location
from briscola_node.service.parts import NodeParts
from briscola_node.service.record_swap import Records
from briscola_node.service.session import Progress
from briscola_node.service.sessions import Sessions
from briscola_node.service.storage import Storage
from briscola_node.service.tasks import Tasks
from briscola_node.service.threads import in_thread
from briscola_node.store.home import hold_home, owner_token
from briscola_node.store.identity import Identity, ensure_identity

_LOOK_AROUND_S = 5.0
# How long a closing node lets its links send what they still hold.
_LAST_WORDS_S = 3.0


@contextlib.asynccontextmanager
async def open_node(
    home: Path,
    listen: str | None,
    discovery: bool,
    bots: FindBot,
    *,
    stay: bool = True,
    judge: Judge | None = None,
    signals: SignalsOf | None = None,
) -> AsyncIterator[Node]:
    """Run a node. With no `listen`, it takes the default port on every interface, or any port if that one is taken.

    On leaving the block it will `stay` for a while if a member has yet to learn how a match ended. An exception, such
    as the cancellation that Ctrl-C causes, leaves at once. The journal then keeps that match.
    """
    host, port = split_address(listen or f":{DEFAULT_PORT}")
    async with contextlib.AsyncExitStack() as stack:
        # Another node may be at work on this loop, so even these first steps must not block it.
        await in_thread(lambda: stack.enter_context(hold_home(home)))
        host, identity, token = await in_thread(lambda: (resolve(host), ensure_identity(home), owner_token(home)))
        storage = Storage(home, identity.signer)
        stack.push_async_exit(lambda kind, error, trace: storage.close(hurried=error is not None))
        group = stack.enter_context(contextlib.closing(TwoCoreGroup()))
        files = TableFiles(home, identity.signer.key)
        stack.push_async_callback(files.close)
        await storage.tidy()
        if not listen:  # An unfinished match's members may know only a router that forwards to the port it had.
            # And a stored table's invite is good only for as long as the port is the same.
            port = next((table.port for table in reversed(await files.read()) if table.port), port)
            port = next((match.opening.port for match in await storage.resumable() if match.opening.port), port)

        service = table_service.TableService(identity)
        start = functools.partial(serve, table_service.NAME, service.handler(), host, interceptors=service.interceptors)
        try:
            server, port = await start(port, tls.server_credentials(identity), tls.SERVER_OPTIONS)
        except PortInUse:
            if listen:
                raise
            server, port = await start(0, tls.server_credentials(identity), tls.SERVER_OPTIONS)
        stack.push_async_callback(server.stop, 0.5)
        location = Location(identity, host, port)
        await location.refresh()

        signer, tasks = identity.signer, Tasks()
        records = Records(signer.key, storage, tasks)
        parts = NodeParts(
            signer, group, storage, records, location, Finder(discovery), Bots(bots, judge, signals), tasks, set()
        )
        node = Node(home, identity, token, parts, files)
        # The port closes first. Members dial again as soon as a link ends, and under Wine gRPC can crash when a
        # listener closes in the middle of such calls.
        stack.push_async_callback(lambda: asyncio.gather(server.stop(_LAST_WORDS_S), node.close()))
        service.answer_for(node.sessions, node.tables)
        node.start()
        yield node
        if stay:
            await node.stay_for_members()


class Node:
    """A running node: who it is, the parts that its tables share, its lasting tables, and a session for each match."""

    def __init__(self, home: Path, identity: Identity, token: str, parts: NodeParts, files: TableFiles) -> None:
        """`token` is the owner's."""
        self.home, self.identity, self.token, self.parts = home, identity, token, parts
        self.sessions = Sessions(parts)
        self.tables = Tables(parts, self.sessions, files)
        self._tasks = Tasks(parts.tasks)

    @property
    def addresses(self) -> tuple[str, ...]:
        return self.parts.location.addresses

    def start(self) -> None:
        self.parts.records.start()
        self._tasks.spawn(stay_awake_while(lambda: any(self.tables) or any(not one.over for one in self.sessions)))
        if self.parts.location.can_change:
            self._tasks.spawn(self._follow_addresses())

    def add_follower(self, other: Node) -> None:
        """Whenever this node leaves an unfinished match, the other leaves it too, and so the match waits for both."""
        self.sessions.add_follower(other.sessions)
        self.tables.add_follower(other.tables)
        self.parts.followers.add(other.identity.signer.key)

    async def wait_for_members(self) -> None:
        """Wait until every member of our ended matches knows the ending, or has had its grace time to learn it."""
        await asyncio.gather(*(session.reached(Progress.PARTED) for session in self.sessions if session.over))

    async def stay_for_members(self) -> None:
        """Leave the lobbies and unfinished matches now, and wait at the tables whose match has ended."""
        for table in self.tables:
            table.close()
        for session in self.sessions:
            if not session.over:
                session.close()
        await self.wait_for_members()

    async def close(self) -> None:
        self._tasks.cancel()
        self.parts.records.close()
        for table in self.tables:
            table.close()
        for session in self.sessions:
            session.close()
        await asyncio.gather(self.parts.finder.close(), self.parts.tasks.finish(_LAST_WORDS_S), return_exceptions=True)

    async def _follow_addresses(self) -> None:
        while True:
            await asyncio.sleep(_LOOK_AROUND_S)
            if await self.parts.location.refresh():
                for session in self.sessions:
                    session.advertise()
                for table in self.tables:
                    table.advertise()
