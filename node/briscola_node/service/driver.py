"""The stage at which a match is played."""

from __future__ import annotations

import asyncio
import secrets
from collections.abc import Iterable

from briscola.v1.evening_pb2 import Choose
from briscola.v1.events_pb2 import Turn
from briscola.v1.journal_pb2 import Entry, Opening, Score
from briscola.v1.table_pb2 import Envelope, Hello
from briscola.v1.transcript_pb2 import Signed
from briscola_node import limits
from briscola_node.game.needs import parse_move
from briscola_node.match.charter import CheckedCharter
from briscola_node.match.peers.choice import Answer, Question
from briscola_node.match.replica import Replica
from briscola_node.match.verdict import Verdict
from briscola_node.net import clock
from briscola_node.net.link import Link
from briscola_node.refusal import Code, Refusal
from briscola_node.service.autopilot import Autopilots
from briscola_node.service.chair import Chair
from briscola_node.service.effect_loop import EffectLoop
from briscola_node.service.mesh import Mesh
from briscola_node.service.outlets import NodeOutlets
from briscola_node.service.parts import NodeParts
from briscola_node.service.session import Progress, Session
from briscola_node.service.stage import Stage
from briscola_node.service.storage import SavedMatch
from briscola_node.service.threads import in_thread

TICK_S = 0.1
# Links cannot send while we compute, so before a shuffle or an audit they get this many short waits to empty.
SEND_WAITS, SEND_WAIT_S = 4, 0.0005
# Others' actions mostly reach the disk with our next one. Any that a crash loses, their authors send again.
FLUSH_S = 1.0
# A write that takes longer than this stalls the match. See Driver.
STALL_S = 1.0
# How long an ended table stays for a member that may return, or for a client that has stopped listening.
LINGER_S = 600.0


def begin_match(
    session: Session,
    parts: NodeParts,
    charter: CheckedCharter,
    endorsements: Iterable[Signed],
    *,
    attended: bool = False,
) -> Driver:
    """Leave the lobby, and sign the charter. For `attended`, see `Driver.attend`."""
    replica = _new_replica(session, parts, charter, attended)
    replica.begin(endorsements, clock.now())
    driver = Driver(session, parts, replica)
    session.enter_match(driver, charter)
    chairs = [chair.saved for chair in session.chairs]
    opening = Opening(charter=charter.payload, secret=session.invite.secret, chairs=chairs, came_by=session.came_by)
    if parts.location.public:
        opening.MergeFrom(Opening(public_addresses=parts.location.public, port=parts.location.port))
    driver.start([Entry(opening=opening), *(Entry(whereabouts=signed) for signed in session.all_whereabouts())])
    return driver


async def resume_match(
    session: Session, parts: NodeParts, charter: CheckedCharter, saved: SavedMatch, hint: str, *, attended: bool = False
) -> Driver:
    """Replay the journal into a session that nothing else uses yet. The caller then starts the driver."""
    replica = _new_replica(session, parts, charter, attended)
    # Every action is checked again, which for a long match takes seconds.
    await in_thread(lambda: replica.restore(saved.entries, saved.away_s, clock.now()))
    driver = Driver(session, parts, replica, hint)
    session.enter_match(driver, charter)
    for entry in saved.entries:
        if entry.HasField("whereabouts"):
            session.recall_whereabouts(entry.whereabouts)
    return driver


def _new_replica(session: Session, parts: NodeParts, charter: CheckedCharter, attended: bool) -> Replica:
    replica = Replica(charter, parts.signer, parts.group, secrets.token_bytes, clock.now(), watching=session.watching)
    replica.attend(attended)
    return replica


class Driver(Stage):
    """Feeds one match its messages, moves and time, and passes the effects that it answers with to an `EffectLoop`.

    While effects wait for the disk, the match is asked for no more work and watchers are told nothing new. If the
    wait passes STALL_S, the match gets no input at all, as if the node slept. Otherwise its clock would run against a
    member who has yet to be sent our move. Meanwhile we send empty envelopes, so that nobody takes us for gone.
    """

    def __init__(self, session: Session, parts: NodeParts, replica: Replica, hint: str = "") -> None:
        """`hint` is an address that the user gave for one of the members."""
        self._session, self._replica, self._charter = session, replica, replica.charter
        self._mesh = Mesh(session, parts, replica.charter, hint, self._note_down)
        self._autopilots = Autopilots(session, parts.bots, lambda seat, word: replica.signal(seat, word, clock.now()))
        self._outlets = NodeOutlets(session, parts, replica.charter, self._autopilots, self._written)
        self._effects = EffectLoop(self._outlets)
        self._caught_up = asyncio.Event()  # Set while no effect waits for the disk.
        self._stalled = False
        self._heard_in_stall: set[int] = set()
        self._work_due = self._feed_due = False
        self._saved_score = Score()
        self._actions = 0  # How many the links have been given credit for.
        self._progress_at = self._flushed_at = self._beat_at = clock.now()

    def start(self, first_entries: Iterable[Entry] = ()) -> None:
        session = self._session
        for entry in first_entries:
            self._effects.gather(entry)
        for member, key in enumerate(self._charter.member_keys):
            if key in session.links:
                self._replica.link(member, clock.now())
        self._mesh.start()
        session.spawn(self._keep_time())
        session.spawn(self._part_promptly())
        self._carry_out()
        session.advertise()

    # From other nodes.

    def admit(self, hello: Hello) -> None:
        member = self._charter.member_with(hello.key)
        if member is None:
            raise Refusal(
                "That table is full, and its match has started. You can follow it with: briscola watch",
                Code.MATCH_STARTED,
            )
        if hello.purpose != Hello.PURPOSE_RETURN or member == self._replica.me:
            raise Refusal(
                "You have a seat in that match already. Return to it with: briscola resume", Code.ALREADY_SEATED
            )

    def linked(self, link: Link) -> None:
        if (member := self._charter.member_with(link.peer)) is None:
            link.close(Refusal("The table is full.", Code.TABLE_FULL))
            return
        if not self._session.watching:
            self._session.send_whereabouts(link)
        self._link_changed(member)

    def unlinked(self, link: Link) -> None:
        if (member := self._charter.member_with(link.peer)) is not None:
            self._link_changed(member)
            if link.why and link.why.code is Code.LEFT_TABLE:
                self._note_down(link.peer, clock.now())

    def hear_record(self, theirs: Verdict) -> None:
        if not self._stalled:
            self._replica.hear_record(theirs, clock.now())
            self._carry_out()

    def _note_down(self, node: bytes, at: float) -> None:
        if (member := self._charter.member_with(node)) is not None and not self._stalled:
            self._replica.note_down(member, at, clock.now())

    def hear(self, link: Link, envelope: Envelope) -> None:
        if (member := self._charter.member_with(link.peer)) is None:
            return
        if self._stalled:
            self._heard_in_stall.add(member)  # What it said is lost. Our next status will show what we lack.
        else:
            self._replica.receive(member, envelope, link.heard_at)
            self._carry_out()

    def note_whereabouts(self, signed: Signed) -> None:
        self._effects.gather(Entry(whereabouts=signed))

    def _link_changed(self, member: int) -> None:
        self._effects.forget_statuses(member)
        if not self._stalled:
            self._tell_of_link(member)
            self._carry_out()

    def _tell_of_link(self, member: int) -> None:
        # If one of two links has closed, what was queued on it is lost, so the other counts as new.
        if self._charter.member_keys[member] in self._session.links:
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
        while self._effects.waiting and not self._session.closed:
            await self._caught_up.wait()

    async def signal(self, chair: Chair, word: str) -> None:
        self._replica.signal(await self._seat_when_ready(chair), word, clock.now())
        self._carry_out()

    def choose(self, chair: Chair, choice: Choose) -> None:
        question = self.question
        if choice.take_win and chair.seat in question.winners:
            self.stop_waiting(Answer.TAKE_WIN)
        elif choice.void and chair.seat is not None and question.allows(Answer.VOID):
            self.stop_waiting(Answer.VOID)
        elif not (choice.wait and question.seats):
            super().choose(chair, choice)

    def view(self, chair: Chair) -> Turn | None:
        return None if chair.seat is None else self._replica.view(chair.seat, clock.now())

    async def _seat_when_ready(self, chair: Chair) -> int:
        if chair.seat is None:
            raise Refusal("You have no seat at this table.", Code.NOT_SEATED)
        if self._stalled:
            await self._caught_up.wait()
        if self._session.closed:
            raise Refusal("You have left this table.", Code.LEFT_TABLE)
        return chair.seat

    def autopilot_changed(self, chair: Chair) -> None:
        self._autopilots.changed(chair)

    def close(self) -> None:
        if not (self._session.over or self._session.watching):
            # Behind a firewall that drops calls, the others could not otherwise tell our leaving from a broken network.
            self._session.links.close_all(Refusal("You have left this table.", Code.LEFT_TABLE))
        self._save_score()
        self._effects.stop()
        self._effects.flush()
        self._outlets.touch_journal()
        self._caught_up.set()

    # From the table that the match is played at.

    def attend(self, attended: bool) -> None:
        """Say whether people are at the screens. If so they, and no clock, end a match that has lost its nodes."""
        self._replica.attend(attended)

    @property
    def question(self) -> Question:
        """What the people have yet to choose, now that seats are past their grace time."""
        return self._replica.question

    @property
    def has_company(self) -> bool:
        """Whether we are linked to a member that is still playing."""
        return any(self._charter.member_keys[member] in self._session.links for member in self._replica.not_ended)

    def stop_waiting(self, answer: Answer) -> None:
        """Answer the `question`. If the match is to go on, the session is then told that it is interrupted."""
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
        session, replica = self._session, self._replica
        if session.closed:
            return
        with session.close_on_error():
            if replica.verdict and not session.over:
                session.advance(Progress.DECIDED)
                session.advertise()
                self._feed_due = True
            self._effects.carry_out(replica.drain())
            if session.closed:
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
                session.watchers.feed(replica, clock.now())
            if more_work and not self._work_due:
                self._work_due = True
                asyncio.get_running_loop().call_soon(self._work)

    def _review(self) -> None:
        session, replica = self._session, self._replica
        for chair in session.chairs:
            if chair.open_turn and not replica.turn_is_open(chair.open_turn.seat):
                chair.close_turn()
        if fresh := replica.action_count - self._actions:
            self._actions += fresh
            session.links.allow_more(fresh * limits.MESSAGES_AN_ACTION)
        if session.progress is Progress.ENDED and not self._effects.waiting and replica.farewell_done(clock.now()):
            session.advance(Progress.PARTED)
            self._outlets.drop_journal()

    def _written(self) -> None:
        self._progress_at = clock.now()
        with self._session.close_on_error():
            self._effects.written()
            if self._stalled and not self._effects.waiting:
                self._end_stall()
        self._carry_out()

    def _work(self, waits: int = SEND_WAITS) -> None:
        if waits and self._replica.long_work_ahead and not self._session.links.idle:
            asyncio.get_running_loop().call_later(SEND_WAIT_S, self._work, waits - 1)
            return
        self._work_due = False
        self._work_now()

    def _work_now(self) -> None:
        if not (self._session.closed or self._effects.waiting):
            with self._session.close_on_error():
                self._carry_out(more_work=self._replica.work(clock.now()))

    # Time.

    async def _keep_time(self) -> None:
        session, needed_at = self._session, clock.now()
        while True:
            parted = session.progress is Progress.PARTED
            await asyncio.sleep(limits.HEARTBEAT_S if parted else TICK_S)
            now = clock.now()
            with session.close_on_error():
                self._tick(now)
            if session.progress is not Progress.PARTED or any(chair.listeners for chair in session.chairs):
                needed_at = now
            # A member that lost by absence may yet come back to ask how the match ended.
            awaited = self._replica.not_ended and not session.watching
            if (parted and not (awaited or session.wanted)) or now - needed_at > LINGER_S:
                session.close()

    async def _part_promptly(self) -> None:
        """The members may have ended before we did, and then there is no need to wait for the next tick."""
        await self._session.reached(Progress.ENDED)
        self._carry_out()

    def _tick(self, now: float) -> None:
        self._stalled |= self._effects.waiting and now - self._progress_at > STALL_S
        if self._stalled:
            if now - self._beat_at >= limits.HEARTBEAT_S:
                self._beat_at = now
                self._session.broadcast(Envelope())
            return
        self._replica.tick(now)
        self._feed_due = True
        self._carry_out()
        if now - self._flushed_at > FLUSH_S and self._session.progress is not Progress.PARTED:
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
            if self._charter.member_keys[member] in self._session.links:
                self._replica.receive(member, Envelope(), clock.now())
        self._heard_in_stall.clear()
