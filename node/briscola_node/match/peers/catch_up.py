"""After a restart the journal may lack things that we signed and sent, for example if it came back from a backup.

To sign another card for the same step would be cheating. So we sign nothing until the other members have shown that
they hold nothing that we lack.
"""

from __future__ import annotations

from briscola.v1.table_pb2 import Status
from briscola_node.limits import HEARTBEAT_S, SILENT_S
from briscola_node.match.peers.presence import Presence


class CatchUp:
    """Which members may still hold something of ours that our journal has lost.

    A member is *cleared* when its status shows nothing that we lack. A cleared member can also clear one that we do not
    hear, by saying that it holds all that the other holds, or that the other was lost before the open step.
    """

    def __init__(self, presence: Presence, grace_s: float) -> None:
        self._presence, self._grace_s = presence, grace_s
        self._uncleared: set[int] = set()
        self._cleared_itself: set[int] = set()

    def begin(self) -> None:
        self._uncleared = set(self._presence.others)

    @property
    def under_way(self) -> bool:
        """Whether we must not sign yet."""
        return bool(self._uncleared)

    @property
    def awaited(self) -> list[int]:
        return sorted(self._uncleared)

    @property
    def hopeless(self) -> bool:
        """Whether no member has cleared itself yet. Until one does, no amount of waiting makes it safe to sign."""
        return self.under_way and not self._cleared_itself

    def hear(self, member: int, status: Status, ahead: bool, now: float) -> None:
        """Call it once the status's notices have been taken, since a stop of our own may be among them."""
        if not self.under_way:
            return
        if ahead:
            self._uncleared.add(member)
            return
        self._cleared_itself.add(member)
        spoken_for = set(status.gone)
        # "I hear Bo" stays in a status for SILENT_S after Bo's last message. So just after our restart it may be
        # old news, and we do not rely on it yet.
        if now - self._presence.returned_at > SILENT_S + HEARTBEAT_S:
            spoken_for |= set(status.hears) - set(status.behind)
        self._uncleared -= {member, *(other for other in spoken_for if not self._presence.direct(other, now))}

    def review(self, now: float) -> None:
        """A member that stays away must not hold the match up for ever: it gets the grace time, as a seat does."""
        if self._cleared_itself and now - self._presence.returned_at > self._grace_s:
            self._uncleared.clear()
