"""The winner of each pairing goes on, and the loser is out. The whole bracket is drawn at the start."""

from __future__ import annotations

from briscola.v1.tournament_pb2 import Pairing, Tournament
from briscola_node.refusal import Code, Refusal
from briscola_node.table.tournament import pairings
from briscola_node.table.tournament.pairings import NOBODY, UNDECIDED


def begin(tournament: Tournament) -> None:
    """All the byes are in the first round. They go by the draw, and are spread evenly over the bracket."""
    entrants = len(tournament.entrants)
    rounds = (entrants - 1).bit_length()
    first_round, drawn = 2 ** (rounds - 1), iter(range(entrants))
    # Reading the places' binary digits backwards puts them in an order that keeps changing half and quarter.
    spread = sorted(range(first_round), key=lambda place: f"{place:0{rounds}b}"[::-1])
    byes = spread[: 2 * first_round - entrants]
    for place in range(first_round):
        pairings.add(tournament, 1, next(drawn), NOBODY if place in byes else next(drawn))
    for round in range(2, rounds + 1):
        for _ in range(2 ** (rounds - round)):
            pairings.add(tournament, round, UNDECIDED, UNDECIDED)


def advance(tournament: Tournament) -> None:
    for pairing in tournament.pairings:
        pairings.settle_unplayable(tournament, pairing)
        if following := _following(tournament, pairing):
            following.sides[(pairing.number - 1) % 2].entrant = pairing.winner if pairing.done else UNDECIDED


def admit(tournament: Tournament, latecomer: int) -> None:
    """The latecomer meets somebody who had a bye, and has not begun the second round."""
    for pairing in tournament.pairings:
        following = _following(tournament, pairing)
        if pairing.round == 1 and pairings.is_bye(pairing) and following:
            waits = not (following.played or following.playing or tournament.entrants[pairing.winner].withdrawn)
            if waits and not following.done:
                pairing.sides[1].entrant, pairing.done, pairing.winner = latecomer, False, NOBODY
                return
    raise Refusal("It is too late to enter: the bracket has no place left.", Code.MATCH_STARTED)


def _following(tournament: Tournament, pairing: Pairing) -> Pairing | None:
    """Where its winner plays next. None for the final."""
    place = (len(tournament.pairings) + 1) // 2 + (pairing.number - 1) // 2
    return tournament.pairings[place] if place < len(tournament.pairings) else None
