"""A finished match: its ending, and the evidence for it."""

from __future__ import annotations

from dataclasses import dataclass

from briscola.v1.events_pb2 import MatchEnded
from briscola.v1.game_pb2 import Side, Text
from briscola_node.match.charter import CheckedCharter
from briscola_node.match.ending import Ending
from briscola_node.match.evidence import Evidence
from briscola_node.match.explanation import explain
from briscola_node.match.handovers import Player


@dataclass(frozen=True, slots=True)
class Verdict:
    """A finished match, as one node holds it."""

    evidence: Evidence
    ending: Ending
    # The member that writes the record. None for a watcher, which writes none.
    writer: int | None
    writer_left: bool = False  # The writer's player resigned at a time when it was not safe to sign a stop.
    gave_up: bool = False  # The writer stopped waiting, so the ending is not proved.
    ended_at_ms: int = 0
    provisional: bool = False  # Better evidence from another member may replace it.
    was_away: bool = False  # The writer had been stopped or asleep, and so believes a claim that it was absent.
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
    def players(self) -> tuple[Player, ...]:
        """The player who had each seat when the match ended."""
        return self.evidence.handovers.players

    @property
    def explanation(self) -> list[Text]:
        return explain(self.ending, [player.name for player in self.players], self.writer_left)

    def announcement(self) -> MatchEnded:
        """The ending as every client may see it: without the record's path or the chips."""
        ending = self.ending
        # A player who resigned when no stop could be signed is shown as having resigned all the same.
        left = self.charter.seats_of(self.writer) if self.writer_left and not ending.winners else ()
        return MatchEnded(
            reason=ending.reason,
            winners=ending.winners,
            at_fault=sorted({*ending.at_fault, *left}),
            rounds_won=ending.rounds_won,
            explanation=self.explanation,
            standings=[Side(seats=side) for side in ending.standings],
            resigned=sorted({*ending.resigned, *left}),
            absent=ending.absent,
            totals=ending.totals,
        )
