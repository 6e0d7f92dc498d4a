"""Starts a node in a home, and stops it in the right order."""

from __future__ import annotations

import asyncio
import contextlib
import functools
from collections.abc import AsyncIterator, Callable, Iterable, Iterator
from pathlib import Path
from typing import Generic, TypeVar

import grpc

from briscola_node.net import tls
from briscola_node.net.addresses import DEFAULT_PORT, LOOPBACK, split_address
from briscola_node.net.dial import Dialler
from briscola_node.net.finder import Finder
from briscola_node.net.relay.answering import Answers
from briscola_node.net.relay.relays import Relays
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
from briscola_node.store.identity import Identity, ensure_identity

T = TypeVar("T")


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
        start = functools.partial(_listen, service, identity, host)
        try:
            server, port = await start(port)
        except PortInUse:
            if listen:
                raise
            server, port = await start(0)
        stack.push_async_callback(server.stop, 0.5)
        relays, for_relayed = Relays(), table_service.TableService(identity)
        stack.push_async_callback(relays.close)
        relayed = Answers(relays, identity.certificate, lambda: _listen(for_relayed, identity, LOOPBACK, 0))
        location = Location(identity, host, port, relayed)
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
            Dialler(signer, finder, relays),
            Bots(bots, judge, signals),
            tasks,
            set(),
        )
        node = Node(home, identity, token, resources, files)
        # The port closes first. Members dial again as soon as a link ends, and under Wine gRPC can crash when a
        # listener closes in the middle of such calls.
        stack.push_async_callback(
            lambda: asyncio.gather(server.stop(LAST_WORDS_S), relayed.close(LAST_WORDS_S), node.close())
        )
        service.answer_for(node.tables, node.tables.matches)
        # Each of these is private, so the invite to one opens no other.
        for_relayed.answer_for(
            _Those(node.tables, lambda table: table.links.relay),
            _Those(node.tables.matches, lambda match: match.mesh.ways.relay),
        )
        node.start()
        yield node
        if stay:
            await node.stay_for_members()


async def _listen(
    service: table_service.TableService, identity: Identity, host: str, port: int
) -> tuple[grpc.aio.Server, int]:
    credentials, options = tls.server_credentials(identity), tls.SERVER_OPTIONS
    return await serve(table_service.NAME, service.handler(), host, port, credentials, options, service.interceptors)


class _Those(Generic[T]):
    """The items of a changing collection that pass a test, each time that it is read."""

    def __init__(self, items: Iterable[T], test: Callable[[T], object]) -> None:
        self._items, self._test = items, test

    def __iter__(self) -> Iterator[T]:
        return filter(self._test, self._items)
