"""When a seat's action is overdue. Time is this node's own clock, and nobody else's word shortens it."""

from __future__ import annotations

import math

from briscola_node.limits import POLL_S
from briscola_node.match.evidence import Evidence
from briscola_node.match.peers.presence import Presence


class Deadlines:
    """The clock of one wait: for the actions of the open step, or for the seeds once play has stopped."""

    def __init__(self, evidence: Evidence, presence: Presence, now: float) -> None:
        self._evidence, self._presence, self._charter = evidence, presence, evidence.charter
        self.waiting_since = now
        self._lost_meanwhile: set[int] = set()

    def restart(self, now: float) -> None:
        """Something new is awaited, or we were away and cannot tell how long the wait has been."""
        self.waiting_since = now
        self._lost_meanwhile.clear()

    def review(self) -> None:
        self._lost_meanwhile |= self._presence.lost

    def of(self, seat: int, now: float) -> float:
        """When the seat's action is overdue, as things stand."""
        grace_s, member = self._charter.grace_s, self._charter.holders[seat]
        since = max(self.waiting_since, self._presence.since[member])
        if member in self._presence.lost:
            return min(since + grace_s, self.last_chance(member))
        if not self._presence.direct(member, now):
            # We hear of it only through another member, so we would not know if it restarted and began its turn again.
            return self.last_chance(member)
        # A seat that has just come back gets a whole turn.
        return min(max(self.waiting_since + grace_s, since) + self.turn_s + POLL_S, self.last_chance(member))

    def of_signatures(self) -> float:
        """When we stop waiting for the charter's signatures.

        The other members may hold every signature and have begun, so a member that we have lost gets the grace time
        here too. If we have lost all of several members, our own network has probably failed. Another's may fail just
        as ours returns, so we wait twice as long.
        """
        presence, patience_s = self._presence, self._charter.grace_s + POLL_S
        last_change = max([presence.returned_at, *(presence.since[member] for member in presence.lost)])
        outages = presence.outages_in_a_row if presence.alone else 1
        return min(last_change + outages * patience_s, self.waiting_since + len(self._charter.members) * patience_s)

    def last_chance(self, member: int | None) -> float:
        """The latest deadline for a member, however often it drops out and comes back.

        The member may itself have had to wait for others that were lost meanwhile, so each of those adds a grace time.
        """
        if self.turn_s == math.inf:
            return math.inf
        return self.waiting_since + self.longest_wait_s + self._charter.grace_s * len(self._lost_meanwhile - {member})

    @property
    def longest_wait_s(self) -> float:
        return 2 * (self._charter.turn_s + self._charter.grace_s + POLL_S)

    @property
    def turn_s(self) -> float:
        """How long an awaited seat may think. That is for ever if it has a decision to make, and no turn clock."""
        deciding = self._evidence.transcript.state.deciding and not self._evidence.stopping
        return (self._charter.turn_s or math.inf) if deciding else 0
