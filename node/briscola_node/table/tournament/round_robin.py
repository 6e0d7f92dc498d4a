"""Everybody meets everybody."""

from __future__ import annotations

from itertools import combinations

from briscola.v1.tournament_pb2 import Tournament
from briscola_node.table.tournament import pairings


def begin(tournament: Tournament) -> None:
    entrants = len(tournament.entrants)
    rounds = entrants - 1 + entrants % 2

    def round_of(pair: tuple[int, int]) -> int:
        # Pairs whose sums leave the same remainder share no entrant. That leaves one entrant out of each round, and
        # with an even number of entrants it meets the last.
        one, other = pair
        return 1 + (2 * one if other == rounds else one + other) % rounds

    for one, other in sorted(combinations(range(entrants), 2), key=round_of):
        first, second = (other, one) if (one + other) % 2 else (one, other)
        pairings.add(tournament, round_of((one, other)), first, second)


def advance(tournament: Tournament) -> None:
    if any(entrant.withdrawn for entrant in tournament.entrants):
        for pairing in tournament.pairings:
            pairings.settle_unplayable(tournament, pairing)


def admit(tournament: Tournament, latecomer: int) -> None:
    """The latecomer's matches are spread from the present round on, so that it need not wait for all the others'."""
    round = pairings.present_round(tournament)
    for rival in range(latecomer):
        pairings.add(tournament, round + rival, *((rival, latecomer) if rival % 2 else (latecomer, rival)))
