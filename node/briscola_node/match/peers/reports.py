"""The endings of the members that have stopped waiting, worked out again from their statuses."""

from __future__ import annotations

from briscola.v1.table_pb2 import Status
from briscola.v1.transcript_pb2 import Missing
from briscola_node import limits
from briscola_node.match.ending import unproved_ending
from briscola_node.match.evidence import Evidence
from briscola_node.match.peers import never_began
from briscola_node.match.state import State
from briscola_node.match.transcript import Transcript
from briscola_node.match.verdict import Verdict
from briscola_node.signing import parse


def report(verdict: Verdict, status: Status) -> Status:
    """Make a status say that its sender has ended, and on what evidence."""
    transcript = verdict.evidence.transcript
    status.ended, status.gave_up = True, verdict.gave_up
    status.step, status.head, status.acted[:] = transcript.step, transcript.head, transcript.open
    status.notices.CopyFrom(verdict.evidence.notices())
    return status


class Reports:
    """The verdict of each member that has given up, from the votes that it shows. The caller may accept one."""

    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence
        self._statuses: dict[int, Status] = {}
        self._earlier: dict[int, Evidence] = {}
        self.first_at: float | None = None  # When we first heard that some member had stopped waiting.

    def hear(self, member: int, status: Status, now: float) -> None:
        if status.ended and status.gave_up:
            self._statuses.setdefault(member, status)
            self.first_at = now if self.first_at is None else self.first_at

    @property
    def left_in_first_step(self) -> bool:
        return never_began.left_in_first_step(self._evidence, self._statuses)

    def verdicts(self) -> list[Verdict]:
        """The verdicts of the members whose steps we hold too.

        If a seat has signed twice we may never hold a member's steps, so then we judge by our own.
        """
        ours, found = self._evidence, []
        for member, status in self._statuses.items():
            if status.step <= ours.transcript.step or ours.forked:
                evidence = self._as_held_by(member, status)
                found.append(Verdict(evidence, unproved_ending(evidence), member, gave_up=True, provisional=True))
        return found

    def _as_held_by(self, member: int, status: Status) -> Evidence:
        ours, votes = self._evidence, status.notices.missing[: len(self._evidence.charter.members)]
        unchecked = (parse(Missing, signed.payload, limits.NOTE_BYTES) for signed in votes)
        outrun = any(vote and not ours.is_current(vote) for vote in unchecked)
        if not (outrun and ours.transcript.has(status.step, status.head)):
            return ours.with_votes(votes)
        if member not in self._earlier:  # A replay is slow, so we do at most one for each member.
            self._earlier[member] = self._replay(status).with_votes(votes)
        return self._earlier[member]

    def _replay(self, status: Status) -> Evidence:
        """The match as the member held it when it ended. We hold more, such as a move that we made after that."""
        whole = self._evidence.transcript
        transcript = Transcript(State.opening(whole.charter, whole.state.deal.setup.group))
        transcript.endorsements.update(whole.endorsements)
        acted = (whole.action(status.step, seat) for seat in range(whole.charter.seats) if seat in status.acted)
        for signed in (*whole.actions(0, whole.start_of(status.step)), *filter(None, acted)):
            transcript.offer(signed, own=True)
        evidence = Evidence(transcript)
        evidence.pauses, evidence.handovers = self._evidence.pauses, self._evidence.handovers
        for proof in status.notices.proofs[: whole.charter.seats]:
            evidence.add_proof(proof)
        for signed in status.notices.stops[: 2 * whole.charter.seats]:
            evidence.add_stop(signed)
        return evidence
