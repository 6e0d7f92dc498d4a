"""Runs one replica of a match in a real node."""

from __future__ import annotations

import asyncio
from collections.abc import Sequence

from briscola.v1.events_pb2 import Turn
from briscola.v1.journal_pb2 import Entry, Score
from briscola.v1.table_pb2 import Envelope
from briscola.v1.transcript_pb2 import Signed
from briscola_node import limits
from briscola_node.game.needs import parse_move
from briscola_node.match.peers.choice import Answer, Question
from briscola_node.match.replica import Replica
from briscola_node.match.verdict import Verdict
from briscola_node.net import clock
from briscola_node.refusal import Code, Refusal
from briscola_node.service.matches.autopilot import Autopilots
from briscola_node.service.matches.chair import Chair
from briscola_node.service.matches.effect_loop import EffectLoop
from briscola_node.service.matches.lifetime import Lifetime, Progress
from briscola_node.service.matches.mesh import Mesh
from briscola_node.service.matches.outlets import NodeOutlets
from briscola_node.service.runtime.resources import Resources

TICK_S = 0.1
# Links cannot send while we compute, so before a shuffle or an audit they get this many short waits to empty.
SEND_WAITS, SEND_WAIT_S = 4, 0.0005
# Others' actions mostly reach the disk with our next one. Any that a crash loses, their authors send again.
FLUSH_S = 1.0
# A write that takes longer than this stalls the match. See Driver.
STALL_S = 1.0
# How long an ended match stays for a member that may return.
LINGER_S = 600.0


class Driver:
    """Feeds one match its messages, moves and time, and passes the effects that it answers with to an `EffectLoop`.

    While effects wait for the disk, the match is asked for no more work and watchers are told nothing new. If the
    wait passes STALL_S, the match gets no input at all, as if the node slept. Otherwise its clock would run against a
    member who has yet to be sent our move. Meanwhile we send empty envelopes, so that nobody takes us for gone.
    """

    def __init__(
        self, resources: Resources, lifetime: Lifetime, mesh: Mesh, replica: Replica, chairs: Sequence[Chair]
    ) -> None:
        self._lifetime, self._mesh, self._replica, self._chairs = lifetime, mesh, replica, chairs
        self._charter = replica.charter
        self.autopilots = Autopilots(resources.bots, lifetime, replica, self.move)
        self._outlets = NodeOutlets(resources, lifetime, mesh, replica.charter, chairs, self.autopilots, self._written)
        self._effects = EffectLoop(self._outlets)
        self._caught_up = asyncio.Event()  # Set while no effect waits for the disk.
        self._stalled = False
        self._heard_in_stall: set[int] = set()
        self._work_due = self._feed_due = False
        self._saved_score = Score()
        self._actions = 0  # How many the links have been given credit for.
        self._progress_at = self._flushed_at = self._beat_at = clock.now()

    def save(self, entry: Entry) -> None:
        """Add to the journal something that the replica does not write itself."""
        self._effects.gather(entry)

    def start(self) -> None:
        self._lifetime.spawn(self._keep_time())
        self._lifetime.spawn(self._part_promptly())
        self._carry_out()

    def close(self) -> None:
        self._save_score()
        self._effects.stop()
        self._effects.flush()
        self._outlets.touch_journal()
        self._caught_up.set()

    # From other nodes.

    def hear(self, member: int, envelope: Envelope, at: float) -> None:
        if self._stalled:
            self._heard_in_stall.add(member)  # What it said is lost. Our next status will show what we lack.
        else:
            self._replica.receive(member, envelope, at)
            self._carry_out()

    def hear_record(self, theirs: Verdict) -> None:
        if not self._stalled:
            self._replica.hear_record(theirs, clock.now())
            self._carry_out()

    def note_down(self, member: int, at: float) -> None:
        if not self._stalled:
            self._replica.note_down(member, at, clock.now())

    def note_whereabouts(self, signed: Signed) -> None:
        self.save(Entry(whereabouts=signed))

    def link_changed(self, member: int) -> None:
        self._effects.forget_statuses(member)
        if not self._stalled:
            self._tell_of_link(member)
            self._carry_out()

    def _tell_of_link(self, member: int) -> None:
        # If one of two links has closed, what was queued on it is lost, so the other counts as new.
        if self._charter.member_keys[member] in self._mesh.links:
            self._replica.link(member, clock.now())
        else:
            self._replica.unlink(member, clock.now())

    # From this node's clients.

    async def move(self, chair: Chair, word: str, turn: int | None, by: str = "") -> None:
        """Returns when the move is on disk and on its way, so that a client that then leaves does not lose it."""
        self._replica.move(await self._seat_when_ready(chair), word, turn, clock.now(), by=by)
        self._carry_out()
        await self._all_carried_out()
        if parse_move(word) == "resign":  # The match has only noted it, and signs it as its next piece of work.
            self._work_now()
            await self._all_carried_out()

    async def _all_carried_out(self) -> None:
        # Another write may begin between the end of one and our waking.
        while self._effects.waiting and not self._lifetime.closed:
            await self._caught_up.wait()

    async def signal(self, chair: Chair, word: str) -> None:
        self._replica.signal(await self._seat_when_ready(chair), word, clock.now())
        self._carry_out()

    def view(self, chair: Chair) -> Turn | None:
        return None if chair.seat is None else self._replica.view(chair.seat, clock.now())

    async def _seat_when_ready(self, chair: Chair) -> int:
        if chair.seat is None:
            raise Refusal("You have no seat at this table.", Code.NOT_SEATED)
        if self._stalled:
            await self._caught_up.wait()
        if self._lifetime.closed:
            raise Refusal("You have left this table.", Code.LEFT_TABLE)
        return chair.seat

    # From the table that the match is played at.

    def attend(self, attended: bool) -> None:
        """Say whether people are at the screens. If so they, and no clock, end a match that has lost its nodes."""
        self._replica.attend(attended)

    @property
    def question(self) -> Question:
        """What the people have yet to choose, now that seats are past their grace time."""
        return self._replica.question

    def stop_waiting(self, answer: Answer) -> None:
        """Answer the `question`. If the match is to go on, its verdict then says so."""
        self._replica.stop_waiting(answer, clock.now())
        self._carry_out()

    def give_seat(self, seat: int, name: str, kind: str) -> None:
        """Say who plays one of our seats now. If that is no news, nothing happens."""
        self._replica.hand_over(seat, name, kind, clock.now())
        self._carry_out()

    def end_here(self) -> None:
        """End an interrupted match, since no charter goes on from it."""
        self._outlets.end_here()

    def hand_over(self) -> None:
        """A charter goes on from the interrupted match. We stay only to tell members that are behind how it ended."""
        self._outlets.hand_over()

    # Effects.

    def _carry_out(self, *, more_work: bool = True) -> None:
        """Call it after every input to the match."""
        lifetime, replica = self._lifetime, self._replica
        if lifetime.closed:
            return
        with lifetime.close_on_error():
            if replica.verdict and not lifetime.over:
                lifetime.advance(Progress.DECIDED)
                self._feed_due = True
            self._effects.carry_out(replica.drain())
            if lifetime.closed:
                return
            self._review()
            if self._effects.waiting:
                if self._caught_up.is_set():
                    self._progress_at = clock.now()
                self._caught_up.clear()
                return
            self._caught_up.set()
            if self._feed_due:
                self._feed_due = False
                self._mesh.watchers.feed(replica, clock.now())
            if more_work and not self._work_due:
                self._work_due = True
                asyncio.get_running_loop().call_soon(self._work)

    def _review(self) -> None:
        lifetime, replica = self._lifetime, self._replica
        for chair in self._chairs:
            if chair.open_turn and not replica.turn_is_open(chair.open_turn.seat):
                chair.open_turn = None
        if fresh := len(replica.transcript) - self._actions:
            self._actions += fresh
            self._mesh.links.allow_more(fresh * limits.MESSAGES_AN_ACTION)
        ended = lifetime.progress is Progress.ENDED and not self._effects.waiting
        if ended and replica.farewell_done(clock.now()) and not self._mesh.watchers.awaited(clock.now()):
            lifetime.advance(Progress.PARTED)
            self._outlets.drop_journal()

    def _written(self) -> None:
        self._progress_at = clock.now()
        with self._lifetime.close_on_error():
            self._effects.written()
            if self._stalled and not self._effects.waiting:
                self._end_stall()
        self._carry_out()

    def _work(self, waits: int = SEND_WAITS) -> None:
        if waits and self._replica.long_work_ahead and not self._mesh.links.idle:
            asyncio.get_running_loop().call_later(SEND_WAIT_S, self._work, waits - 1)
            return
        self._work_due = False
        self._work_now()

    def _work_now(self) -> None:
        if not (self._lifetime.closed or self._effects.waiting):
            with self._lifetime.close_on_error():
                self._carry_out(more_work=self._replica.work(clock.now()))

    # Time.

    async def _keep_time(self) -> None:
        lifetime, needed_at = self._lifetime, clock.now()
        while True:
            parted = lifetime.progress is Progress.PARTED
            await asyncio.sleep(limits.HEARTBEAT_S if parted else TICK_S)
            now = clock.now()
            with lifetime.close_on_error():
                self._tick(now)
            if lifetime.progress is not Progress.PARTED:
                needed_at = now
            # A member that lost by absence may yet come back to ask how the match ended.
            awaited = self._replica.not_ended and not self._mesh.watching
            if (parted and not (awaited or lifetime.at_table)) or now - needed_at > LINGER_S:
                lifetime.close()

    async def _part_promptly(self) -> None:
        """The members may have ended before we did, and then there is no need to wait for the next tick."""
        await self._lifetime.reached(Progress.ENDED)
        self._carry_out()

    def _tick(self, now: float) -> None:
        self._stalled |= self._effects.waiting and now - self._progress_at > STALL_S
        if self._stalled:
            if now - self._beat_at >= limits.HEARTBEAT_S:
                self._beat_at = now
                self._mesh.broadcast(Envelope())
            return
        self._replica.note_outage(self._mesh.relay_is_out, now)
        self._replica.tick(now)
        self._feed_due = True
        self._carry_out()
        if now - self._flushed_at > FLUSH_S and self._lifetime.progress is not Progress.PARTED:
            self._flushed_at = now
            self._save_score()
            self._effects.flush()
            self._outlets.touch_journal()
        elif self._outlets.unmarked:  # On the clock, so that no move waits for it.
            self._outlets.touch_journal()

    def _save_score(self) -> None:
        """The list of unfinished matches shows it, and cannot afford to replay each of them."""
        if (score := self._replica.score) != self._saved_score:
            self._saved_score = score
            self._effects.gather(Entry(score=score))

    def _end_stall(self) -> None:
        self._stalled = False
        for member in self._charter.members:
            if member != self._replica.me:
                self._tell_of_link(member)
        for member in self._heard_in_stall:
            if self._charter.member_keys[member] in self._mesh.links:
                self._replica.receive(member, Envelope(), clock.now())
        self._heard_in_stall.clear()
