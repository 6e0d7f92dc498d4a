"""Votes of absence: our own, which binds us for a while, and those in the other members' statuses."""

from __future__ import annotations

import math
from collections.abc import Sequence

from briscola.v1.journal_pb2 import Entry
from briscola.v1.table_pb2 import Status
from briscola.v1.transcript_pb2 import Missing, Signed
from briscola_node.limits import SILENT_S
from briscola_node.match.effects import Emit, Save
from briscola_node.match.evidence import Evidence
from briscola_node.match.peers.presence import Presence
from briscola_node.signing import Signer


class OwnVote:
    """Casts and withdraws this member's vote.

    Another member may end the match on our vote just as we take it back. If we then helped to find somebody else
    absent, the match would have two winners. So a vote binds us until each member that could have used it has been
    found still playing, and it is on disk before it is sent.
    """

    def __init__(self, evidence: Evidence, me: int, signer: Signer, emit: Emit) -> None:
        self._evidence, self._charter, self._me = evidence, evidence.charter, me
        self._signer, self._emit = signer, emit
        self._binding = Missing()
        self._users: set[int] = set()  # The members that may have ended the match on it.
        self._withdrawn_at = -math.inf

    def restore(self, signed: Signed) -> None:
        self._bind(Missing.FromString(signed.payload))

    @property
    def against(self) -> Sequence[int]:
        """The seats accused by the vote that binds us, if one does."""
        return self._binding.accused if self._users else ()

    def is_free_for(self, accused: Sequence[int]) -> bool:
        """Whether we may vote against these seats now."""
        return not self._users or _question(self._binding) == _question(self._vote(accused))

    def cast(self, accused: Sequence[int], *, go_on: bool = False, only_silence: bool = False) -> None:
        vote = self._vote(accused)
        vote.go_on, vote.only_silence = go_on, only_silence
        if self._me not in self._evidence.votes or self._evidence.votes[self._me].vote != vote:
            signed = self._signer.sign("missing", vote)
            self._bind(vote)
            self._emit(Save(Entry(vote=signed), durable=True))
            self._evidence.add_vote(vote, signed)
        self._withdrawn_at = math.inf

    def say_go_on(self, accused: Sequence[int]) -> None:
        """Say only that we go on without these seats. That decides nothing, so it does not bind us."""
        vote = self._vote(accused)
        vote.go_on = vote.no_claim = True
        self._evidence.add_vote(vote, self._signer.sign("missing", vote))

    def withdraw(self, now: float) -> None:
        self._evidence.withdraw_vote(self._me)
        self._withdrawn_at = min(self._withdrawn_at, now)

    def find_playing(self, member: int, now: float) -> None:
        """The member is still playing, and hears us.

        If we withdrew our vote more than SILENT_S ago, the member has heard that too, and can no longer use the vote.
        """
        if member in self._users and now - self._withdrawn_at > SILENT_S:
            self._users.remove(member)
            if not self._users:
                self._emit(Save(Entry(vote=Signed())))

    def _bind(self, vote: Missing) -> None:
        voters = {holder for seat, holder in enumerate(self._charter.holders) if seat not in vote.accused}
        self._binding, self._users = vote, voters - {self._me} if vote.accused else set()

    def _vote(self, accused: Sequence[int]) -> Missing:
        transcript = self._evidence.transcript
        return Missing(
            match_id=self._charter.match_id,
            member=self._me,
            step=transcript.step,
            head=transcript.head,
            stopping=self._evidence.stopping,
            accused=accused,
        )


def _question(vote: Missing) -> object:
    return vote.step, vote.stopping, list(vote.accused)


def hear_votes(evidence: Evidence, presence: Presence, me: int | None, member: int, status: Status, now: float) -> None:
    """Take the votes in a member's status. If its own earlier vote is no longer there, it has withdrawn it."""
    standing = status.notices.missing[: len(evidence.charter.members)]
    if me is None:
        evidence.forget_votes()  # A watcher knows only what its one member holds.
    elif member in evidence.votes and evidence.votes[member].signed not in standing:
        evidence.withdraw_vote(member)
    for signed in standing:
        vote = evidence.read_vote(signed)
        if vote is None or vote.member == me:
            continue
        # If we hear the voter ourselves, we take its vote only from it, or from a member that has ended on that vote.
        # Otherwise anybody could keep showing a vote that was withdrawn.
        passed_on = status.ended or not presence.direct(vote.member, now)
        if vote.member == member or (passed_on and evidence.is_current(vote)):
            evidence.add_vote(vote, signed)
