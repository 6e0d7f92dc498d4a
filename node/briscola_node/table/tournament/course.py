"""How a tournament goes from its draw to its end. These functions change the tournament that they get.

gathering --begin--> playing <--> paused
                        |           |
                        '-> over, or called_off
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Protocol

from briscola.v1.tournament_pb2 import Entrant, Tournament
from briscola_node.table.tournament import knockout, pairings, round_robin, swiss
from briscola_node.table.tournament.plan import KNOCKOUT, ROUND_ROBIN, SWISS, check_size

UNDER_WAY = ("playing", "paused")


class Format(Protocol):
    def begin(self, tournament: Tournament) -> None: ...

    def advance(self, tournament: Tournament) -> None:
        """Finish the pairings that cannot be played, and make those that the results so far allow."""

    def admit(self, tournament: Tournament, latecomer: int) -> None:
        """Find a place for the entrant that has just been added, or raise Refusal."""


FORMATS: dict[str, Format] = {ROUND_ROBIN: round_robin, SWISS: swiss, KNOCKOUT: knockout}


def begin(tournament: Tournament, drawn: Iterable[Entrant]) -> None:
    """The entrants come in a random order, which is all the luck that there is in the pairing. Raises Refusal."""
    tournament.entrants.extend(drawn)
    check_size(len(tournament.entrants))
    tournament.state = "playing"
    FORMATS[tournament.plan.format].begin(tournament)


def advance(tournament: Tournament) -> None:
    """Call it after every change. For a large Swiss it can take a second."""
    if tournament.state in UNDER_WAY:
        FORMATS[tournament.plan.format].advance(tournament)
        if all(pairing.done for pairing in tournament.pairings):
            tournament.state = "over"


def note(tournament: Tournament, kind: str, *names: str) -> None:
    """Put a decision in the results."""
    tournament.decisions.add(kind=kind, round=pairings.present_round(tournament), names=names)
