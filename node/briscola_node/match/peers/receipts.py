"""What another member is known to hold of the things that this node has signed. A watcher is told no more than that.

A journal from a backup may lack our last move. Members give it back, but a watcher cannot. If a watcher alone held it,
we would sign that step again, and the watcher would take us for a cheat.
"""

from __future__ import annotations

from collections.abc import Collection

from briscola.v1.table_pb2 import Status
from briscola_node.match.evidence import Evidence


class Receipts:
    def __init__(self, evidence: Evidence, seats: Collection[int]) -> None:
        """`seats` are this node's own."""
        self._evidence, self._transcript, self._seats = evidence, evidence.transcript, seats
        self._reached = 0  # The latest step that another member has said that it is at.
        self._stops: set[int] = set()  # Our seats whose stops another member has shown us.

    def hear(self, status: Status) -> None:
        if self._transcript.has(status.step, status.head):
            self._reached = max(self._reached, status.step)
        for seat, ((_, signed), *_) in self._evidence.stops.items():
            if seat in self._seats and signed in status.notices.stops:
                self._stops.add(seat)

    @property
    def safe_actions(self) -> int:
        """How many of the transcript's actions come before any of ours that no other member may hold."""
        transcript, last_steps = self._transcript, self._transcript.last_steps
        # A seat that has acted in a step holds all the steps before it.
        reached = max([self._reached, *(step for seat, step in last_steps.items() if seat not in self._seats)])
        if all(last_steps.get(seat, -1) < reached for seat in self._seats):
            return len(transcript)
        return transcript.start_of(reached)

    @property
    def stops_are_safe(self) -> bool:
        return all(seat in self._stops for seat in self._seats if seat in self._evidence.stops)
