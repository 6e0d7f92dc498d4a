"""One match of a lasting table, as this node plays or watches it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import Self

from briscola.v1.events_pb2 import Autopilot
from briscola.v1.journal_pb2 import SavedChair
from briscola.v1.keeping_pb2 import CallEnded, TablePerson
from briscola.v1.table_pb2 import Welcome
from briscola.v1.transcript_pb2 import Charter, Seat, Signed
from briscola_node.match.charter import CheckedCharter
from briscola_node.match.continuation import continuing, lost_seats
from briscola_node.net import clock
from briscola_node.net.invite import Invite
from briscola_node.service.chair import Chair
from briscola_node.service.driver import Driver, begin_match, resume_match
from briscola_node.service.parts import NodeParts
from briscola_node.service.session import Session
from briscola_node.service.sessions import Sessions
from briscola_node.store.home import new_token


class TableMatch:
    """A session with a chair for each of our seats, and one to watch from. The table's places follow these chairs.

    The chairs belong to the match and not to people, so a seat can change hands, and a latecomer can be shown it all.
    """

    driver: Driver  # From `begin` or `resume` on.

    def __init__(
        self,
        parts: NodeParts,
        sessions: Sessions,
        call: bytes,
        charter: CheckedCharter,
        people: Mapping[int, TablePerson] | None,
        invite: Invite,
        came_by: Iterable[str],
    ) -> None:
        """`people` are those in this node's seats, or None if it only watches. `came_by` leads to the first member."""
        self.call, self.charter, self._parts, self._sessions = call, charter, parts, sessions
        welcome = Welcome(table_id=charter.message.table_id, settings=charter.settings, host=charter.member_names[0])
        self.session = Session(
            parts, sessions, welcome, invite, parts.signer.key, watching=people is None, came_by=tuple(came_by)
        )
        self._seats: dict[int, Chair] = {}
        self._players: dict[int, tuple[str, str]] = {}  # What the match has been told since this node started.
        for number, person in (people or {}).items():
            seat, bot = charter.message.seats[number], person.autopilot if person.kind == "bot" else ""
            self._seats[number] = self._add_chair(seat.name, seat.kind, owner=person.owner, nonce=seat.nonce, bot=bot)
        self._public = self._add_chair("", "bot", owner=False)
        # Only the owner is told of the record, and so needs a chair even without a seat.
        seated = any(chair.owner for chair in self._seats.values())
        self._owners = self._public if seated else self._add_chair(welcome.host, "player", owner=True)
        self.closing_since: float | None = None  # Since when the table has gone on without this match.

    @property
    def watching(self) -> bool:
        return self.session.watching

    @property
    def has_seats(self) -> bool:
        return bool(self._seats)

    @property
    def begun(self) -> bool:
        return self._public.log.latest("seated").HasField("seated")

    @property
    def interrupted(self) -> bool:
        return self.session.verdict is not None and self.session.verdict.goes_on

    @property
    def went_on_without_us(self) -> bool:
        """Whether the ending that we have is only that of a part, because others took our seats."""
        verdict = self.session.verdict
        return bool(verdict and set(lost_seats(verdict.evidence, verdict.ending)) & self._seats.keys())

    def begin(self, whereabouts: Iterable[Signed], on_news: Callable[[], None], *, attended: bool) -> Self:
        self._sessions.add_match_of_table(self.session, on_news)
        self.driver = begin_match(self.session, self._parts, self.charter, (), attended=attended)
        self.learn(whereabouts)
        return self

    async def resume(self, hint: str, on_news: Callable[[], None], *, attended: bool) -> Self:
        saved = await self._parts.storage.read(self.charter.match_id)
        self.driver = await resume_match(self.session, self._parts, self.charter, saved, hint, attended=attended)
        self._sessions.add_match_of_table(self.session, on_news)
        self.driver.start()
        return self

    def learn(self, whereabouts: Iterable[Signed]) -> None:
        for signed in whereabouts:
            self.session.hear_whereabouts(signed)

    def chair_for(self, seat: int | None, *, owner: bool) -> Chair:
        return (self._owners if owner else self._public) if seat is None else self._seats[seat]

    def set_autopilot(self, seat: int, autopilot: Autopilot) -> None:
        self.session.set_autopilot(self._seats[seat], autopilot)

    def name_player(self, seat: int, name: str, kind: str) -> None:
        """Have the record credit whoever has one of our seats now."""
        if self.charter.message.seats[seat].kind != "player" and self._players.get(seat) != (name, kind) and self.begun:
            self._players[seat] = name, kind
            self.driver.give_seat(seat, name, kind)

    def ended(self) -> CallEnded:
        """What the keeper is told, once the match has a verdict."""
        verdict = self.session.verdict
        assert verdict
        ended = CallEnded(call=self.call, winners=verdict.ending.winners, lost=verdict.lost_seats)
        if verdict.goes_on:
            seats = enumerate(self.charter.message.seats)
            kept = [Seat() if n in verdict.lost_seats else Seat(name=seat.name, kind=seat.kind) for n, seat in seats]
            ended.rest.CopyFrom(continuing(Charter(seats=kept), verdict))
        return ended

    def outlived_for_s(self, outlived: bool) -> float:
        """For how long the table has seemed to be going on without this match."""
        self.closing_since = (self.closing_since or clock.now()) if outlived else None
        return clock.now() - self.closing_since if self.closing_since else 0.0

    def let_go(self) -> None:
        """No client needs it any more. An ended match stays for any member that has yet to learn the ending."""
        if not self.session.over or self.watching:
            self.session.close()
        for chair in self.session.chairs:
            chair.leave()

    def _add_chair(self, name: str, kind: str, *, owner: bool, nonce: bytes = b"", bot: str = "") -> Chair:
        saved = SavedChair(token=new_token(), kind=kind, nonce=nonce, bot=bot, name=name, owner=owner)
        self.session.add_chair(chair := Chair(saved, self._parts.signer))
        return chair
