"""One pairing: who is in it, how many matches it still needs, and how a match or a forfeit counts in it."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import NamedTuple

from briscola.v1.tournament_pb2 import Entrant, Pairing, PairingSide, Tournament
from briscola_node.table.tournament.plan import KNOCKOUT, SWISS

# What a side has in place of an entrant.
NOBODY, UNDECIDED = -1, -2


class Result(NamedTuple):
    """One match, by the sides of its pairing: 0 and 1. With no winner and no side at fault, it was drawn."""

    winner: int | None
    at_fault: Collection[int] = ()
    faults: Sequence[int] = (0, 0)  # How many moves were made for each side, by the clock or for a bot that failed.


def name_of(entrant: Entrant) -> str:
    """The same in every language, since it goes into `standings` and the CSV."""
    return " & ".join(member.name for member in entrant.members)


def is_program(entrant: Entrant) -> bool:
    return all(member.program for member in entrant.members)


def entrants_in(pairing: Pairing) -> tuple[int, int]:
    return pairing.sides[0].entrant, pairing.sides[1].entrant


def is_bye(pairing: Pairing) -> bool:
    return NOBODY in entrants_in(pairing)


def is_playable(pairing: Pairing) -> bool:
    return not pairing.done and min(entrants_in(pairing)) >= 0


def add(tournament: Tournament, round: int, one: int, other: int) -> None:
    sides = PairingSide(entrant=one), PairingSide(entrant=other)
    tournament.pairings.add(number=len(tournament.pairings) + 1, round=round, sides=sides, winner=NOBODY)


def matches_left(tournament: Tournament, pairing: Pairing) -> int:
    """The fewest that could finish it. A knockout needs a winner, so there a drawn match brings the end no nearer."""
    plan = tournament.plan
    if pairing.done or is_bye(pairing):
        return 0
    if plan.format == KNOCKOUT:
        return plan.games // 2 + 1 - max(side.won for side in pairing.sides)
    return (1 if plan.format == SWISS else plan.games) - pairing.played


def count(tournament: Tournament, pairing: Pairing, result: Result) -> None:
    pairing.played += 1
    pairing.drawn += result.winner is None and not result.at_fault
    for number, side in enumerate(pairing.sides):
        side.won += number == result.winner
        side.forfeits += number in result.at_fault
        side.faults += result.faults[number]
    if not matches_left(tournament, pairing):
        one, other = pairing.sides
        pairing.done = True
        pairing.winner = NOBODY if one.won == other.won else max(one, other, key=lambda side: side.won).entrant


def forfeit_match(tournament: Tournament, pairing: Pairing, losers: Collection[int]) -> None:
    """These sides lose the next match unplayed. If both do in a knockout, neither goes on."""
    count(tournament, pairing, Result(next((side for side in (0, 1) if side not in losers), None), losers))
    if len(losers) == 2 and tournament.plan.format == KNOCKOUT:
        pairing.done = True
    pairing.walkover = pairing.done


def forfeit_rest(tournament: Tournament, pairing: Pairing, losers: Collection[int]) -> None:
    while not pairing.done:
        forfeit_match(tournament, pairing, losers)


def settle_unplayable(tournament: Tournament, pairing: Pairing) -> None:
    """Finish it if it is a bye, or if one of its entrants has withdrawn."""
    pair = entrants_in(pairing)
    if pairing.done or UNDECIDED in pair:
        return
    if NOBODY in pair:
        pairing.done, pairing.winner = True, max(pair)
    elif gone := [side for side, entrant in enumerate(pair) if tournament.entrants[entrant].withdrawn]:
        forfeit_rest(tournament, pairing, gone)


def last_round(tournament: Tournament) -> int:
    return max((pairing.round for pairing in tournament.pairings), default=0)


def present_round(tournament: Tournament) -> int:
    return min((one.round for one in tournament.pairings if not one.done), default=0) or last_round(tournament)
