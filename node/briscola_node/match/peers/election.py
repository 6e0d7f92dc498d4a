"""Who hosts. A host only forwards, so two at once, or none, cost time and never correctness."""

from __future__ import annotations

import math
from collections.abc import Sequence

from briscola.v1.table_pb2 import Status, Vote
from briscola.v1.transcript_pb2 import Signed
from briscola_node import limits
from briscola_node.match.charter import CheckedCharter
from briscola_node.match.peers.presence import Presence
from briscola_node.signing import Signer, bare, parse, signed_by

# A candidate waits this long for members that do not vote. Voters wait twice as long for the candidate.
BALLOT_S = 1.0
# A dishonest member could call election after election. These keep it from using up the term numbers, and from
# flooding the clients with changes of host.
_TERMS_AT_ONCE = 1000
_TERMS_A_SECOND, _TERM_BURST = 0.5, 8


class Election:
    """The term, its host, and the ballot for the next term if one is open."""

    def __init__(self, charter: CheckedCharter, me: int | None, signer: Signer, presence: Presence) -> None:
        self._charter, self._me, self._signer, self._presence = charter, me, signer, presence
        self.term, self.host = 1, 0
        self.elected: list[Signed] = []
        self.vote: Signed | None = None
        self._votes: dict[int, tuple[int, Signed]] = {}  # For the next term: each member's candidate.
        self._called = False
        self._voted_at = 0.0
        self._resting_until = -math.inf
        self._passed_over: set[int] = set()
        self._changes = limits.Allowance(_TERMS_A_SECOND, _TERM_BURST)

    def call(self) -> None:
        """Call an election, because the host is lost or does not do its job."""
        self._called = True

    def wake(self, now: float) -> None:
        """We slept, and our links may have timed out. Give them time to come back."""
        self._resting_until = now + limits.ECHO_S

    def hear(self, member: int, status: Status, now: float) -> None:
        if status.elected and status.elected[:1] != self.elected[:1]:
            self._follow(status.elected, now)
        if status.HasField("vote") and self._votes.get(member, (0, None))[1] != status.vote:
            vote = self._read(status.vote)
            if vote and (vote.member, vote.term) == (member, self.term + 1):
                self._votes[member] = vote.candidate, bare(status.vote)
                self.call()

    def review(self, now: float) -> None:
        if self._me is None:
            return
        # If we have just woken, or have lost all of several members, the fault is probably ours. We must not elect
        # ourselves then, or we would come back with a later term and unseat a host that works.
        if now < self._resting_until or (self._presence.alone and len(self._presence.others) > 1):
            self._close_ballot()
            return
        if self.host in self._presence.lost:
            self.call()
        if not self._called:
            return
        me, chosen = self._me, self._votes.get(self._me, (None, None))[0]
        if chosen is not None and chosen != me and now - self._voted_at > 2 * BALLOT_S:
            self._passed_over.add(chosen)
        candidate = self._candidate(me, now)
        if candidate != chosen:
            vote = Vote(match_id=self._charter.match_id, member=me, term=self.term + 1, candidate=candidate)
            self.vote, self._voted_at = self._signer.sign("vote", vote), now
            self._votes[me] = candidate, self.vote
        if candidate == me:
            for_me = {member: signed for member, (chosen, signed) in self._votes.items() if chosen == me}
            silent = [m for m in self._presence.others if m not in (*for_me, self.host) and self._present(m, now)]
            if (not silent or now - self._voted_at > BALLOT_S) and self._changes.spend(now):
                self._install(self.term + 1, me, list(for_me.values()))

    def _present(self, member: int, now: float) -> bool:
        return self._presence.direct(member, now) and member not in self._presence.lost

    def _candidate(self, me: int, now: float) -> int:
        """The first member after the host that we can reach."""
        members = len(self._charter.member_keys)
        succession = ((self.host + places) % members for places in range(1, members + 1))
        return next(
            m for m in succession if m == me or (self._present(m, now) and m not in {self.host, *self._passed_over})
        )

    def _follow(self, elected: Sequence[Signed], now: float) -> None:
        claim = parse(Vote, elected[0].payload, limits.NOTE_BYTES)
        if (
            claim is None
            or not 1 < claim.term <= self.term + _TERMS_AT_ONCE
            or len(elected) > len(self._charter.members)
        ):
            return
        # Of two hosts in one term, the earlier member stays.
        if (claim.term, -claim.candidate) <= (self.term, -self.host):
            return
        votes = [self._read(signed) for signed in elected]
        agreed = all(vote and (vote.term, vote.candidate) == (claim.term, claim.candidate) for vote in votes)
        if agreed and any(vote and vote.member == claim.candidate for vote in votes) and self._changes.spend(now):
            self._install(claim.term, claim.candidate, [bare(signed) for signed in elected])

    def _install(self, term: int, host: int, elected: list[Signed]) -> None:
        self.term, self.host, self.elected = term, host, elected
        self._close_ballot()

    def _close_ballot(self) -> None:
        self.vote, self._votes, self._called, self._passed_over = None, {}, False, set()

    def _read(self, signed: Signed) -> Vote | None:
        vote = parse(Vote, signed.payload, limits.NOTE_BYTES)
        if vote is None or vote.match_id != self._charter.match_id or vote.member not in self._charter.members:
            return None
        return vote if signed_by(self._charter.member_keys[vote.member], "vote", signed) else None
