"""A finished match: its ending, and the evidence for it."""

from __future__ import annotations

from dataclasses import dataclass

from briscola.v1.events_pb2 import MatchEnded
from briscola.v1.game_pb2 import Side, Text
from briscola_node.match.charter import CheckedCharter
from briscola_node.match.ending import Ending
from briscola_node.match.evidence import Evidence
from briscola_node.match.explanation import explain


@dataclass(frozen=True, slots=True)
class Verdict:
    """A finished match, as one node holds it."""

    evidence: Evidence
    ending: Ending
    keeper: int | None  # The member that kept the record. None for a watcher, who keeps none.
    keeper_left: bool = False
    gave_up: bool = False
    ended_at_ms: int = 0
    # If the match is to go on under a new charter, the seats that need new players. Only a live node knows.
    lost_seats: tuple[int, ...] = ()
    # Of a continued match that was read from a record: the earlier parts that it encloses, oldest first.
    earlier: tuple[Verdict, ...] = ()

    @property
    def goes_on(self) -> bool:
        return bool(self.lost_seats)

    @property
    def charter(self) -> CheckedCharter:
        return self.evidence.charter

    @property
    def explanation(self) -> list[Text]:
        return explain(self.ending, self.charter.names, self.keeper_left)

    def announcement(self) -> MatchEnded:
        """The ending as every client may see it: without the record's path or the chips."""
        ending = self.ending
        return MatchEnded(
            reason=ending.reason,
            winners=ending.winners,
            at_fault=ending.at_fault,
            rounds_won=ending.rounds_won,
            explanation=self.explanation,
            standings=[Side(seats=side) for side in ending.standings],
            resigned=ending.resigned,
            absent=ending.absent,
            totals=ending.totals,
        )
