"""When a node leaves a table by itself."""

from __future__ import annotations

from briscola_node.net.tls import NobodyListens
from briscola_node.refusal import Code, Refusal
from briscola_node.service.tables.audience import Audience
from briscola_node.service.tables.league import League
from briscola_node.table.commitment import MatchStatus
from briscola_node.table.outlook import Outlook
from briscola_node.table.state import closed_by_host, heirs, is_tournament

# How long a node that cannot keep the table itself looks for a keeper.
RETURN_S = 120.0
# How long a script's table stays after its match, when no client reads its events.
FORGET_S = 600.0


class Leaving:
    """Gives the reason to leave, if there is one. A node never leaves by itself in the middle of a match."""

    def __init__(self, outlook: Outlook, audience: Audience, league: League) -> None:
        self._outlook, self._audience, self._league = outlook, audience, league
        self._used_at = 0.0

    def between_matches(self) -> Refusal | None:
        outlook, audience = self._outlook, self._audience
        if self._league.keeps_unfinished:
            return None
        # A person's screen goes on showing the podium after the organiser has gone home.
        at_podium = self._league.is_over and self._has_entrants_screen() and not outlook.keeping
        if outlook.state.closed and not at_podium:
            return closed_by_host()
        if outlook.searching_s > RETURN_S and not self._outwaits_keeper():
            return Refusal("The host did not answer.", Code.TOO_SLOW)
        has_results = bool(self._league.stored.results.entrants)  # They stay until the organiser has seen them.
        if audience.was_used and not has_results and not any(visit.keeps_table for visit in audience):
            return audience.last_refusal or you_have_left()
        return None

    def after_refusal(self, node: bytes, why: Refusal, *, in_match: bool) -> Refusal | None:
        """The node would not take our call, or closed a link and said why."""
        outlook = self._outlook
        if why.code is Code.REMOVED and outlook.may_send_us_away(node):
            return why
        # A table that has a keeper is not ended by a later heir, who may have closed only its own half of a split.
        returning = not (outlook.in_touch or in_match) and node in heirs(outlook.state)
        if why.text.id == closed_by_host().text.id and (returning or outlook.may_send_us_away(node)):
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
        state = self._outlook.state
        if is_tournament(state):  # So does every entrant of a tournament that has begun.
            return self._has_entrants_screen() or not (self._league.is_gathering or self._league.is_over)
        return state.options.start == "host" and any(visit.person.lasting for visit in self._audience)

    def _has_entrants_screen(self) -> bool:
        return any(visit.person.escorted for visit in self._audience)


def you_have_left() -> Refusal:
    return Refusal("You have left this table.", Code.LEFT_TABLE)
