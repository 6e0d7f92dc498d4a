"""The stand-ins at a node's edges: clocks, threads, randomness, sockets and the disk. All else is the real node."""

import asyncio
import base64
import contextlib
import functools
import secrets
import sqlite3
import sys
import time
from types import SimpleNamespace

import pytest

from briscola_node import files
from briscola_node.deal.group import Group
from briscola_node.match import record
from briscola_node.net import clock, dial, tls
from briscola_node.net.link import Link
from briscola_node.rules import CARDS
from briscola_node.service import node, startup
from briscola_node.service.matches import driver
from briscola_node.service.runtime import threads
from briscola_node.service.tables import table
from briscola_node.store import identity
from tests.joined.network import CALLING_FOR, MATCH, TABLE
from tests.joined.timeline import EPOCH
from tests.simulation.standins import CheapGroup, cheapened

DISK_S = 0.001
# No rule depends on how often a node looks at its clock, as long as its heartbeats leave on time.
MATCH_TICK_S, TABLE_TICK_S = 0.501, 0.501
# These compare the time with that of real files.
_ON_REAL_TIME = ("briscola_node.files", "briscola_node.store.ledger", "briscola_node.store.tables")


class NodesGroup(CheapGroup):
    def close(self):
        pass


_GROUP = NodesGroup(CARDS)


class Worker:
    """Does each job on the loop, a moment later. A node that is killed meanwhile has not done it."""

    def __init__(self, name=""):
        pass

    def run(self, work):
        loop = asyncio.get_running_loop()
        loop.call_later(DISK_S, _do, work, future := loop.create_future())
        return future

    def stop(self):
        pass


def _do(work, future):
    try:
        settle = functools.partial(future.set_result, work())
    except Exception as error:
        settle = functools.partial(future.set_exception, error)
    if not future.cancelled():
        settle()


@functools.cache
def _holders_of(name, real):
    """The node's modules that have imported this thing."""
    ours = (module for title, module in sorted(sys.modules.items()) if title.startswith("briscola_node."))
    return [module for module in ours if vars(module).get(name) is real]


@contextlib.contextmanager
def edges(timeline, network, chance, written):
    """`written` gets the path of each file that a node has put in place."""
    wall = SimpleNamespace(time=lambda: EPOCH + timeline.now, time_ns=lambda: int(1e9 * (EPOCH + timeline.now)))
    seeded = SimpleNamespace(token_bytes=chance.randbytes, token_hex=lambda size: chance.randbytes(size).hex())
    real_dial, real_move, databases = dial.Dialler.dial, files.move, []

    async def dial_for_table_or_match(dialler, invite, *args):
        before = CALLING_FOR.set(MATCH if invite.match_id else TABLE)
        try:
            return await real_dial(dialler, invite, *args)
        finally:
            CALLING_FOR.reset(before)

    def move(source, target):
        real_move(source, target)
        written(target)

    def new_identity():
        certificate = f"BEGIN\n{base64.b64encode(chance.randbytes(30)).decode()}\nEND"
        return identity.Identity(chance.randbytes(32), "", certificate)

    def connect(path, **options):
        databases.append(database := sqlite3.connect(path, **options))
        database.execute("PRAGMA synchronous = OFF")
        return database

    async def let_sleep(needed):
        pass

    standins = [
        ("time", time, wall),
        ("secrets", secrets, seeded),
        ("in_thread", threads.in_thread, Worker().run),
        ("Group", Group, lambda cards: _GROUP),
        ("Worker", threads.Worker, Worker),
        ("sqlite3", sqlite3, SimpleNamespace(**{**vars(sqlite3), "connect": connect})),
    ]
    with cheapened(), pytest.MonkeyPatch.context() as patch:
        for name, real, standin in standins:
            for module in _holders_of(name, real):
                if not (name == "time" and module.__name__ in _ON_REAL_TIME):
                    patch.setattr(module, name, standin)
        patch.setattr(clock, "now", lambda: timeline.now)
        patch.setattr(driver, "TICK_S", MATCH_TICK_S)
        patch.setattr(table, "TICK_S", TABLE_TICK_S)
        patch.setattr(Link, "__hash__", lambda link: 0)  # So that a set of links has the same order in every run.
        patch.setattr(dial, "reach", network.reach)
        patch.setattr(dial.Dialler, "dial", dial_for_table_or_match)
        patch.setattr(startup, "serve", network.serve)
        patch.setattr(node, "stay_awake_while", let_sleep)
        patch.setattr(startup, "hold_home", lambda home: contextlib.nullcontext())  # A killed node would keep the lock.
        patch.setattr(startup, "TwoCoreGroup", lambda: _GROUP)
        patch.setattr(record.read_record, "__defaults__", (_GROUP, *record.read_record.__defaults__[1:]))
        patch.setattr(tls, "server_credentials", lambda identity: None)
        patch.setattr(identity, "_new_identity", new_identity)
        patch.setattr(files, "sync", lambda descriptor: None)
        patch.setattr(files, "move", move)
        try:
            yield
        finally:
            for database in databases:
                database.close()
