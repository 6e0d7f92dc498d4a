"""What is to follow when seats are past their grace time. At a friendly table, the people present say."""

from __future__ import annotations

from collections.abc import Sequence

from briscola_node import limits, versions
from briscola_node.match.evidence import Evidence
from briscola_node.match.peers.presence import Presence


class Choice:
    """Whether this node may vote yet, and whether it votes to go on with others in the lost seats."""

    def __init__(self, evidence: Evidence, presence: Presence) -> None:
        self._evidence, self._presence, self._charter = evidence, presence, evidence.charter
        self.attended = False  # Whether there are people to ask. A script's match ends by itself.
        self.asked_about: tuple[int, ...] = ()  # The seats about which they have yet to choose.
        self.giving_up = False  # They have found the table deserted, and will not wait.
        self._go_on: bool | None = None

    @property
    def can_go_on(self) -> bool:
        """Whether a new charter could continue the match. Every member that is still here would have to know how."""
        charter, presence = self._charter, self._presence
        return (
            not (charter.settings.room or self._evidence.stopping)
            and charter.message.continues.parts + 1 < limits.PARTS
            and presence.lost.issuperset(presence.lacking(versions.CONTINUED))
        )

    def attend(self, attended: bool) -> None:
        self.attended = attended

    def give_up(self) -> None:
        self.giving_up = True

    def make(self, *, go_on: bool) -> None:
        if self.asked_about:
            self._go_on = go_on

    def forget(self) -> None:
        """Nobody is overdue any more."""
        self.asked_about, self._go_on, self.giving_up = (), None, False

    def about(self, accused: Sequence[int], me: int) -> bool | None:
        """Whether to go on without these seats, or None while the people have not said."""
        settings, holders = self._charter.settings, self._charter.holders
        votes = [held.vote for member, held in self._evidence.current_votes().items() if member != me]
        # A node that we hear, and that does not act, is stalling. There is nothing to wait for.
        lost = all(holders[seat] in self._presence.lost for seat in accused)
        if self._go_on is None and votes:  # The people have chosen at another node.
            self._go_on = any(vote.go_on for vote in votes)
        asking = self.attended and lost and not (settings.room or settings.stand_in or self._evidence.stopping)
        if asking and self._go_on is None:
            self.asked_about = tuple(accused)
            return None
        self.asked_about = ()
        return bool(self._go_on or settings.stand_in) and self.can_go_on
