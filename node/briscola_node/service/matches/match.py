"""One match, as this node plays or watches it."""

from __future__ import annotations

import secrets
from collections.abc import Callable, Iterable, Mapping

from briscola.v1.events_pb2 import Autopilot
from briscola.v1.journal_pb2 import Entry, Opening, SavedChair
from briscola.v1.keeping_pb2 import CallEnded, StoredTable, TablePerson
from briscola.v1.transcript_pb2 import Charter, Seat, Signed
from briscola_node.match.charter import CheckedCharter
from briscola_node.match.continuation import continuing, lost_seats
from briscola_node.match.replica import Replica
from briscola_node.net import clock
from briscola_node.service.matches.chair import Chair
from briscola_node.service.matches.driver import Driver
from briscola_node.service.matches.lifetime import Lifetime
from briscola_node.service.matches.mesh import Mesh, Ways
from briscola_node.service.runtime.resources import Resources
from briscola_node.service.runtime.threads import in_thread


class RunningMatch:
    """A replica with all that it needs to run: a `driver`, a `mesh` of links, and a chair for each view."""

    def __init__(
        self,
        resources: Resources,
        running: list[RunningMatch],
        call: bytes,
        charter: CheckedCharter,
        people: Mapping[int, TablePerson],
        ways: Ways,
        on_news: Callable[[], None],
    ) -> None:
        """`people` are those in this node's seats. The match is among `running` from its start to its close."""
        self.call, self.charter, self._resources, self._running = call, charter, resources, running
        self.lifetime = Lifetime(resources.tasks, self._closing, on_news)
        self.mesh = Mesh(resources, self.lifetime, charter, ways)
        self.passed_over = False  # Whether a charter goes on from this one with others in our seats.
        self._seats: dict[int, Chair] = {}
        for seat, person in people.items():
            bot = person.autopilot if person.kind == "bot" else ""
            self._seats[seat] = Chair(seat, charter.message.seats[seat].kind, owner=person.owner, bot=bot)
        self._public = Chair(None, "watcher", owner=False)
        # Only the owner is told of the record, and so needs a chair of its own even without a seat.
        seated = any(chair.owner for chair in self._seats.values())
        self._owners = self._public if seated else Chair(None, "player", owner=True)
        self._players: dict[int, tuple[str, str]] = {}  # What the match has been told since this node started.
        self._replica = Replica(
            charter, resources.signer, resources.group, secrets.token_bytes, clock.now(), watching=self.watching
        )
        chairs = list(dict.fromkeys((*self._seats.values(), self._public, self._owners)))
        self.driver = Driver(resources, self.lifetime, self.mesh, self._replica, chairs)

    @property
    def watching(self) -> bool:
        return self.mesh.watching

    @property
    def has_seats(self) -> bool:
        return bool(self._seats)

    @property
    def begun(self) -> bool:
        return self._public.begun

    @property
    def interrupted(self) -> bool:
        return self.lifetime.verdict is not None and self.lifetime.verdict.goes_on

    @property
    def went_on_without_us(self) -> bool:
        """Whether the ending that we have is only that of a part, because others took our seats."""
        verdict = self.lifetime.verdict
        lost = lost_seats(verdict.evidence, verdict.ending) if verdict else ()
        return self.passed_over or not self._seats.keys().isdisjoint(lost)

    def begin(self, table: StoredTable, whereabouts: Iterable[Signed], *, attended: bool) -> None:
        """Sign the charter, unless we only watch. The journal keeps the `table`, so that a resume can return to it."""
        self._replica.attend(attended)
        self._replica.begin(clock.now())
        opening = Opening(charter=self.charter.payload, table=table)
        for seat, chair in self._seats.items():
            signed = self.charter.message.seats[seat]
            opening.chairs.append(SavedChair(kind=signed.kind, nonce=signed.nonce, name=signed.name, owner=chair.owner))
        self._start(whereabouts, opening)

    async def resume(self, whereabouts: Iterable[Signed], *, attended: bool) -> None:
        """Go on from the journal. Raises Refusal."""
        self._replica.attend(attended)
        try:
            saved = await self._resources.storage.read(self.charter.match_id)
            # Every action is checked again, which for a long match takes seconds.
            await in_thread(lambda: self._replica.restore(saved.entries, saved.away_s, clock.now()))
        except BaseException:
            self._resources.storage.put_down(self.charter.match_id)
            raise
        for entry in saved.entries:
            if entry.HasField("whereabouts"):
                self.mesh.addresses.hear(entry.whereabouts, self.charter.member_keys)
        self._start(whereabouts, None)

    def chair_for(self, seat: int | None, *, owner: bool) -> Chair:
        return (self._owners if owner else self._public) if seat is None else self._seats[seat]

    def set_autopilot(self, seat: int, autopilot: Autopilot) -> None:
        self.driver.autopilots.change(self._seats[seat], autopilot)

    def name_player(self, seat: int, name: str, kind: str) -> None:
        """Have the record credit whoever has one of our seats now."""
        if self.charter.message.seats[seat].kind != "player" and self._players.get(seat) != (name, kind) and self.begun:
            self._players[seat] = name, kind
            self.driver.give_seat(seat, name, kind)

    def ended(self) -> CallEnded:
        """What the keeper is told, once the match has a verdict."""
        verdict = self.lifetime.verdict
        assert verdict
        ended = CallEnded(call=self.call, winners=verdict.ending.winners, lost=verdict.lost_seats)
        if verdict.goes_on:
            seats = enumerate(self.charter.message.seats)
            kept = [Seat() if n in verdict.lost_seats else Seat(name=seat.name, kind=seat.kind) for n, seat in seats]
            ended.rest.CopyFrom(continuing(Charter(seats=kept), verdict))
        return ended

    def let_go(self) -> None:
        """The table needs it no more. An ended match stays for any node that has yet to learn the ending."""
        self.lifetime.at_table = False
        if not self.lifetime.over or self.watching:
            self.lifetime.close()

    def _start(self, whereabouts: Iterable[Signed], opening: Opening | None) -> None:
        self._running.append(self)
        if not self.watching:
            self._resources.records.enter(self.charter, self.driver.hear_record)
        if opening:
            self.driver.save(Entry(opening=opening))
        self.mesh.start(self.driver, first_deal=opening is not None)
        for signed in (*whereabouts, self._resources.location.whereabouts):
            self.mesh.hear_whereabouts(signed)
        self.driver.start()

    def _closing(self) -> None:
        self.driver.close()
        self.mesh.close()
        if not self.watching:
            self._resources.records.leave(self.charter.match_id)
        self._running.remove(self)
