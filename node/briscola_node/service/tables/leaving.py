"""When a node leaves a table by itself."""

from __future__ import annotations

from briscola_node.net.tls import NobodyListens
from briscola_node.refusal import Code, Refusal
from briscola_node.service.tables.audience import Audience
from briscola_node.table.commitment import MatchStatus
from briscola_node.table.outlook import Outlook
from briscola_node.table.state import heirs

# How long a node that cannot keep the table itself looks for a keeper.
RETURN_S = 120.0
# How long a script's table stays after its match, when no client reads its events.
FORGET_S = 600.0


class Leaving:
    """Gives the reason to leave, if there is one. A node never leaves by itself in the middle of a match."""

    def __init__(self, outlook: Outlook, audience: Audience) -> None:
        self._outlook, self._audience = outlook, audience
        self._used_at = 0.0

    def between_matches(self) -> Refusal | None:
        outlook, audience = self._outlook, self._audience
        if outlook.state.closed:
            return Refusal("The host closed the table.", Code.TABLE_CLOSED)
        if outlook.searching_s > RETURN_S and not self._outwaits_keeper():
            return Refusal("The host did not answer.", Code.TOO_SLOW)
        if audience.was_used and not any(visit.keeps_table for visit in audience):
            return audience.last_refusal or you_have_left()
        return None

    def after_refusal(self, node: bytes, why: Refusal, *, in_match: bool) -> Refusal | None:
        """The node would not take our call, or closed a link and said why."""
        outlook = self._outlook
        if why.code is Code.REMOVED and outlook.may_send_us_away(node):
            return why
        if node != outlook.state.keeper or outlook.match_status is not MatchStatus.NONE:
            return None
        if why.code is Code.NEEDS_UPDATE:
            return why
        gone = isinstance(why, NobodyListens) or why.code is Code.TABLE_CLOSED
        if gone and not (in_match or self._outwaits_keeper()) and set(heirs(outlook.state)) <= {node}:
            return Refusal("The host left before the match began.", Code.TABLE_CLOSED)
        return None

    def is_forgotten(self, now: float) -> bool:
        """Whether our scripts have had their match, and then stopped reading without leaving. Call it on every tick."""
        # A node that has only bots stays for the others, who may yet want a rematch.
        if not all(visit.done and not visit.log.listeners and visit.person.kind != "bot" for visit in self._audience):
            self._used_at = now
        self._used_at = self._used_at or now
        return now - self._used_at > FORGET_S

    def _outwaits_keeper(self) -> bool:
        """A screen stays at an evening's table, where the others may be back tomorrow. A script gives up."""
        return self._outlook.state.options.start == "host" and any(visit.person.lasting for visit in self._audience)


def you_have_left() -> Refusal:
    return Refusal("You have left this table.", Code.LEFT_TABLE)
