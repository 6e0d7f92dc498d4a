"""The matches of a table, one after another."""

from __future__ import annotations

import asyncio
import contextlib
from collections.abc import Callable
from typing import NamedTuple

from briscola.v1.keeping_pb2 import OwnMatch, StoredTable, TablePerson
from briscola_node import limits
from briscola_node.match.charter import CheckedCharter
from briscola_node.match.peers.choice import Question
from briscola_node.match.verdict import Verdict
from briscola_node.net import clock
from briscola_node.refusal import Code, Refusal
from briscola_node.service.matches.match import RunningMatch
from briscola_node.service.matches.mesh import Ways
from briscola_node.service.runtime.resources import Resources
from briscola_node.service.tables.links import TableLinks
from briscola_node.service.tables.scorer import Scorer
from briscola_node.table.commitment import MatchStatus
from briscola_node.table.machine import TableMachine
from briscola_node.table.state import id_prefix, no_longer_open

# How long we watch a match that the table has left behind, and of which we hear nothing more.
OUTLIVED_S = 5.0


class TableOfMatches(NamedTuple):
    """What `Play` needs of its table."""

    settle: Callable[[], None]
    lose_match: Callable[[list[str], Refusal], None]  # Gets our people in a match that stopped with no ending, and why.
    close: Callable[[Refusal], None]


class Play:
    """Plays the match that the machine has signed, watches any other, and tells the machine how ours goes.

    `match` is the one that is unfinished here, if any.
    """

    def __init__(
        self,
        resources: Resources,
        running: list[RunningMatch],
        machine: TableMachine,
        links: TableLinks,
        scorer: Scorer,
        table: TableOfMatches,
    ) -> None:
        self._resources, self._running, self._machine = resources, running, machine
        self._links, self._scorer, self._table = links, scorer, table
        self.match: RunningMatch | None = None
        self.verdict: Verdict | None = None  # Of the last match that we saw to its end.
        self._reported_at: float | None = None  # When the machine was told of the match's verdict.
        self._done: bytes = b""  # The last call that we have seen to its end, or cannot watch.
        self._watch_after = 0.0
        self._outlived_at: float | None = None  # Since when the table has gone on without the match that we watch.
        self._heeded = machine.state.call.id, machine.state.call.bench_call.number  # The last call from the bench.
        self._closed = False

    def begin(self, charter: CheckedCharter, own: OwnMatch, table: StoredTable) -> None:
        match = self._new_match(own.call, charter, own)
        if charter.member_keys[0] == self._machine.node:  # Watchers try the first member first.
            others = (node for node in table.state.nodes if node.key not in charter.member_keys)
            present = {person.node for person in table.state.people if not person.left}
            match.mesh.watchers.expect(node.key for node in others if node.key in present and not node.away)
        match.begin(table, self._links.addresses.all_signed(), attended=self._machine.attended)
        self._replace(match)

    async def resume(self) -> None:
        """Take up the stored match. If the journal does not have it, it has ended or never began."""
        own = self._machine.match
        charter = CheckedCharter.read(own.charter)
        if any(match.match_id == charter.match_id for match in await self._resources.storage.resumable()):
            with contextlib.suppress(Refusal):  # A damaged journal must not keep us from the table.
                match = self._new_match(own.call, charter, own)
                await match.resume(self._links.addresses.all_signed(), attended=self._machine.attended)
                self._replace(match)
                for signed in match.mesh.addresses.all_signed():  # The journal may know of moves that the table missed.
                    self._links.addresses.hear(signed, charter.member_keys)
        if self.match is None:
            self._machine.note_loss(clock.now(), begun=True)
            self._recount(charter.match_id)
            self._recount_earlier_part(charter)

    def review(self) -> None:
        """Call it after every input to the machine, and on every tick."""
        if match := self.match:
            if match.lifetime.verdict or match.lifetime.closed:
                self._review_end(match)
            else:
                self._review_play(match)
        call, match = self._machine.state.call, self.match
        # We first see the last match to its end, which may still be on its way to us.
        free = match is None or (match.interrupted and match.call == call.after.call and not match.has_seats)
        others = call.charter and call.id != self._done and self._machine.node not in call.members
        if free and others and not self._closed and clock.now() >= self._watch_after:
            self._watch(call.id, call.charter)

    def close(self) -> None:
        match, self.match, self._closed = self.match, None, True
        if match:
            if match.interrupted and not match.lifetime.closed:
                match.driver.end_here()
            match.let_go()

    def _new_match(self, call: bytes, charter: CheckedCharter, own: OwnMatch) -> RunningMatch:
        links, known = self._links, {person.id: person for person in self._machine.people}
        # An owner who left in mid-match is not among our people until the resume is done, but has the same id as ever.
        owner = id_prefix(self._machine.node)
        people = {seat: known.get(one, TablePerson(owner=one == owner)) for seat, one in own.seats.items()}
        ways = Ways(links.secret, links.came_by if charter.member_keys[0] == links.via else (), links.hint, links.relay)
        return RunningMatch(self._resources, self._running, call, charter, people, ways, self._on_news)

    def _watch(self, call: bytes, payload: bytes) -> None:
        try:
            charter = CheckedCharter.read(payload)
        except Refusal:
            charter = None
        # A keeper that leaves us out of the call and puts us in the charter is trying to get our signature.
        if charter is None or self._machine.node in charter.member_keys:
            self._done = call
            return
        match = self._new_match(call, charter, OwnMatch())
        match.begin(StoredTable(), self._links.addresses.all_signed(), attended=True)
        self._replace(match)

    def _replace(self, match: RunningMatch | None) -> None:
        old, self.match, self._reported_at, self._outlived_at = self.match, match, None, None
        if old:
            self._done = old.call
            if old.interrupted and not old.lifetime.closed:
                old.driver.hand_over()
            old.let_go()

    def _on_news(self) -> None:
        # The match is in the middle of its own work, and has yet to show the ending. So the table waits its turn.
        asyncio.get_running_loop().call_soon(self._table.settle)

    def _review_play(self, match: RunningMatch) -> None:
        """Our own match goes on whatever the table does. It ends from another member's record, or as its people say."""
        machine, driver = self._machine, match.driver
        if match.watching:
            outlived = machine.in_touch and machine.state.call.id != match.call
            self._outlived_at = (self._outlived_at or clock.now()) if outlived else None
            if self._outlived_at and clock.now() - self._outlived_at > OUTLIVED_S:
                match.lifetime.close()
            return
        for seat, name, kind in machine.players():
            match.name_player(seat, name, kind)
        driver.attend(machine.attended)
        machine.note_question(driver.question if match.has_seats else Question(), clock.now())
        if answer := machine.answer:
            driver.stop_waiting(answer)
        self._heed_bench(match)

    def _heed_bench(self, match: RunningMatch) -> None:
        """Sign a pause, or its end, for somebody without a seat. In a room that would speak for our player's chips."""
        call = self._machine.state.call
        asked = call.bench_call
        if call.id != match.call or (call.id, asked.number) == self._heeded:
            return
        self._heeded = call.id, asked.number

        async def sign() -> None:
            with contextlib.suppress(Refusal):  # A player has just done the same, or the match is ending.
                chair = match.chair_for(asked.seat, owner=False)
                await match.driver.move(chair, "pause" if asked.pause else "go_on", None)

        if asked.number and asked.seat in self._machine.match.seats and not match.charter.settings.room:
            match.lifetime.spawn(sign())

    def _review_end(self, match: RunningMatch) -> None:
        machine, verdict = self._machine, match.lifetime.verdict
        if verdict and self._reported_at is None:
            self._reported_at = clock.now()
            (machine.note_watched if match.watching else machine.note_end)(match.ended(), clock.now())
        if verdict and not verdict.goes_on:
            if match.went_on_without_us:
                self._table.lose_match([], _gone_on())
            else:
                self.verdict = verdict
                self._scorer.count(verdict, in_touch=machine.in_touch)
            self._replace(None)
        elif match.lifetime.closed:
            self._review_loss(match)
        else:
            self._review_interruption(match)

    def _review_interruption(self, match: RunningMatch) -> None:
        """End the match as it stands, unless we may yet play or watch a charter that goes on from it."""
        machine, call = self._machine, self._machine.state.call
        # Without a keeper we cannot learn whether a new charter is coming. We then wait as long as the players would.
        recent = self._reported_at is not None and clock.now() - self._reported_at <= limits.CONTINUE_S
        to_watch = call.after.call == match.call and machine.node not in call.members
        if match.watching:
            awaited = match.call in (call.id, call.after.call) if machine.in_touch else recent
        else:
            # The machine may have signed the next part already, which we have yet to begin.
            awaited = machine.match_status is MatchStatus.INTERRUPTED or machine.match.call != match.call
            awaited |= to_watch and (machine.in_touch or recent)
        # In a cut, each half may stop the match to fill the other's seats. If the keeper has called a charter without
        # us, it has gone on with the other half, and our own half ends here.
        match.passed_over |= bool(to_watch and call.charter and match.has_seats)
        if match.passed_over or not awaited:
            match.driver.end_here()

    def _review_loss(self, match: RunningMatch) -> None:
        if not match.watching:
            why = match.lifetime.why or no_longer_open()
            if why.code is Code.FILE_ERROR:
                # The match is still in its journal, and only a node that returns to the table can take it up again.
                self._table.close(why)
                return
            people = list(self._machine.match.seats.values())
            self._machine.note_loss(clock.now(), begun=match.begun)
            self._table.lose_match(people, why)
            self._recount_earlier_part(match.charter)
        elif match.begun and match.lifetime.why and not self._machine.in_touch:
            self._table.lose_match(
                [], match.lifetime.why
            )  # With no keeper either, nothing says that there is more to watch.
        rest_s = 0 if self._outlived_at else OUTLIVED_S
        self._replace(None)
        if match.watching:
            self._done, self._watch_after = b"", clock.now() + rest_s

    def _recount_earlier_part(self, charter: CheckedCharter) -> None:
        """If this charter was to continue a match, that match has ended where it was interrupted."""
        if earlier := charter.message.continues.match_id:
            self._recount(earlier)

    def _recount(self, match_id: bytes) -> None:
        """Score a match that may have a record here, though we have had no verdict of it."""

        async def when_written() -> None:
            if await self._resources.storage.has_ended(match_id) and not self._closed:
                await self._scorer.recount(match_id)

        self._resources.tasks.spawn(when_written())


def _gone_on() -> Refusal:
    return Refusal("You were away too long, so the others went on without you.", Code.MATCH_OVER)
