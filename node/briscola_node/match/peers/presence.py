"""Which members this node can reach: directly, or through a member that hears them."""

import math
from collections.abc import Iterable

from briscola.v1.table_pb2 import Status
from briscola_node.limits import SILENT_S

MOST_MEMBERS = 8


class Presence:
    """Which of the other members are there.

    A member is *heard* if it has sent us something lately. It is *lost* if neither we nor any member that we hear can
    hear it. Each method takes the time from the caller.
    """

    def __init__(self, others: Iterable[int], now: float) -> None:
        self.others = tuple(others)
        self.linked: set[int] = set()
        self.hears: dict[int, frozenset[int]] = {}  # Whom each member last said that it hears.
        self.ended_at: dict[int, float] = {}
        self.lost: set[int] = set()
        self.down: set[int] = set()  # The members whose nodes stopped, or left, while we were in touch with them.
        self.since = dict.fromkeys(self.others, now)  # When each was lost, came back, or said that it is behind.
        self.returned_at = now  # When we ourselves last came back, from a sleep or from having lost everybody.
        # A member is presumed there until it has had time to dial.
        self._heard_at = dict.fromkeys(self.others, now)
        # By member: from when, and until when, its statuses have said without a break that it plays on and hears us.
        self._in_touch: dict[int, tuple[float, float]] = {}
        self._never_heard = set(self.others)
        self._heard_by_ended = set[int]()  # The members that another still heard after it had ended.
        self._lost_when_signing: dict[int, int] = {}  # The first step that we signed without each lost member.

    def wake(self, now: float) -> None:
        """We were asleep or stopped, so the other members' silence in that time says nothing about them."""
        self.restart_clocks(now)
        self._heard_at = dict.fromkeys(self._heard_at, now)
        self._in_touch.clear()
        self.down.clear()

    def restart_clocks(self, now: float) -> None:
        """Count every member's time away from now. The caller knows that the time before was nobody's fault."""
        self.since, self.returned_at = dict.fromkeys(self.others, now), now

    def link(self, member: int) -> None:
        self.linked.add(member)
        if member in self.down:
            self.down.remove(member)
            self._in_touch.pop(member, None)

    def unlink(self, member: int) -> None:
        self.linked.discard(member)
        self._heard_at.pop(member, None)
        self.hears.pop(member, None)

    def hear(self, member: int, now: float) -> None:
        if self.alone and member not in self.ended_at:
            # It was probably our own network that failed, so we cannot tell how long the others have been gone.
            self.restart_clocks(now)
        if not self.direct(member, now):
            self.since[member] = now
        self._heard_at[member] = now
        self._never_heard.discard(member)

    def note(self, member: int, status: Status, me: int | None, now: float) -> None:
        self.hears[member] = frozenset(status.hears[:MOST_MEMBERS])
        if status.ended or status.held or me not in self.hears[member]:
            self._in_touch.pop(member, None)
        else:
            self._in_touch[member] = now - self.in_touch_for_s(member, now), now
        if status.ended:
            self.ended_at.setdefault(member, now)
            self._heard_by_ended |= self.hears[member]
        else:
            self.ended_at.pop(member, None)
            if status.asking or me not in self.hears[member]:
                self.since[member] = now

    def note_down(self, member: int, at: float) -> None:
        """At that time the member said that it was leaving, or its machine said that nothing listens at its port.

        That shows that it stopped in mid-match only if we heard it just before. After a longer silence, it may have
        found us absent, ended the match and left.
        """
        last_word = self._in_touch[member][1] if member in self._in_touch else -math.inf
        if member not in self.linked and 0 <= at - last_word < SILENT_S:
            self.down.add(member)

    def note_signed(self, step: int) -> None:
        """One of our seats has signed an action."""
        for member in self.lost:
            self._lost_when_signing.setdefault(member, step)

    @property
    def alone(self) -> bool:
        """Whether we have lost every other member."""
        return 0 < len(self.lost) == len(self.others)

    @property
    def outages_in_a_row(self) -> int:
        """How many grace times may pass before we reach an honest member.

        Two members share one outage. Among three or more, the member's outage may begin just as ours ends.
        """
        return min(2, len(self.others))

    @property
    def not_ended(self) -> tuple[int, ...]:
        return tuple(member for member in self.others if member not in self.ended_at)

    def direct(self, member: int, now: float) -> bool:
        return member in self._heard_at and now - self._heard_at[member] < SILENT_S

    def heard(self, now: float) -> list[int]:
        return [member for member in self.others if member in self.linked and self.direct(member, now)]

    def lost_for_s(self, member: int, now: float) -> float:
        return now - self.since[member] if member in self.lost else 0

    def in_touch_for_s(self, member: int, now: float) -> float:
        """For how long the member and we have heard each other in play. Zero if we do not now."""
        since, until = self._in_touch.get(member, (now, now))
        return now - since if member in self.linked and now - until < SILENT_S else 0

    def told_by_another(self, member: int) -> bool:
        """Whether we can leave it to another member to tell this one the ending.

        That is so if we have never reached it, as between two NATs, and a member that has ended does reach it.
        """
        return member in self._never_heard and member in self._heard_by_ended

    def gone_before(self, step: int) -> list[int]:
        """The members that were lost already when we signed an earlier step, and so hold nothing of this one."""
        return sorted(member for member, signed_in in self._lost_when_signing.items() if signed_in < step)

    def review(self, now: float) -> None:
        """Bring `lost` up to date."""
        reachable: set[int] = set()
        for member in self.others:
            if self.direct(member, now):
                reachable.add(member)
                reachable.update(self.hears.get(member, ()))
        # A member that has ended plays no more, so it counts as lost. We first allow its last messages time to arrive.
        for member, ended_at in self.ended_at.items():
            if now - ended_at >= SILENT_S:
                reachable.discard(member)
        for member in self.others:
            if (member in reachable) == (member in self.lost):
                self.lost ^= {member}
                self.since[member] = now
                self._lost_when_signing.pop(member, None)
