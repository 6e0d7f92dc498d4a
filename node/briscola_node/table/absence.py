"""When to stop waiting for a seat. Time is this node's own clock, and nobody else's word shortens it."""

from __future__ import annotations

import math

from briscola.v1.table_pb2 import Status
from briscola.v1.transcript_pb2 import Missing
from briscola_node.table.ending import abandoned_ending, claimed_ending
from briscola_node.table.evidence import Evidence, HeldVote
from briscola_node.table.limits import POLL_S, SILENT_S
from briscola_node.table.presence import Presence
from briscola_node.table.signing import Signer
from briscola_node.table.state import DECISIONS
from briscola_node.table.verdict import Verdict


class Absence:
    def __init__(self, evidence: Evidence, presence: Presence, me: int | None, signer: Signer, now: float) -> None:
        self._evidence, self._presence, self._me, self._signer = evidence, presence, me, signer
        self._terms = evidence.terms
        self._seats = self._terms.seats_of(me)
        self._waiting_since = now
        self._overdue_since: float | None = None
        # How long we were ourselves away, until we find a member that is still playing.
        self._away_s: float | None = None
        self._trust_from = now
        self._last_step = 0  # The furthest that any member has said that it ended.

    def restart_clock(self, now: float) -> None:
        """Something new is awaited."""
        self._waiting_since, self._overdue_since = now, None

    def wake(self, now: float, away_s: float, stale_s: float) -> None:
        """We were away. What arrives in the next `stale_s` may have been sent long ago."""
        self.restart_clock(now)
        self._away_s, self._trust_from = (self._away_s or 0) + away_s, now + stale_s

    def hear(self, member: int, status: Status, now: float) -> None:
        if not status.ended and now >= self._trust_from:
            self._away_s = None
        if status.ended:
            self._last_step = max(self._last_step, status.step)
        votes, standing = self._evidence.votes, status.notices.missing[: len(self._terms.members)]
        if self._me is None:
            votes.clear()  # A watcher knows only what its one member holds.
        elif member in votes and votes[member].signed not in standing:
            del votes[member]
        for signed in standing:
            vote = self._evidence.read_vote(signed)
            if vote is None or vote.member == self._me:
                continue
            # A member that we hear speaks for itself, so nobody can hoard a vote that it has withdrawn.
            passed_on = status.ended or not self._presence.direct(vote.member, now)
            if vote.member == member or (passed_on and self._evidence.is_current(vote)):
                self._evidence.add_vote(vote, signed)

    def deadline(self, seat: int, now: float) -> float:
        """When the seat's action is overdue, as things stand."""
        terms, member = self._terms, self._terms.holders[seat]
        since = max(self._waiting_since, self._presence.since[member])
        if member in self._presence.lost:
            return min(since + terms.grace_s, self._last_chance)
        if not self._presence.direct(member, now):
            return self._last_chance  # Through another member we would not see it restart, and begin its turn again.
        # A seat that has just come back gets a whole turn.
        return min(max(self._waiting_since + terms.grace_s, since) + self._turn_s + POLL_S, self._last_chance)

    def review(self, now: float) -> Verdict | None:
        """Vote, or withdraw our vote, and give the ending if it has come to that."""
        if self._me is None or not self._seats:
            return self._follow(now)
        evidence, presence, left = self._evidence, self._presence, self._away_s is not None
        if presence.ended_at and self._away_s is not None and self._away_s >= self._terms.grace_s - SILENT_S:
            # We know that we were gone, so we take the others' word for it.
            ending = claimed_ending(evidence, None)
            if ending and set(ending.absent) & set(self._seats):
                return Verdict(evidence, ending, self._me, keeper_left=True, gave_up=True)
        awaited = evidence.awaited()
        if any(seat in self._seats and seat in evidence.stops for seat in awaited) and now > self._last_chance:
            left = True  # Our own stop cites steps that our journal has lost, and nobody has sent them.
        elif not awaited or any(seat in self._seats or now < self.deadline(seat, now) for seat in awaited):
            self._overdue_since = None
            evidence.votes.pop(self._me, None)
            return None
        if left:
            evidence.votes.clear()
            return Verdict(evidence, abandoned_ending(evidence), self._me, keeper_left=True, gave_up=True)
        if self._overdue_since is None:
            self._overdue_since = now
        accused = self._vote(self._me, awaited, now)
        if ending := claimed_ending(evidence, self._me):
            return Verdict(evidence, ending, self._me, gave_up=True)
        # The others' clocks may have started later than ours, so wait for them if they could make a quorum.
        voters = [s for s, holder in enumerate(self._terms.holders) if s not in accused and holder not in presence.lost]
        hopeful = 2 * len(voters) >= self._terms.rules.seats - len(evidence.charges())
        if now - self._overdue_since > (self._longest_wait_s if hopeful else POLL_S):
            return Verdict(evidence, abandoned_ending(evidence), self._me, gave_up=True)
        return None

    @property
    def _turn_s(self) -> float:
        deciding = self._evidence.transcript.state.phase in DECISIONS and not self._evidence.stopping
        return (self._terms.turn_s or math.inf) if deciding else 0

    @property
    def _longest_wait_s(self) -> float:
        return 2 * (self._terms.turn_s + self._terms.grace_s + POLL_S)

    @property
    def _last_chance(self) -> float:
        """Coming and going buys time, but not for ever."""
        return math.inf if self._turn_s == math.inf else self._waiting_since + self._longest_wait_s

    def _vote(self, me: int, awaited: tuple[int, ...], now: float) -> list[int]:
        evidence, presence = self._evidence, self._presence
        # A seat that does not answer is accused too, or a dead node could win. One that has ended has answered.
        silent = presence.lost - presence.ended_at.keys()
        accused = [
            seat
            for seat, holder in enumerate(self._terms.holders)
            if seat in awaited
            or (holder in silent and now - presence.since[holder] >= min(POLL_S, self._terms.grace_s / 2))
        ]
        vote = Missing(
            match_id=self._terms.match_id,
            member=me,
            step=evidence.transcript.step,
            head=evidence.transcript.head,
            stopping=evidence.stopping,
            accused=accused,
        )
        if me not in evidence.votes or evidence.votes[me].vote != vote:
            evidence.add_vote(vote, self._signer.sign("missing", vote))
        return accused

    def _follow(self, now: float) -> Verdict | None:
        """Without a seat we have no vote, and end when the seats do."""
        evidence, presence, holders = self._evidence, self._presence, set(self._terms.holders)
        over = now > self._last_chance + self._longest_wait_s + POLL_S
        if holders <= presence.lost:
            gone_s = now - max(presence.since[holder] for holder in holders)
            told_all = holders <= presence.ended_at.keys() and evidence.transcript.step >= self._last_step
            over |= told_all or gone_s >= self._terms.grace_s
        ending = None
        if self._me is None and presence.ended_at:
            over, ending = True, claimed_ending(evidence, min(presence.ended_at)) or claimed_ending(evidence, None)
        elif over or presence.ended_at:
            doubted = self._set_aside_doubted(now)
            ending = claimed_ending(evidence, None)
            if not (ending or over):
                evidence.votes |= doubted
        if over and not ending:
            evidence.votes.clear()
            ending = abandoned_ending(evidence)
        return Verdict(evidence, ending, self._me, gave_up=True) if ending else None

    def _set_aside_doubted(self, now: float) -> dict[int, HeldVote]:
        """Take out the votes that accuse a seat which we would not accuse ourselves."""
        votes, awaited, ended = self._evidence.votes, self._evidence.awaited(), self._presence.ended_at
        suspects = {
            seat
            for seat, holder in enumerate(self._terms.holders)
            if (seat in awaited and (holder in ended or now >= self.deadline(seat, now)))
            or (seat not in awaited and holder in self._presence.lost and holder not in ended)
        }
        return {m: votes.pop(m) for m in list(votes) if not suspects.issuperset(votes[m].vote.accused)}
