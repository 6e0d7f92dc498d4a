"""What a node knows of its own absence: that it was stopped or asleep, and for how long."""

from __future__ import annotations

import math

from briscola.v1.journal_pb2 import Entry
from briscola_node.limits import SILENT_S
from briscola_node.match.charter import CheckedCharter
from briscola_node.match.effects import Emit, Save

_SHORTEST_OUTAGE_S = 0.001  # A restart is an outage even if the clock says that it took no time.


class TimeAway:
    """An outage lasts until we know that the match was not ended without us.

    Until then we accuse nobody of absence, and we believe the members that accuse us. We know once we and the members
    that we have found still playing hold more than half the seats, since the rest are too few to have outvoted us.

    A member that has voted against us does not count towards that half, as another may have ended the match with its
    vote. Finding every seat's node still playing ends the outage in any case.
    """

    def __init__(self, charter: CheckedCharter, me: int, emit: Emit) -> None:
        self._charter, self._me, self._emit = charter, me, emit
        self._began_at: float | None = None
        self._found: dict[int, bool] = {}  # By member: whether a vote against us still binds it.
        self._trust_from = self._saved_s = 0.0

    @property
    def under_way(self) -> bool:
        return self._began_at is not None

    def lasted_s(self, now: float) -> float:
        return 0.0 if self._began_at is None else now - self._began_at

    def overstayed(self, now: float) -> bool:
        """Whether it has lasted so long that the others may rightly have stopped waiting."""
        return self.under_way and self.lasted_s(now) >= self._charter.grace_s - SILENT_S

    def wake(self, now: float, away_s: float, stale_s: float) -> None:
        """We were away for `away_s`. Statuses that arrive in the next `stale_s` may be old ones, and prove nothing."""
        if len(self._charter.members) > 1:
            self._began_at = now - max(away_s, self.lasted_s(now), _SHORTEST_OUTAGE_S)
            self._found, self._trust_from = {self._me: False}, now + stale_s
            self._save(now)

    def find_playing(self, member: int, now: float, *, bound: bool) -> None:
        if self.under_way and now >= self._trust_from:
            self._found[member], holders = bound, self._charter.holders
            free = sum(not self._found.get(holder, True) for holder in holders)
            if 2 * free > len(holders) or self._found.keys() >= set(holders):
                self._began_at = None
                self._save(now)

    def review(self, now: float) -> None:
        if self._saved_s < self._charter.grace_s and self.lasted_s(now) > self._saved_s + 1:
            self._save(now)

    def _save(self, now: float) -> None:
        """Put the outage's length in the journal. Otherwise a second restart would make a long absence look short."""
        self._saved_s = self.lasted_s(now)
        self._emit(Save(Entry(missed_ms=math.ceil(1000 * self._saved_s))))
