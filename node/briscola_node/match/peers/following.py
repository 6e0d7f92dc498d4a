"""How a node without a seat stops waiting. It ends when the seats do. If it is a member, its vote breaks a tie."""

from __future__ import annotations

import math
from dataclasses import replace
from enum import Enum, auto

from briscola.v1.table_pb2 import Status
from briscola_node.limits import POLL_S
from briscola_node.match.better import acceptable, adopted, is_decisive, taken_over
from briscola_node.match.continuation import lost_seats
from briscola_node.match.ending import unproved_ending
from briscola_node.match.evidence import Evidence
from briscola_node.match.peers.choice import Question
from briscola_node.match.peers.deadlines import Deadlines
from briscola_node.match.peers.presence import Presence
from briscola_node.match.peers.reports import Reports
from briscola_node.match.peers.witness import Witness
from briscola_node.match.verdict import Verdict
from briscola_node.refusal import Code, Refusal


class Seats(Enum):
    """What has become of the seats, as far as we can tell."""

    PLAYING = auto()
    FINISHED = auto()  # They have ended and told us all that they hold, or they are long overdue.
    VANISHED = auto()  # They may have played the match to its end without us.


class Following:
    """Takes the place of `Absence` at a watcher, or at a member without a seat. Only the member has a `witness`."""

    def __init__(self, evidence: Evidence, presence: Presence, deadlines: Deadlines, witness: Witness | None) -> None:
        self._evidence, self._presence, self._deadlines = evidence, presence, deadlines
        self._witness, self._me, self._reports = witness, witness.me if witness else None, Reports(evidence)
        self._charter, self._holders = evidence.charter, set(evidence.charter.holders)
        self._last_steps: dict[int, int] = {}  # By member: the step at which it has said that it ended.
        self._asked_about: dict[int, tuple[int, ...]] = {}  # By member: the seats that its people are choosing about.
        self._waited_for_at = -math.inf  # When a member last waited for its people, or for a pause to end.

    @property
    def question(self) -> Question:
        """The seats that the people at other nodes are being asked about. We do not know which answers they have."""
        lost = self._presence.lost
        return Question(max((seats for member, seats in self._asked_about.items() if member not in lost), default=()))

    def deserted(self, now: float) -> None:
        """A node without a seat is never deserted, since it has nothing to lose by giving up."""

    def hear(self, member: int, status: Status, now: float) -> None:
        self._reports.hear(member, status, now)
        if self._me is None:  # A watcher hears one member at a time, so what an earlier one said is out of date.
            self._asked_about.clear()
        self._asked_about[member] = tuple(seat for seat in range(self._charter.seats) if seat in status.overdue)
        if (status.overdue or status.deserted or status.held) and not self._presence.ended_at:
            self._waited_for_at = now
        if status.ended:
            self._last_steps[member] = max(self._last_steps.get(member, 0), status.step)

    def settled_by(self, theirs: Verdict, now: float) -> Verdict | None:
        """Our verdict, if another member's record settles the match. A watcher is given no records."""
        if self._me is None or not is_decisive(theirs):
            return None
        return taken_over(theirs, self._me, self._evidence, was_away=False)

    def review(self, now: float, *, resigning: bool, deserted: bool) -> Verdict | Refusal | None:
        """The ending if we know it, or a Refusal if we never will."""
        self._review_vote(now)
        verdicts = self._reports.verdicts()
        for theirs in verdicts:
            if verdict := self._accepted(theirs):
                return verdict
        if self._evidence.paused and not self._presence.ended_at:
            self._waited_for_at = now
            return None
        seats = self._seats(now)
        if seats is Seats.VANISHED:
            return Refusal("You lost the table, so how the match ended is not known here.", Code.TABLE_CLOSED)
        if seats is Seats.PLAYING and not (self._holders <= {theirs.writer for theirs in verdicts}):
            return None
        evidence = self._evidence.with_votes(())
        return Verdict(evidence, unproved_ending(evidence), self._me, gave_up=True, provisional=True)

    def _review_vote(self, now: float) -> None:
        """Cast or withdraw our tie-breaking vote. We never end the match on the votes, as the seats might play on."""
        if witness := self._witness:
            accused = () if self._evidence.paused else witness.overdue(now)
            if accused and witness.is_sure_of(accused, now):
                witness.vote.cast(accused, only_silence=True)
            else:
                witness.vote.withdraw(now)

    def _accepted(self, theirs: Verdict) -> Verdict | None:
        """Our verdict, if we accept this one. A watcher always does. A member checks the votes, and who is lost."""
        evidence, ending, me = theirs.evidence, theirs.ending, self._me
        lost = lost_seats(evidence, ending)
        if me is not None and ending.absent:
            # Half the seats may have ended the match before we voted. We add our vote, which makes theirs a majority.
            own = [held.signed for member, held in self._evidence.current_votes().items() if member == me]
            evidence = evidence.with_votes([*evidence.notices().missing, *own])
            theirs = replace(theirs, evidence=evidence, ending=unproved_ending(evidence))
            if not acceptable(theirs, me, self._evidence, was_away=False):
                return None
        elif me is not None and not (lost and all(self._charter.holders[s] in self._presence.lost for s in lost)):
            return None
        return replace(adopted(theirs, me, was_away=False), lost_seats=lost)

    @property
    def _caught_up(self) -> bool:
        """Whether we hold all that we can get from the members that have ended.

        We do not wait to catch up with a cheat, which may have ended on a branch that we can never take. Once a seat
        has signed twice, any member may be on such a branch.
        """
        evidence = self._evidence
        cheats = {self._charter.holders[seat] for seat in evidence.proofs}
        ahead = {member for member, step in self._last_steps.items() if step > evidence.transcript.step}
        return evidence.forked or ahead <= cheats

    def _seats(self, now: float) -> Seats:
        presence, deadlines, grace_s = self._presence, self._deadlines, self._charter.grace_s
        told_the_end = bool(presence.ended_at) and self._caught_up
        if self._me is None and told_the_end:
            return Seats.FINISHED
        last_chance = max(deadlines.last_chance(self._me), self._waited_for_at + deadlines.longest_wait_s)
        long_overdue = now > last_chance + deadlines.longest_wait_s + grace_s + POLL_S
        if not self._holders <= presence.lost:
            return Seats.FINISHED if long_overdue else Seats.PLAYING
        if told_the_end and self._holders <= presence.ended_at.keys():
            return Seats.FINISHED
        # We wait until our own vote is due, because with that vote we may yet accept an ending that we were told of.
        if long_overdue or all(presence.lost_for_s(holder, now) > grace_s + POLL_S for holder in self._holders):
            return Seats.FINISHED if told_the_end else Seats.VANISHED
        return Seats.PLAYING
