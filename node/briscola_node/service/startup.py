"""Starts a node in a home, and stops it in the right order."""

from __future__ import annotations

import asyncio
import contextlib
import functools
from collections.abc import AsyncIterator
from pathlib import Path

from briscola_node.net import tls
from briscola_node.net.addresses import DEFAULT_PORT, split_address
from briscola_node.net.dial import Dialler
from briscola_node.net.finder import Finder
from briscola_node.net.server import PortInUse, resolve, serve
from briscola_node.service.api import table_service
from briscola_node.service.node import LAST_WORDS_S, Node
from briscola_node.service.runtime.bots import Bots, FindBot, Judge, SignalsOf
from briscola_node.service.runtime.cores import TwoCoreGroup
from briscola_node.service.runtime.location import Location
from briscola_node.service.runtime.record_swap import Records
from briscola_node.service.runtime.resources import Resources
from briscola_node.service.runtime.storage import Storage
from briscola_node.service.runtime.tasks import Tasks
from briscola_node.service.runtime.threads import in_thread
from briscola_node.service.tables.files import TableFiles
from briscola_node.store.home import hold_home, owner_token
from briscola_node.store.identity import ensure_identity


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
            for match in reversed(await storage.resumable()):
                table = match.opening.table
                port = (
                    match.opening.port
                    or (table.port if table.public_addresses or not table.state.scripted else 0)
                    or port
                )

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

        signer, tasks, finder = identity.signer, Tasks(), Finder(discovery)
        records = Records(signer.key, storage, tasks)
        resources = Resources(
            signer,
            group,
            storage,
            records,
            location,
            finder,
            Dialler(signer, finder),
            Bots(bots, judge, signals),
            tasks,
            set(),
        )
        node = Node(home, identity, token, resources, files)
        # The port closes first. Members dial again as soon as a link ends, and under Wine gRPC can crash when a
        # listener closes in the middle of such calls.
        stack.push_async_callback(lambda: asyncio.gather(server.stop(LAST_WORDS_S), node.close()))
        service.answer_for(node.tables, node.tables.matches)
        node.start()
        yield node
        if stay:
            await node.stay_for_members()
