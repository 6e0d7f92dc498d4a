"""One node's part in one match, from the charter to the ending.

What holds throughout:

- Whatever we sign is saved durably before it is sent, and we sign at most one action for a seat and step.
- We sign only on top of our own transcript, which never shrinks.
- After a restart we sign nothing until the other members have shown that our journal is not behind.
- Once we hold a stop or a proof, we sign no more actions.
- Nothing that a peer sends raises an exception.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable

from briscola.v1.events_pb2 import Turn
from briscola.v1.journal_pb2 import Entry, Score
from briscola.v1.table_pb2 import Envelope, Status
from briscola.v1.transcript_pb2 import Endorsement, Signed
from briscola_node import limits
from briscola_node.deal.group import Group
from briscola_node.deal.recall import RecallingGroup
from briscola_node.game.needs import parse_move
from briscola_node.match.charter import CheckedCharter
from briscola_node.match.course import Course
from briscola_node.match.effects import Effect
from briscola_node.match.local_seats import LocalSeats
from briscola_node.match.log import MatchLog
from briscola_node.match.peers import pausing
from briscola_node.match.peers.choice import Answer, Question
from briscola_node.match.peers.exchange import Exchange
from briscola_node.match.peers.members import Members
from briscola_node.match.peers.reports import report
from briscola_node.match.restoring import read_back
from briscola_node.match.stage import Stage
from briscola_node.match.state import State
from briscola_node.match.transcript import Step
from briscola_node.match.verdict import Verdict
from briscola_node.refusal import Code, Refusal
from briscola_node.signing import Signer


class Replica:
    """One node's copy of one match, as a state machine with no I/O.

    Messages, moves and ticks go in, each with the time. What to save, send and show comes out of `drain`.

    It only routes each input. `MatchLog` holds what is signed, `LocalSeats` plays our seats, `Members` knows who is
    there, `Exchange` talks to them, and `Course` takes the match from one `Stage` to the next.
    """

    def __init__(
        self,
        charter: CheckedCharter,
        signer: Signer,
        group: Group,
        random: Callable[[int], bytes],
        now: float,
        *,
        watching: bool = False,
    ) -> None:
        """A watcher checks the same steps, but holds no seat and sends nothing."""
        self.charter, self._signer, self._now = charter, signer, now
        self.me = None if watching else charter.member_with(signer.key)
        self._effects: list[Effect] = []
        emit = self._effects.append
        self.log = MatchLog(charter, RecallingGroup(group, charter.seats), emit, self._on_step)
        self.transcript, self.evidence = self.log.transcript, self.log.evidence
        self.local = LocalSeats(self.log, self.me, signer, random, emit, self._on_signed)
        self.members = Members(self.log, self.local, self.me, signer, emit, now)
        self._exchange = Exchange(self.log, self.local, self.members, now)
        self._course = Course(self.log, self.local, self.members, emit)

    # The first input is one of these two.

    def begin(self, now: float) -> None:
        """Sign the charter."""
        self._now = now
        if not self.local.keys_match_charter:
            # The charter gives one of our seats a key that is not ours. Whoever holds it could play in our name.
            self._course.halt(Refusal("The table's charter is malformed.", Code.BAD_MESSAGE), keep=False)
            return
        if self.me is not None:
            endorsement = Endorsement(match_id=self.charter.match_id, member=self.me)
            self._endorse([self._signer.sign("charter", endorsement)], durable=True)

    def restore(self, entries: Iterable[Entry], away_s: float, now: float) -> None:
        """Take up a match from its journal. Its events come again, without the turns."""
        self._now = now
        earlier_away_s = read_back(entries, self.log, self.local, self.members, self._endorse)
        self.begin(now)
        self.members.restart(earlier_away_s + away_s, now, has_seats=bool(self.local.seats))
        self._review()

    # From other nodes.

    def link(self, member: int, now: float) -> None:
        """A new link to the member is open. It may replace one that we thought good."""
        self._advance(now)
        self._exchange.greet(member, now)

    def unlink(self, member: int, now: float) -> None:
        self._advance(now)
        self.members.presence.unlink(member)
        self._review()

    def note_down(self, member: int, at: float, now: float) -> None:
        """The member has said that it is leaving, or a call that began `at` that time found its port closed."""
        self._advance(now)
        self.members.presence.note_down(member, at)

    def note_outage(self, outage: bool, now: float) -> None:
        """Say whether something that carries our links, such as a relay, is known to have failed."""
        if witness := self.members.witness:  # A watcher has none.
            witness.note_outage(outage, now)

    def receive(self, member: int, envelope: Envelope, now: float) -> None:
        self._advance(now)
        self.members.presence.hear(member, now)
        match envelope.WhichOneof("kind"):
            case "actions" if self.verdict is None:
                self._exchange.hear_actions(member, envelope.actions, now)
                if not self._winding_up:
                    return  # Moves must be quick, so the review is left to the next tick.
            case "start" if envelope.start.charter == self.charter.payload:
                self._endorse(envelope.start.endorsements[: len(self.charter.members)])
            case "status":
                self._exchange.hear_status(member, envelope.status, now)
            case "signal" if self.verdict is None:
                self._exchange.hear_signal(member, envelope.signal, now)
        self._review()

    def hear_record(self, theirs: Verdict, now: float) -> None:
        """Take another member's verified record of this match. That member may have left the match long ago."""
        self._advance(now)
        writer, transcript = theirs.writer, theirs.evidence.transcript
        if self.stage.over or self.me is None or writer is None or writer == self.me:
            return
        self._endorse(transcript.endorsements.values())
        for signed in transcript.actions():  # Our clients are shown the moves that they have missed.
            self.log.add_action(signed)
        last_word = report(theirs, Status())
        self.members.absence.hear(writer, last_word, now)
        if verdict := self.members.absence.settled_by(theirs, now):
            self._course.finish(verdict, now)
        else:
            self._exchange.hear_status(writer, last_word, now)
        self._review()

    # From this node's people.

    def move(self, seat: int, word: str, turn: int | None, now: float, *, by: str = "") -> None:
        """`by` says who chose, if not the seat's player. Raises Refusal, and then changes nothing."""
        self._advance_in_play(now)
        word, members = parse_move(word), self.members
        if word in pausing.WORDS:
            members.pausing.say(seat, word)
            self._review()
        elif self.stage.deserted:
            # We go by the stage that the player was shown. Only then is the turn closed, and so asked for again later.
            if word != "resign":
                raise Refusal("Nobody else is at the table, so the match waits.", Code.NOT_YOUR_TURN)
            members.choice.giving_up = True
            self._review()
        elif word == "resign" and now - self._course.deserted_at < limits.ECHO_S:
            # The player meant to give up a deserted match, which costs nothing. Now the same word would lose it.
            raise Refusal("Somebody is back at the table.", Code.STALE_TURN)
        elif members.pausing.resuming and word != "resign":
            raise Refusal("The match is paused until everybody is back.", Code.PAUSED)
        else:
            self.local.move(seat, word, turn, by)
            if self.evidence.paused:  # Only a resignation gets this far in a pause, and it ends the pause.
                members.pausing.say(seat, "go_on")
                self._review()

    def signal(self, seat: int, word: str, now: float) -> None:
        """Raises Refusal, and then changes nothing."""
        self._advance_in_play(now)
        self._exchange.send_signal(self.local.signals.make(seat, word), now)

    def hand_over(self, seat: int, name: str, kind: str, now: float) -> None:
        """One of our guests' or bots' seats has a new player, who is the one that the result will name."""
        self._advance(now)
        if self.verdict is None and self.local.hand_over(seat, name, kind):
            self._review()

    def attend(self, attended: bool) -> None:
        """Say whether this node has people to ask before it stops waiting for a lost seat. A script has none."""
        self.members.choice.attended = attended

    def stop_waiting(self, answer: Answer, now: float) -> None:
        """Our people have answered the `question`. An answer that it does not allow changes nothing."""
        self._advance(now)
        self.members.choice.make(answer)
        self._review()

    # From the loop that drives it.

    def work(self, now: float) -> bool:
        """Do the next thing that our seats owe. Call it after every input, and again while it returns True.

        It is a call of its own so that the actions that we forward can leave before we start on a long shuffle.
        """
        self._advance(now)
        if self.stage.over:
            return False
        if self.local.seed_lost:
            why = Refusal("The journal has lost part of this match, so it cannot be resumed safely.", Code.DAMAGED)
            self._course.halt(why, keep=True)
            return False
        if self.members.catch_up.under_way:
            return False
        if self._winding_up:
            self.local.answer_stop()
            self._review()
            return False
        if self.started and self.local.work(now, held=self.stage.held):
            if self.evidence.stopping:  # We have just signed a stop. It travels in a status, which the review sends.
                self._review()
            return True
        self.local.prepare()
        return False

    def tick(self, now: float) -> None:
        """Call it about ten times a second."""
        self._advance(now)
        if self.stage is Stage.SIGNING and now > self.members.deadlines.of_signatures():
            why = Refusal("The match did not start: a player left before signing the charter.", Code.TABLE_CLOSED)
            self._course.halt(why, keep=False)
        if self.verdict is None:
            self.members.forwarder.review(now)
            self.local.look_ahead()
        self._exchange.tick(now)
        self._review()

    def for_watchers(self) -> tuple[int, Status]:
        """How many of the transcript's actions a watcher may be sent now, and our status for it."""
        return self._exchange.for_watchers(self._now)

    def drain(self) -> list[Effect]:
        effects = self._effects.copy()
        self._effects.clear()
        return effects

    def farewell_done(self, now: float) -> bool:
        """Whether the match has ended, and no member needs us to stay."""
        if self.verdict is None:
            return False
        self._advance(now)
        return not self._course.owed_ending(now)

    # What the node may read.

    @property
    def stage(self) -> Stage:
        return self._course.stage

    @property
    def verdict(self) -> Verdict | None:
        return self._course.verdict

    @property
    def question(self) -> Question:
        """What the people have yet to choose, now that seats are past their grace time."""
        return self._course.question

    @property
    def started(self) -> bool:
        """Whether we hold every member's signature of the charter."""
        return self.transcript.step > 0

    @property
    def long_work_ahead(self) -> bool:
        """Whether `work` may spend long on a shuffle or an audit. The caller should let its links empty first."""
        return not self.started or (self.transcript.whole and self.transcript.state.auditing)

    @property
    def score(self) -> Score:
        game = self.transcript.state.game
        return Score(rounds_won=game.rounds_won, points=game.points, totals=game.totals, paused=self.evidence.paused)

    @property
    def not_ended(self) -> tuple[int, ...]:
        """The members that have not said that they have ended."""
        return self.members.presence.not_ended

    def view(self, seat: int, now: float) -> Turn | None:
        return self.local.view(seat, now)

    def turn_is_open(self, seat: int) -> bool:
        return seat in self.local.turns

    def status(self, *, asking: bool = False) -> Status:
        return self._exchange.status(self._now, asking=asking)

    @property
    def _winding_up(self) -> bool:
        """Whether we will sign no more actions."""
        return self.evidence.stopping or self.transcript.state.over

    def _advance(self, now: float) -> None:
        """Every input begins here. A long gap since the last one means that this node was asleep."""
        slept_s, self._now = now - self._now, now
        if slept_s > limits.SILENT_S:
            self._course.wake(slept_s)
            self.members.wake(slept_s, now)
            self._exchange.wake()
            self.local.close_turns()  # `work` asks again, so that the sleep does not use up our player's turn clock.
        self.transcript.seal()

    def _advance_in_play(self, now: float) -> None:
        self._advance(now)
        if self.stage.over:
            raise Refusal("The match is over.", Code.MATCH_OVER)

    def _review(self) -> None:
        """Draw the consequences of all that we now know, and tell the members if it is news."""
        if self.stage is not Stage.HALTED:
            self.members.review(self._now)
            self._course.review(self._now)
        if self.stage is not Stage.HALTED:  # The review itself may have halted the match.
            self._exchange.tell_news(self.verdict, self._now)

    def _endorse(self, endorsements: Iterable[Signed], *, durable: bool = False) -> None:
        if sum(self.log.add_endorsement(signed, durable) for signed in endorsements) and self.started:
            self._course.start(self._now)
            self._exchange.start()

    def _on_step(self, step: Step) -> None:
        self._course.note_step(step, self._now)

    def _on_signed(self, action: Signed, before: State) -> None:
        self._exchange.send_action(action, before.is_for_all, self._now)
