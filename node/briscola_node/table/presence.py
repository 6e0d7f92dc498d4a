"""Which members this node can reach: directly, or through a member that hears them."""

from collections.abc import Iterable

from briscola.v1.table_pb2 import Status
from briscola_node.table.limits import SILENT_S


class Presence:
    def __init__(self, others: Iterable[int], now: float) -> None:
        self.others = tuple(others)
        self.linked: set[int] = set()
        self.hears: dict[int, frozenset[int]] = {}  # Whom each member last said that it hears.
        self.ended_at: dict[int, float] = {}
        self.lost: set[int] = set()
        self.since = dict.fromkeys(self.others, now)  # When each was lost, or last had a fresh chance to catch up.
        # A member is presumed there until it has had time to dial.
        self._heard_at = dict.fromkeys(self.others, now)

    def wake(self, now: float) -> None:
        """We were the one away, so nobody else's silence counts."""
        self.since = dict.fromkeys(self.others, now)
        self._heard_at = dict.fromkeys(self._heard_at, now)

    def link(self, member: int) -> None:
        self.linked.add(member)

    def unlink(self, member: int) -> None:
        self.linked.discard(member)
        self._heard_at.pop(member, None)
        self.hears.pop(member, None)

    def hear(self, member: int, now: float) -> None:
        if not self.direct(member, now):
            self.since[member] = now
        self._heard_at[member] = now

    def note(self, member: int, status: Status, me: int | None, now: float) -> None:
        self.hears[member] = frozenset(status.hears[:8])
        if status.ended:
            self.ended_at.setdefault(member, now)
        else:
            self.ended_at.pop(member, None)
            if status.asking or me not in self.hears[member]:
                self.since[member] = now

    def direct(self, member: int, now: float) -> bool:
        return member in self._heard_at and now - self._heard_at[member] < SILENT_S

    def heard(self, now: float) -> list[int]:
        return [member for member in self.others if member in self.linked and self.direct(member, now)]

    def review(self, now: float) -> list[int]:
        """Bring `lost` up to date, and return the members that went or came back."""
        reachable: set[int] = set()
        for member in self.others:
            if self.direct(member, now):
                reachable |= {member, *self.hears.get(member, ())}
        # A member that has ended plays no more, but its ending may still be on its way to us.
        reachable -= {member for member, ended_at in self.ended_at.items() if now - ended_at >= SILENT_S}
        changed = [member for member in self.others if (member in reachable) == (member in self.lost)]
        for member in changed:
            self.lost ^= {member}
            self.since[member] = now
        return changed
