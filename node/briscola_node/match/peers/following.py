"""How a node without a seat stops waiting. It has no vote, so it ends when the seats do."""

from __future__ import annotations

import math
from enum import Enum, auto

from briscola.v1.table_pb2 import Status
from briscola_node.limits import POLL_S
from briscola_node.match.continuation import lost_seats
from briscola_node.match.ending import abandoned_ending, claimed_ending
from briscola_node.match.evidence import Evidence
from briscola_node.match.peers.deadlines import Deadlines
from briscola_node.match.peers.presence import Presence
from briscola_node.match.verdict import Verdict
from briscola_node.refusal import Code, Refusal


class Seats(Enum):
    """What has become of the seats, as far as we can tell."""

    PLAYING = auto()
    FINISHED = auto()  # They have ended and told us all that they hold, or they are long overdue.
    VANISHED = auto()  # They may have played the match to its end without us.


class Following:
    """The wait of a watcher, or of a creator that hosts without playing. A watcher has no `me`."""

    def __init__(self, evidence: Evidence, presence: Presence, deadlines: Deadlines, me: int | None) -> None:
        self._evidence, self._presence, self._deadlines, self._me = evidence, presence, deadlines, me
        self._charter, self._holders = evidence.charter, set(evidence.charter.holders)
        self._last_steps: dict[int, int] = {}  # By member: the step at which it has said that it ended.
        self._asked_about: dict[int, tuple[int, ...]] = {}  # By member: the seats that its people are choosing about.
        self._waited_for_at = -math.inf  # When a member last said that it waits for its people.

    def wake(self, now: float, away_s: float, stale_s: float) -> None:
        """With no seat we cannot be absent, so our own time away does not matter."""

    def excuse(self) -> None:
        """Nor does a pause have anything to excuse."""

    @property
    def overdue(self) -> tuple[int, ...]:
        """The seats about which the people at other nodes have yet to choose."""
        lost = self._presence.lost
        return max((seats for member, seats in self._asked_about.items() if member not in lost), default=())

    @property
    def deserted(self) -> None:
        """With no seat we have nothing to lose by giving up."""

    def hear(self, member: int, status: Status, now: float) -> None:
        if self._me is None:  # A watcher follows one member, and would never hear an earlier one take it back.
            self._asked_about.clear()
        self._asked_about[member] = tuple(seat for seat in range(self._charter.seats) if seat in status.overdue)
        if (status.overdue or status.deserted) and not self._presence.ended_at:
            self._waited_for_at = now
        if status.ended:
            self._last_steps[member] = max(self._last_steps.get(member, 0), status.step)

    @property
    def _caught_up(self) -> bool:
        """Whether we hold all that we can get from the members that have ended.

        A cheat may have ended on a branch that we can never take. Where a seat has signed twice, so may anybody.
        """
        evidence = self._evidence
        cheats = {self._charter.holders[seat] for seat in evidence.proofs}
        ahead = {member for member, step in self._last_steps.items() if step > evidence.transcript.step}
        return evidence.forked or ahead <= cheats

    def _seats(self, now: float) -> Seats:
        presence, deadlines = self._presence, self._deadlines
        told_the_end = bool(presence.ended_at) and self._caught_up
        if self._me is None and told_the_end:
            return Seats.FINISHED
        last_chance = max(deadlines.last_chance(self._me), self._waited_for_at + deadlines.longest_wait_s)
        long_overdue = now > last_chance + deadlines.longest_wait_s + self._charter.grace_s + POLL_S
        if not self._holders <= presence.lost:
            return Seats.FINISHED if long_overdue else Seats.PLAYING
        if told_the_end and self._holders <= presence.ended_at.keys():
            return Seats.FINISHED
        if long_overdue or all(presence.lost_for_s(holder, now) >= self._charter.grace_s for holder in self._holders):
            return Seats.FINISHED if told_the_end else Seats.VANISHED
        return Seats.PLAYING

    def review(self, now: float, *, resigning: bool) -> Verdict | Refusal | None:
        """The ending if we know it, or a Refusal if we never will."""
        evidence, ended = self._evidence, self._presence.ended_at
        if evidence.paused:
            return None
        seats = self._seats(now)
        if seats is Seats.PLAYING and not ended:
            return None
        if self._me is None and ended:
            # A watcher takes the word of the one member that it follows.
            ending = claimed_ending(evidence, min(ended)) or claimed_ending(evidence, None)
        else:
            doubted = self._doubted(now)
            ending = claimed_ending(evidence, None, ignoring=doubted)
            for member in doubted if ending else ():
                evidence.withdraw_vote(member)  # Else our record would give another ending than ours.
        lost = lost_seats(evidence, ending or abandoned_ending(evidence)) if ending or seats is Seats.FINISHED else ()
        if not ending and seats is Seats.FINISHED:
            evidence.forget_votes()
            ending = abandoned_ending(evidence)
        if not ending and seats is Seats.VANISHED:
            return Refusal("You lost the table, so how the match ended is not known here.", Code.TABLE_CLOSED)
        return Verdict(evidence, ending, self._me, gave_up=True, lost_seats=lost) if ending else None

    def _doubted(self, now: float) -> list[int]:
        """The members whose votes accuse a seat that we would not accuse ourselves."""
        awaited, presence = self._evidence.awaited(), self._presence
        ended = presence.ended_at
        suspects = {
            seat
            for seat, holder in enumerate(self._charter.holders)
            if (seat in awaited and (holder in ended or now >= self._deadlines.of(seat, now)))
            or (holder not in ended and presence.lost_for_s(holder, now) >= self._charter.grace_s)
            or (holder in presence.lost and presence.unseen(holder))
        }
        return [member for member, held in self._evidence.votes.items() if not suspects.issuperset(held.vote.accused)]
