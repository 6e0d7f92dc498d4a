"""Takes this node's people from a league's table to their side tables, and back."""

from __future__ import annotations

import asyncio
import contextlib
from collections.abc import Iterable
from dataclasses import dataclass

from briscola.v1.events_pb2 import MatchEnded
from briscola.v1.keeping_pb2 import TablePerson, TableState
from briscola.v1.table_link_pb2 import Summons
from briscola_node.match.charter import CheckedCharter
from briscola_node.net import clock
from briscola_node.net.invite import Invite
from briscola_node.refusal import Code, Refusal, fill, sentence
from briscola_node.service.tables.client import Client
from briscola_node.service.tables.table import Table
from briscola_node.service.tables.tournaments.grounds import Grounds
from briscola_node.service.tables.visit import Seen, Visit
from briscola_node.table.state import has_stake, no_longer_open

# How long a screen shows a match's result before it goes back to the standings by itself.
RESULT_S = 10.0


@dataclass(eq=False, slots=True)
class _Outing:
    """One person's time at one side table."""

    summons: Summons  # A replacement changes its person.
    task: asyncio.Task[None] | None = None
    client: Client | None = None
    pausing: bool = False  # Whether we have asked to pause its match, and not yet to go on.

    @property
    def seated(self) -> bool:
        return self.summons.HasField("seat")


class Escort:
    """Sits at each side table as a script would, and lets the person's own visit shadow that seat.

    So a person has one ticket for the whole tournament. The seat does not depend on that ticket, and another phone can
    take it over.
    """

    def __init__(self, grounds: Grounds) -> None:
        self._grounds, self._table, self._league = grounds, grounds.table, grounds.table.league
        self._outings: list[_Outing] = []
        self._wants_to_watch: set[str] = set()
        self._cancelled: set[bytes] = set()
        grounds.spawn(self._bring_back())

    def is_at(self, side: Table) -> bool:
        return any(outing.summons.table_id == side.table_id for outing in self._outings)

    def summoned(self, summons: Summons, side: Invite) -> None:
        """A summons is repeated for as long as its table is open, so one that cannot be obeyed now is dropped."""
        if summons.HasField("seat"):
            for outing in self._outings:
                if outing.seated and (outing.summons.table_id, outing.summons.seat) == (side.tag, summons.seat):
                    if (other := self._outing_of(summons.person)) and other is not outing:
                        self._end(other)
                    outing.summons = summons
                    return
        elif summons.person not in self._wants_to_watch:
            return
        self._wants_to_watch.discard(summons.person)
        earlier = self._outing_of(summons.person)
        if (earlier and earlier.seated) or side.tag in self._cancelled or self._has_ended(side.tag):
            return
        if earlier:
            self._end(earlier)
        self._outings.append(outing := _Outing(summons))
        outing.task = self._grounds.spawn(self._accompany(outing, side))

    def stop_watching(self, visit: Visit, *, wants_another: bool) -> None:
        """It also takes a result off the screen. Raises Refusal if the person is playing."""
        if outing := self._outing_of(visit.id):
            if outing.seated:
                raise Refusal("A match is in play. Wait for its end.", Code.MATCH_STARTED)
            self._end(outing)
        if wants_another:
            self._wants_to_watch.add(visit.id)
        else:
            self._wants_to_watch.discard(visit.id)
        if visit.seen is not Seen.NO_MATCH:
            visit.return_from_side()
            self._league.show_news(visit)

    def cancelled(self, table_ids: Iterable[bytes]) -> None:
        """These matches are not to be finished. We leave them, and take them out of the journal."""
        before, self._cancelled = self._cancelled, set(table_ids)
        if not (new := self._cancelled - before):
            return
        why = sentence("The tournament has stopped this match.")
        ending = MatchEnded(reason="abandoned", explanation=[why], sentences=[fill(why.id, why.values)])
        for side in self._grounds.tables:
            if side.table_id in new and self._may_cancel(side.state) and not (side.match and side.match.lifetime.over):
                for visit in (*side.audience, *self._table.audience):
                    if side.audience.get((visit.side or visit).id) is (visit.side or visit):
                        visit.end_unfinished_match(ending)
                side.close()
        self._grounds.resources.tasks.spawn(self._forget(new))

    def _may_cancel(self, side: TableState) -> bool:
        """A keeper has a say only over its own league's tables, and never over chips."""
        return side.league == self._table.table_id and not has_stake(side)

    async def _forget(self, table_ids: set[bytes]) -> None:
        storage = self._grounds.resources.storage
        with contextlib.suppress(Refusal):  # The journal is damaged, and whoever resumes a match is told so.
            for match in await storage.resumable():
                table_id = match.charter.table_id
                ours = table_id in table_ids and self._may_cancel(match.opening.table.state)
                if ours and not self._grounds.tables.is_at(table_id):
                    storage.files_of(CheckedCharter.read(match.opening.charter)).drop()
                    storage.put_down(match.match_id)

    def _outing_of(self, person: str) -> _Outing | None:
        return next((outing for outing in self._outings if outing.summons.person == person), None)

    def _has_ended(self, table_id: bytes) -> bool:
        """The keeper may learn of an ending later than we do."""
        matches = self._grounds.tables.matches
        ended = any(one.charter.message.table_id == table_id and one.lifetime.over for one in matches)
        return ended and not ((side := self._grounds.tables.get(table_id)) and side.match)

    async def _accompany(self, outing: _Outing, invite: Invite) -> None:
        with contextlib.suppress(Refusal):  # The next summons brings another try.
            client = await self._sit_down(outing, invite)
            while not (client.table.closed or client.visit.done or client.visit.left):
                self._let_person_follow(outing, client.visit)
                if outing.seated:
                    await self._mind_pause(outing, client)
                await client.table.settled()
        outing.task = None
        self._end(outing)

    async def _sit_down(self, outing: _Outing, invite: Invite) -> Client:
        resources, tables, summons = self._grounds.resources, self._grounds.tables, outing.summons
        at_keeper = self._table.state.keeper == self._table.machine.node
        side = (
            tables.get(invite.tag) if at_keeper else await tables.resume_side(invite.tag) or await tables.reach(invite)
        )
        if side is None:
            raise no_longer_open()
        await side.until(lambda: side.state.keeper)  # Another of our people may have reached it a moment ago.
        for visit in side.audience if outing.seated else ():
            if visit.person.name == summons.name and visit.person.kind != "watcher":
                # We have restarted, and cannot tell whether it was we who paused the match.
                outing.client, outing.pausing = Client(resources, tables, side, visit), True
                return outing.client
        own = next((one for one in self._table.machine.people if one.id == outing.summons.person), None)
        async with tables.closing_if_unwanted(side):
            fair = side.state.league == self._table.table_id and self._league.allows(invite, side.state.settings)
            if own is None or not fair:
                raise Refusal("That person is not at the table.", Code.NOT_FOUND)
        if outing.seated:
            person = TablePerson(name=summons.name, kind=own.kind, seat=summons.seat, owner=own.owner)
            person.autopilot = own.autopilot
        else:
            # A node stays at a table only for its owner's watching. The keeper's stays anyway, and needs no name.
            person = TablePerson(name="" if at_keeper else summons.name, kind="watcher", owner=not at_keeper)
        outing.client = Client.new(resources, tables, side, person)
        self._let_person_follow(outing, outing.client.visit)
        return await outing.client.arrive(accepting=outing.seated)

    def _let_person_follow(self, outing: _Outing, seat: Visit) -> None:
        """A bot has no visit at the league's table, and a person may have left it for a while."""
        visit = self._table.audience.get(outing.summons.person)
        if visit and visit.side is not seat and not visit.left:
            self._league.show_news(visit)
            seat.set_autopilot(visit.autopilot)
            visit.shadow(seat)

    async def _mind_pause(self, outing: _Outing, client: Client) -> None:
        """Pause the match while the tournament is paused, or while the clock would play for a phone that is gone."""
        here = [one for one in self._outings if one.seated and one.summons.table_id == outing.summons.table_id]
        unmanned = bool(self._table.state.settings.turn_time_ms) and any(map(self._is_unmanned, here))
        wanted = unmanned or self._league.tournament.state == "paused"
        if wanted != outing.pausing and client.visit.seen is Seen.START:
            outing.pausing = wanted
            with contextlib.suppress(Refusal):  # Another seat has done it already, or the match is ending.
                await client.move("pause" if wanted else "go_on", None, "")

    def _is_unmanned(self, outing: _Outing) -> bool:
        if outing.client and outing.client.visit.autopilot.bot:
            return False
        visit = self._table.audience.get(outing.summons.person)
        return visit is None or visit.left or visit.person.away

    def _end(self, outing: _Outing) -> None:
        self._outings.remove(outing)
        if outing.task:
            outing.task.cancel()
        if client := outing.client:
            for visit in self._table.audience:
                if visit.side is client.visit:
                    visit.shadow(None)
                    self._league.show_news(visit)
            client.leave()

    async def _bring_back(self) -> None:
        return_at: dict[Visit, float] = {}  # For each screen that still shows a match that it has left.
        while not self._table.closed:
            await self._table.settled()
            now = clock.now()
            return_at = {
                visit: return_at.get(visit, now + (RESULT_S if visit.seen is Seen.ENDING else 0))
                for visit in self._table.audience.greeted()
                if visit.seen is not Seen.NO_MATCH and not visit.at_side_table
            }
            for visit, at in return_at.items():
                if now >= at:
                    visit.return_from_side()
