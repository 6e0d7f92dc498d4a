"""All that one node knows of the other members of a match, put together."""

from __future__ import annotations

from briscola_node import limits
from briscola_node.match.effects import Emit
from briscola_node.match.local_seats import LocalSeats
from briscola_node.match.log import MatchLog
from briscola_node.match.peers.absence import Absence
from briscola_node.match.peers.catch_up import CatchUp
from briscola_node.match.peers.choice import Choice
from briscola_node.match.peers.deadlines import Deadlines
from briscola_node.match.peers.election import Election
from briscola_node.match.peers.following import Following
from briscola_node.match.peers.forwarding import Forwarder
from briscola_node.match.peers.pausing import Pausing
from briscola_node.match.peers.presence import Presence
from briscola_node.match.peers.witness import Witness
from briscola_node.signing import Signer


class Members:
    """Holds one object for each question about the other members, and tells them all when time has passed.

    `me` is this node's number among the members. A watcher has none, and so has no `witness` either.
    """

    def __init__(
        self, log: MatchLog, local: LocalSeats, me: int | None, signer: Signer, emit: Emit, now: float
    ) -> None:
        charter, evidence, self.me = log.charter, log.evidence, me
        self.presence = Presence((member for member in charter.members if member != me), now)
        self.election = Election(charter, me, signer, self.presence)
        self.forwarder = Forwarder(log.transcript, self.presence, self.election, me, emit)
        self.deadlines = Deadlines(evidence, self.presence, now)
        self.catch_up = CatchUp(self.presence, charter.grace_s)
        self.choice = Choice(evidence, self.presence)
        self.pausing = Pausing(log, local, self.presence, me, emit)
        waiting = evidence, self.presence, self.deadlines
        self.witness = None if me is None else Witness(*waiting, self.pausing, me, signer, emit)
        self.absence = (
            Absence(*waiting, self.catch_up, self.pausing, self.choice, self.witness)
            if self.witness and local.seats
            else Following(*waiting, self.witness)
        )

    def restart(self, away_s: float, now: float, *, has_seats: bool) -> None:
        """This node has started again from its journal, after being away for so long."""
        self.presence.wake(now)
        if self.witness:
            self.witness.away.wake(now, away_s, stale_s=0)
        if has_seats:
            self.catch_up.begin()

    def wake(self, slept_s: float, now: float) -> None:
        """This node has slept. It could hear nobody meanwhile, so that time counts against no other member."""
        self.presence.wake(now)
        self.election.wake(now)
        self.deadlines.restart(now)
        if self.witness:
            self.witness.away.wake(now, slept_s, stale_s=limits.ECHO_S)
        self.forwarder.forget_echoes()

    def review(self, now: float) -> None:
        self.presence.review(now)
        self.deadlines.review()
        self.catch_up.review(now)
