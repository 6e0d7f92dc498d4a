"""A node: one home, one listener, and any number of tables."""

from __future__ import annotations

import asyncio
import contextlib
import functools
import secrets
import time
from collections import deque
from collections.abc import AsyncIterator, Callable, Coroutine
from dataclasses import replace
from pathlib import Path
from typing import Any

from briscola.v1.events_pb2 import Turn
from briscola.v1.game_pb2 import Settings
from briscola.v1.table_pb2 import Hello, Welcome, Whereabouts
from briscola_node.net import table_service, tls
from briscola_node.net.addresses import DEFAULT_PORT, is_wildcard, join_address, own_addresses, split_address
from briscola_node.net.chair import Chair
from briscola_node.net.cores import TwoCoreGroup
from briscola_node.net.dial import dial
from briscola_node.net.driver import Driver
from briscola_node.net.finder import Finder
from briscola_node.net.hosted_lobby import HostedLobby
from briscola_node.net.invite import PIN_SIZE, SECRET_SIZE, TAG_SIZE, Invite
from briscola_node.net.joined_lobby import JoinedLobby
from briscola_node.net.server import PortInUse, resolve, serve
from briscola_node.net.session import Session
from briscola_node.refusal import Refusal
from briscola_node.store.home import hold_home, owner_token, record_path
from briscola_node.store.identity import ensure_identity
from briscola_node.store.journal import Journal
from briscola_node.store.ledger import Ledger
from briscola_node.store.results import load_record
from briscola_node.table import limits
from briscola_node.table.terms import TABLE_ID_SIZE, Terms

# Gives a built-in bot by name, or raises Refusal. Bots are clients, so whoever runs the node supplies them.
Bots = Callable[[str], Callable[[Turn], str]]

_LOOK_AROUND_S = 5.0
_RETIRED_CHAIRS = 16


@contextlib.asynccontextmanager
async def open_node(home: Path, listen: str | None, discovery: bool, bots: Bots) -> AsyncIterator[Node]:
    """With no `listen`, the node takes the default port on every interface, or any port if that one is taken."""
    host, port = split_address(listen or f":{DEFAULT_PORT}")
    async with contextlib.AsyncExitStack() as stack:
        stack.enter_context(hold_home(home))
        node = Node(home, resolve(host), discovery, bots)
        for part in (node.journal, node.ledger, node.group):
            stack.callback(part.close)
        node.tidy_journal()
        handler = table_service.TableService(node.identity, node.sessions).handler()
        start = functools.partial(serve, table_service.NAME, handler, node.listen_host)
        credentials = tls.server_credentials(node.identity)
        try:
            server, node.port = await start(port, credentials, tls.SERVER_OPTIONS)
        except PortInUse:
            if listen:
                raise
            server, node.port = await start(0, credentials, tls.SERVER_OPTIONS)
        stack.push_async_callback(server.stop, 0.5)
        stack.push_async_callback(node.close)
        node.look_around()
        yield node


class Node:
    def __init__(self, home: Path, listen_host: str, discovery: bool, bots: Bots) -> None:
        self.home, self.listen_host, self.port = home, listen_host, 0
        self.identity = ensure_identity(home)
        self.signer, self.token = self.identity.signer, owner_token(home)
        self.journal, self.ledger = Journal(home), Ledger(home, self.signer.key)
        self.group, self.finder, self.bot = TwoCoreGroup(), Finder(discovery), functools.cache(bots)
        self.sessions: list[Session] = []
        self.chairs: dict[str, tuple[Session | None, Chair]] = {}  # By token.
        self.hosts: list[str] = []
        self._retired: deque[Chair] = deque()
        self._tasks: set[asyncio.Task[None]] = set()
        self._staking = asyncio.Lock()
        self._looking: asyncio.TimerHandle | None = None

    def spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    def look_around(self) -> None:
        """Learn our addresses, and tell every table whenever they change."""
        if (hosts := own_addresses(self.listen_host)) != self.hosts:
            self.hosts = hosts
            where = Whereabouts(node=self.signer.key, serial=time.time_ns(), addresses=self.addresses)
            where.certificate_hash = self.identity.certificate_hash
            self.whereabouts = self.signer.sign("whereabouts", where)
            for session in self.sessions:
                self.advertise(session)
        if is_wildcard(self.listen_host):
            self._looking = asyncio.get_running_loop().call_later(_LOOK_AROUND_S, self.look_around)

    @property
    def addresses(self) -> tuple[str, ...]:
        return tuple(join_address(host, self.port) for host in self.hosts)

    def advertise(self, session: Session) -> None:
        """Bring what the members and the LAN know of this table up to date."""
        if session.watching:
            return
        session.hear_whereabouts(self.whereabouts)
        if session.listed and not session.closed:
            self.finder.announce(session.table_id, self.port, self.hosts)
        else:
            self.finder.withdraw(session.table_id)

    def tidy_journal(self) -> None:
        """Finish what a crash cut short. A proved ending stays resumable, as a peer may still lack our last words."""
        self.journal.check()
        for match in self.journal.unfinished():
            if (path := record_path(self.home, match.match_id)).exists():
                try:
                    verdict = load_record(path)
                except Refusal:
                    # The journal can still make a whole one.
                    with contextlib.suppress(OSError):
                        path.replace(path.with_suffix(".damaged"))
                    continue
                with contextlib.suppress(Refusal):  # The ledger finds the record when it can be written again.
                    self.ledger.settle(path, verdict)
                if verdict.gave_up or time.time() - verdict.ended_at_ms / 1000 > verdict.terms.grace_s:
                    self.journal.drop(match.match_id)

    def held(self) -> int:
        """The chips that our player has at stake, in lobbies and in unfinished matches."""
        lobbies = (session for session in self.sessions if session.match is None)
        seats = (session for session in lobbies for chair in session.chairs if chair.kind == "player" and chair.key)
        return self.journal.held() + sum(session.settings.stakes.stake for session in seats)

    # Ways to a table.

    def open_table(self, host: str, settings: Settings, *, private: bool, after: Invite | None = None) -> Session:
        """Create a table. If `after` is an invite of ours, it is good for this table too."""
        self._make_room()
        tag, secret = secrets.token_bytes(TAG_SIZE), secrets.token_bytes(SECRET_SIZE) if private else b""
        if after and after.tag and after.pin[:PIN_SIZE] == self.identity.certificate_hash[:PIN_SIZE]:
            tag, secret = after.tag[:TAG_SIZE], secret and (after.secret or secret)
        else:
            while any(session.table_id.startswith(tag) for session in self.sessions):
                tag = secrets.token_bytes(TAG_SIZE)
        welcome = Welcome(table_id=tag + secrets.token_bytes(TABLE_ID_SIZE - TAG_SIZE), settings=settings, host=host)
        session = Session(self, welcome, Invite(self.addresses, self.identity.certificate_hash, tag, secret))
        session.stage = HostedLobby(session)
        self.sessions.append(session)
        self.advertise(session)
        return session

    async def reach_table(self, invite: Invite, *, watch: bool = False) -> Session:
        """Link to a table, unless we are in its lobby already."""
        for session in self.sessions:
            same = invite.tag and session.table_id.startswith(invite.tag) and session.invite.pin.startswith(invite.pin)
            if same and not (watch or session.watching or session.match):
                return session
        self._make_room()
        purpose = Hello.PURPOSE_WATCH if watch else Hello.PURPOSE_JOIN
        try:
            link, welcome, reached = await dial(invite, purpose, self.signer)
        except tls.Unreached:
            # The host may have moved, or have more addresses than an invite holds. The pin still holds.
            moved = await self.finder.addresses_of(invite.tag) if invite.pin and not invite.secret else []
            if set(moved) <= set(invite.addresses):
                raise
            link, welcome, reached = await dial(replace(invite, addresses=tuple(moved)), purpose, self.signer)
        addresses = tuple(dict.fromkeys((reached.address, *invite.addresses))) if invite.pin else (reached.address,)
        known = Invite(addresses, reached.certificate_hash, welcome.table_id, invite.secret if welcome.private else b"")
        session = Session(self, welcome, known, watching=watch)
        session.stage = JoinedLobby(session, link)
        self.sessions.append(session)
        self.spawn(session.carry(link))
        return session

    def resume(self, match_id: bytes, hint: str) -> Session:
        for session in self.sessions:
            if session.match and session.match.terms.match_id == match_id and not session.watching:
                for chair in session.chairs:
                    chair.left &= not chair.owner
                return session
        self._make_room()
        entries, away_s = self.journal.read(match_id)
        opening = entries[0].opening
        terms = Terms.read(opening.charter)
        charter = terms.charter
        welcome = Welcome(table_id=charter.table_id, settings=charter.settings, host=charter.members[0].name)
        invite = Invite(self.addresses, self.identity.certificate_hash, charter.table_id, opening.secret)
        session = Session(self, welcome, invite)
        for saved in opening.chairs:
            session.add_chair(Chair(saved, self.signer))
        if not any(chair.owner for chair in session.chairs):
            # A rematch can fill up without the owner of the node that opened it.
            session.add_chair(Chair.new(self.signer, welcome.host, "player", owner=True, seated=False))
        self.sessions.append(session)
        Driver.resume(session, terms, entries, away_s, hint)
        return session

    async def seat(self, session: Session, chair: Chair, wanted: int | None = None, partner: str = "") -> None:
        """Give a new chair its place. Raises Refusal, and then the chair is gone."""
        # One at a time, so that one stake cannot sit at two tables.
        async with self._staking:
            if chair.key and chair.kind == "player":
                if session.settings.room:
                    await asyncio.to_thread(self.ledger.admit, session.settings, self.held())
                else:
                    self.ledger.admit(session.settings, 0)
            if session.closed:
                raise session.why or Refusal("That table is no longer open.")
            session.add_chair(chair)
        try:
            if chair.key:
                await session.stage.sit(chair, wanted, partner)
        except BaseException:
            session.drop_chair(chair)
            session.stage.stand(chair)
            raise

    def abandon(self, session: Session) -> None:
        """Close a lobby at which none of our clients has a chair."""
        if session.match is None and not any(chair.keeps_table for chair in session.chairs):
            session.close()

    def _make_room(self) -> None:
        for session in [session for session in self.sessions if session.match and session.match.parted.is_set()]:
            if len(self.sessions) >= limits.TABLES:
                session.close()
        if len(self.sessions) >= limits.TABLES:
            raise Refusal("This node is at as many tables as it can take ({most}).", most=limits.TABLES)

    # Leaving.

    def retire(self, chair: Chair) -> None:
        """A few chairs outlive their tables, so that a client that was not listening can still learn why."""
        self.chairs[chair.token] = None, chair
        self._retired.append(chair)
        if len(self._retired) > _RETIRED_CHAIRS:
            oldest = self._retired.popleft()
            if self.chairs.get(oldest.token) == (None, oldest):
                del self.chairs[oldest.token]

    def forget(self, session: Session) -> None:
        self.sessions.remove(session)
        self.advertise(session)
        if session.match and session.match.rematch.table:
            self.abandon(session.match.rematch.table)

    async def close(self) -> None:
        if self._looking:
            self._looking.cancel()
        try:
            for session in list(self.sessions):
                if session.match and session.ended and not session.closed:
                    with contextlib.suppress(TimeoutError):
                        await asyncio.wait_for(session.match.parted.wait(), limits.FAREWELL_S + 1)
        finally:
            while self.sessions:
                self.sessions[-1].close()
            await asyncio.gather(self.finder.close(), *self._tasks, return_exceptions=True)
