"""The tables that a node is at, and the ways to another: open one, join one, or resume a match."""

from __future__ import annotations

import asyncio
import contextlib
import secrets
from collections import deque
from collections.abc import AsyncIterator, Callable, Iterable, Iterator

from briscola.v1.game_pb2 import Settings
from briscola.v1.table_pb2 import Hello, RematchCall, Welcome
from briscola_node import limits
from briscola_node.limits import TABLE_ID_SIZE
from briscola_node.match.charter import CheckedCharter
from briscola_node.net.dial import Dialled, dial_or_search
from briscola_node.net.invite import PIN_SIZE, SECRET_SIZE, TAG_SIZE, Invite
from briscola_node.refusal import Code, Refusal
from briscola_node.service.chair import Chair
from briscola_node.service.driver import resume_match
from briscola_node.service.hosted_lobby import HostedLobby
from briscola_node.service.joined_lobby import JoinedLobby
from briscola_node.service.parts import NodeParts
from briscola_node.service.rematch import Rematch
from briscola_node.service.session import Progress, Session

# So many chairs outlive their tables, so that a client that was not listening can still learn why its table closed.
_RETIRED_CHAIRS = 16


class Sessions:
    """A node's open sessions, oldest first. It also keeps what spans tables: tokens, stakes and rematches."""

    def __init__(self, parts: NodeParts) -> None:
        self._parts = parts
        self._rematches: dict[Session, Rematch] = {}  # Every open session is a key.
        self._retired: deque[Chair] = deque(maxlen=_RETIRED_CHAIRS)
        self._removed: dict[bytes, set[bytes]] = {}  # Whom closed private tables kept out, by their invites' secret.
        self._staking, self._resuming = asyncio.Lock(), asyncio.Lock()
        self._followers: list[Sessions] = []
        self._other_stakes: Callable[[], int] = lambda: 0
        self._other_ids: Callable[[], Iterable[bytes]] = tuple

    def __iter__(self) -> Iterator[Session]:
        return iter(list(self._rematches))

    def __len__(self) -> int:
        return len(self._rematches)

    def find_chair(self, token: str) -> tuple[Session | None, Chair] | None:
        """The chair that a token opens, and its session unless that has closed."""
        for session in self._rematches:
            for chair in session.chairs:
                if chair.token == token:
                    return session, chair
        return next(((None, chair) for chair in reversed(self._retired) if chair.token == token), None)

    async def chips_held(self) -> int:
        """The chips that our player has at stake, in lobbies and in unfinished matches."""
        lobbies = [session for session in self if not session.started]
        in_lobbies = sum(s.settings.stakes.stake for s in lobbies for chair in s.chairs if chair.stakes_chips)
        return in_lobbies + self._other_stakes() + await self._parts.storage.staked()

    def count_in(self, stakes: Callable[[], int], table_ids: Callable[[], Iterable[bytes]]) -> None:
        """The node's lasting tables hold chips and ids too."""
        self._other_stakes, self._other_ids = stakes, table_ids

    @contextlib.asynccontextmanager
    async def staking(self, settings: Settings) -> AsyncIterator[None]:
        """Refuse settings that our player may not play on. The block puts the stake down."""
        if not settings.room:
            await self._parts.storage.admit(settings, 0)
            yield
            return
        async with self._staking:  # One at a time, so that the same chips cannot be staked at two tables.
            await self._parts.storage.admit(settings, await self.chips_held())
            yield

    def add_follower(self, follower: Sessions) -> None:
        """Whenever we leave an unfinished match, another node in this process leaves it too."""
        self._followers.append(follower)

    # Ways to a table.

    def open_table(self, host: str, settings: Settings, *, private: bool, after: Invite | None = None) -> Session:
        """Create a table. If `after` is an invite of ours, it is good for this table too."""
        parts, (table_id, secret) = self._parts, self.new_table_id(private=private, after=after)
        welcome = Welcome(table_id=table_id, settings=settings, host=host)
        session = Session(parts, self, welcome, parts.location.invite(table_id[:TAG_SIZE], secret), parts.signer.key)
        session.keep_out(self._removed_under(secret))
        session.enter(lobby := HostedLobby(session, parts))
        self._add(session)
        lobby.start()
        return session

    def new_table_id(self, *, private: bool, after: Invite | None) -> tuple[bytes, bytes]:
        """An id and a secret for a new table. They fit the invite `after` if that is ours, and otherwise no other."""
        self.make_room()
        tag, secret = secrets.token_bytes(TAG_SIZE), secrets.token_bytes(SECRET_SIZE) if private else b""
        if after and after.tag and after.pin[:PIN_SIZE] == self._parts.location.invite(tag, secret).pin[:PIN_SIZE]:
            tag, secret = after.tag[:TAG_SIZE], secret and (after.secret or secret)
        else:
            while any(one.startswith(tag) for one in (*self._other_ids(), *(session.table_id for session in self))):
                tag = secrets.token_bytes(TAG_SIZE)
        return tag + secrets.token_bytes(TABLE_ID_SIZE - TAG_SIZE), secret

    def lobby_at(self, invite: Invite, *, watch: bool = False, expected: bytes = b"") -> Session | None:
        """The lobby that the invite leads to, if we are in it already and may take a seat there."""
        for session in self:
            same = invite.tag and session.table_id.startswith(invite.tag) and session.invite.pin.startswith(invite.pin)
            if same and expected in (b"", session.via) and not (watch or session.watching or session.started):
                return session
        return None

    async def reach_table(self, invite: Invite, *, expected: bytes = b"") -> Session:
        """Link to a lobby, unless we are in it already. `expected` is the identity that its host must have."""
        if session := self.lobby_at(invite, expected=expected):
            return session
        self.make_room()
        parts = self._parts
        dialled = await dial_or_search(invite, Hello.PURPOSE_JOIN, parts.signer, parts.finder, expected)
        return self.enter_lobby(invite, dialled, watch=False)

    def enter_lobby(self, invite: Invite, dialled: Dialled, *, watch: bool) -> Session:
        parts, link = self._parts, dialled.link
        session = Session(parts, self, dialled.welcome, dialled.invite(invite), link.peer, watching=watch)
        session.enter(JoinedLobby(session, parts, link))
        self._add(session)
        parts.tasks.spawn(session.carry(link))
        return session

    def add_match_of_table(self, session: Session, on_news: Callable[[], None]) -> None:
        session.report_to(on_news)
        self._add(session)

    async def resume(self, match_id: bytes, hint: str, *, attended: bool = False) -> Session:
        """Return to a match in the journal. `hint` is an address that the user gave for one of its members."""
        async with self._resuming:  # Two copies of one match could sign different things.
            for session in self:
                if session.match_id == match_id and session.of_lasting_table and not session.watching:
                    raise Refusal("The match is over.", Code.MATCH_OVER)
                if session.match_id == match_id and not session.watching:
                    for chair in session.chairs:
                        if chair.owner:
                            chair.come_back()
                    return session
            return await self._restore(match_id, hint, attended)

    async def seat(
        self, session: Session, chair: Chair, wanted: int | None = None, partner: str = "", *, or_any: bool = False
    ) -> None:
        """Give a new chair its place. Raises Refusal, and then the chair is gone."""
        async with self.staking(session.settings) if chair.stakes_chips else contextlib.nullcontext():
            _add_chair(session, chair)
        try:
            if chair.key:
                await session.sit(chair, wanted, partner, or_any=or_any)
        except BaseException:
            session.unseat(chair)
            raise

    async def rematch(self, session: Session, chair: Chair) -> tuple[Session, Chair]:
        return await self._rematches[session].take(chair)

    async def _restore(self, match_id: bytes, hint: str, attended: bool) -> Session:
        self.make_room()
        parts = self._parts
        saved = await parts.storage.read(match_id)
        opening = saved.entries[0].opening
        charter = CheckedCharter.read(opening.charter)
        welcome = Welcome(table_id=charter.message.table_id, settings=charter.settings, host=charter.member_names[0])
        if opening.public_addresses and not parts.location.public:
            parts.location.publish(opening.public_addresses)
        invite = parts.location.invite(charter.message.table_id, opening.secret)
        session = Session(parts, self, welcome, invite, parts.signer.key, came_by=opening.came_by)
        for chair in opening.chairs:
            session.add_chair(Chair(chair, parts.signer))
        if not any(chair.owner for chair in session.chairs):
            # A rematch can fill up without the owner of the node that opened it.
            session.add_chair(Chair.new(parts.signer, welcome.host, "player", owner=True, seated=False))
        driver = await resume_match(session, parts, charter, saved, hint, attended=attended)
        session.on_interruption(driver.end_here)
        self._add(session)
        driver.start()
        return session

    def _add(self, session: Session) -> None:
        self._rematches[session] = Rematch(session, self, self._parts)

    def make_room(self) -> None:
        for session in self:
            if len(self) >= limits.TABLES and session.progress is Progress.PARTED:
                session.close()
        if len(self) >= limits.TABLES:
            raise Refusal("This node is at as many tables as it can take ({most}).", Code.BUSY, most=limits.TABLES)

    def _removed_under(self, secret: bytes) -> set[bytes]:
        """A player who was removed from a private table stays out of the later ones that have the same invite."""
        earlier = [session.removed for session in self if session.private and session.invite.secret == secret]
        return set[bytes]().union(self._removed.get(secret, ()), *earlier)

    # What sessions tell their registry.

    def rematch_called(self, session: Session, caller: bytes, call: RematchCall) -> None:
        if session in self._rematches and not session.of_lasting_table:
            self._rematches[session].hear(caller, call)

    def chair_dropped(self, chair: Chair) -> None:
        self._retired.append(chair)

    def session_closed(self, session: Session) -> None:
        self._rematches.pop(session).close()
        if session.private and session.removed:
            self._removed[session.invite.secret] = self._removed_under(session.invite.secret) | session.removed
        if session.progress is Progress.PLAYING and not session.of_lasting_table:
            for followed in (other for follower in self._followers for other in follower):
                if followed.table_id == session.table_id and not followed.over:
                    followed.close()


def _add_chair(session: Session, chair: Chair) -> None:
    if session.closed:
        raise session.why or Refusal("That table is no longer open.", Code.TABLE_CLOSED)
    session.add_chair(chair)
