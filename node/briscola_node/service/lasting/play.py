"""The matches of a lasting table, one after another."""

from __future__ import annotations

import asyncio
import contextlib
from collections.abc import Callable

from briscola.v1.keeping_pb2 import OwnMatch, TablePerson
from briscola_node import limits
from briscola_node.match.charter import CheckedCharter
from briscola_node.match.peers.choice import Question
from briscola_node.match.verdict import Verdict
from briscola_node.net import clock
from briscola_node.refusal import Code, Refusal
from briscola_node.service.lasting.table_match import TableMatch
from briscola_node.service.lasting.wires import Wires
from briscola_node.service.parts import NodeParts
from briscola_node.service.sessions import Sessions
from briscola_node.table.commitment import Part
from briscola_node.table.machine import TableMachine

# How long we watch a match that the table has left behind, and of which we hear nothing more.
OUTLIVED_S = 5.0


class Play:
    """Plays the match that the machine has signed, watches any other, and tells the machine how ours goes.

    `match` is the one that is unfinished here, if any. Each input is followed by a call of `changed`.
    """

    def __init__(
        self,
        parts: NodeParts,
        sessions: Sessions,
        machine: TableMachine,
        wires: Wires,
        changed: Callable[[], None],
        finished: Callable[[Verdict], object],
        recount: Callable[[bytes], None],
        lost: Callable[[list[str], Refusal], None],
        leave: Callable[[Refusal], None],
    ) -> None:
        """`lost` gets our people in a match that has stopped here with no ending, and why. `leave` closes the table.

        `recount` gets the id of a match that may have a record here, though `finished` has had no verdict of it.
        """
        self._parts, self._sessions, self._machine, self._wires = parts, sessions, machine, wires
        self._changed, self._finished, self._lost, self._leave = changed, finished, lost, leave
        self._recount = recount
        self.match: TableMatch | None = None
        self._reported_at: float | None = None  # When the machine was told of the match's verdict.
        self._done: bytes = b""  # The last call that we have seen to its end, or cannot watch.
        self._watch_after = 0.0
        self._closed = False

    def is_unfinished(self, short_id: bytes) -> bool:
        return self.match is not None and self.match.charter.match_id.startswith(short_id)

    def begin(self, charter: CheckedCharter, own: OwnMatch) -> None:
        match = self._new_match(own.call, charter, own)
        self._replace(match.begin(self._wires.whereabouts, self._on_news, attended=self._machine.attended))

    async def resume(self, hint: str) -> None:
        """Take up the stored match. If the journal does not have it, it has ended or never began."""
        own = self._machine.match
        charter = CheckedCharter.read(own.charter)
        if any(match.match_id == charter.match_id for match in await self._parts.storage.resumable()):
            with contextlib.suppress(Refusal):  # A damaged journal must not keep us from the table.
                match = self._new_match(own.call, charter, own)
                self._replace(await match.resume(hint, self._on_news, attended=self._machine.attended))
                match.learn(self._wires.whereabouts)
        if self.match is None:
            self._machine.note_loss(clock.now(), begun=True)
            self._recount(charter.match_id)
            self._recount_earlier_part(charter)

    def review(self) -> None:
        """Call it after every input to the machine, and on every tick."""
        if match := self.match:
            if match.session.verdict or match.session.closed:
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
            if match.interrupted and not match.session.closed:
                match.driver.end_here()
            match.let_go()

    def _new_match(self, call: bytes, charter: CheckedCharter, own: OwnMatch | None) -> TableMatch:
        wires, known = self._wires, {person.id: person for person in self._machine.people}
        people = {seat: known.get(person, TablePerson()) for seat, person in own.seats.items()} if own else None
        came_by = wires.came_by if charter.member_keys[0] == wires.via else ()
        invite = wires.way_to(self._machine.node)
        assert invite
        return TableMatch(self._parts, self._sessions, call, charter, people, invite, came_by)

    def _watch(self, call: bytes, payload: bytes) -> None:
        try:
            charter = CheckedCharter.read(payload)
        except Refusal:
            self._done = call
            return
        self._replace(self._new_match(call, charter, None).begin(self._wires.whereabouts, self._on_news, attended=True))

    def _replace(self, match: TableMatch | None) -> None:
        old, self.match, self._reported_at = self.match, match, None
        if old:
            self._done = old.call
            if old.interrupted and not old.session.closed:
                old.driver.hand_over()
            old.let_go()

    def _on_news(self) -> None:
        # It comes from within the match's own work, and before the ending is shown.
        asyncio.get_running_loop().call_soon(self._changed)

    def _review_play(self, match: TableMatch) -> None:
        """Our own match goes on whatever the table does. It ends from another member's record, or as its people say."""
        machine, driver = self._machine, match.driver
        if match.watching:
            if match.outlived_for_s(machine.in_touch and machine.state.call.id != match.call) > OUTLIVED_S:
                match.session.close()
            return
        for seat, name, kind in machine.players():
            match.name_player(seat, name, kind)
        driver.attend(machine.attended)
        machine.note_question(driver.question if match.has_seats else Question(), clock.now())
        if answer := machine.answer:
            driver.stop_waiting(answer)

    def _review_end(self, match: TableMatch) -> None:
        machine, verdict = self._machine, match.session.verdict
        if verdict and self._reported_at is None:
            self._reported_at = clock.now()
            (machine.note_watched if match.watching else machine.note_end)(match.ended(), clock.now())
        if verdict and not verdict.goes_on:
            if match.went_on_without_us:
                self._lost([], _gone_on())
            else:
                self._finished(verdict)
            self._replace(None)
        elif match.session.closed:
            self._review_loss(match)
        else:
            self._review_interruption(match)

    def _review_interruption(self, match: TableMatch) -> None:
        """End the match as it stands, unless we may yet play or watch a charter that goes on from it."""
        machine, call = self._machine, self._machine.state.call
        # Without a keeper we cannot tell what the table does, and we wait only as long as its players would.
        recent = self._reported_at is not None and clock.now() - self._reported_at <= limits.CONTINUE_S
        to_watch = call.after.call == match.call and machine.node not in call.members
        if match.watching:
            awaited = match.call in (call.id, call.after.call) if machine.in_touch else recent
        else:
            # The machine may have signed the next part already, which we have yet to begin.
            awaited = machine.part is Part.INTERRUPTED or machine.match.call != match.call
            awaited |= to_watch and (machine.in_touch or recent)
        # Each half of a cut may have stopped to fill the other's seats. The keeper's half is the one that goes on.
        match.passed_over |= bool(to_watch and call.charter and match.has_seats)
        if match.passed_over or not awaited:
            match.driver.end_here()

    def _review_loss(self, match: TableMatch) -> None:
        if not match.watching:
            why = match.session.why or Refusal("That table is no longer open.", Code.TABLE_CLOSED)
            if why.code is Code.FILE_ERROR:
                # The match is still in its journal, and only a node that returns to the table can take it up again.
                self._leave(why)
                return
            people = list(self._machine.match.seats.values())
            self._machine.note_loss(clock.now(), begun=match.begun)
            self._lost(people, why)
            self._recount_earlier_part(match.charter)
        elif match.begun and match.session.why and not self._machine.in_touch:
            self._lost([], match.session.why)  # With no keeper either, nothing says that there is more to watch.
        self._replace(None)
        if match.watching:
            self._done, self._watch_after = b"", clock.now() + (0 if match.closing_since else OUTLIVED_S)

    def _recount_earlier_part(self, charter: CheckedCharter) -> None:
        """If this charter was to continue a match, that match has ended where it was interrupted."""
        if earlier := charter.message.continues.match_id:
            self._recount(earlier)


def _gone_on() -> Refusal:
    return Refusal("You were away too long, so the others went on without you.", Code.MATCH_OVER)
