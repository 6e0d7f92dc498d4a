"""The endings of the members that have stopped waiting, worked out again from their statuses."""

from __future__ import annotations

from briscola.v1.table_pb2 import Status
from briscola.v1.transcript_pb2 import Missing
from briscola_node import limits
from briscola_node.match.ending import unproved_ending
from briscola_node.match.evidence import Evidence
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
    """Each such member's verdict, as far as the signatures bear it out. The caller says whether to accept one."""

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
    def left_unbegun(self) -> bool:
        """Whether a seat's node has stopped in the first step, as it must if it lacks another's first action.

        It has signed nothing later, so it has seen no card, and gains no more than by never signing at all.
        """
        charter, transcript = self._evidence.charter, self._evidence.transcript
        early = (charter.seats_of(member) for member, status in self._statuses.items() if status.step == 1)
        acted = transcript.last_steps
        return not self._evidence.stopping and any(
            seats and all(acted.get(s, 0) <= 1 for s in seats) for seats in early
        )

    def verdicts(self) -> list[Verdict]:
        """Those of the members that we have caught up with. We may never do so where a seat has signed twice."""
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
        if member not in self._earlier:  # It is much work, so no member gets it done twice.
            self._earlier[member] = self._replay(status).with_votes(votes)
        return self._earlier[member]

    def _replay(self, status: Status) -> Evidence:
        """The match as the member had it. We hold more: perhaps a move that we made after it had ended."""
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
