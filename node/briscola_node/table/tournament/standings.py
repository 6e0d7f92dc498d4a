"""From a tournament's pairings to its ranking."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from briscola.v1.events_pb2 import Standings
from briscola.v1.tournament_pb2 import Pairing, PairingSide, Placing, Tournament
from briscola_node.table.tournament import pairings
from briscola_node.table.tournament.plan import KNOCKOUT, SWISS

ENDED = ("over", "called_off")


def placings(tournament: Tournament) -> list[Placing]:
    """By entrant, and with no places yet."""
    lines = [Placing(entrant=entrant) for entrant in range(len(tournament.entrants))]
    for pairing in tournament.pairings:
        if pairing.done and pairings.is_bye(pairing) and pairing.winner >= 0:
            lines[pairing.winner].byes += 1
    for pairing, own, _ in _meetings(tournament):
        line = lines[own.entrant]
        line.games += pairing.played
        line.won += own.won
        line.drawn += pairing.drawn
        line.forfeits += own.forfeits
        line.faults += own.faults
    for line in lines:
        line.points = line.won + line.drawn / 2 + line.byes
    for _, own, other in _meetings(tournament):
        lines[own.entrant].opposition += lines[other.entrant].points
    return lines


def ranking(tournament: Tournament) -> list[Placing]:
    """Best first.

    A Swiss ranks by points and then by the opponents' points, and a round robin by the share of matches won. Both then
    look at the matches among those who are still level, then at the points of the opponents that each has beaten, and
    last at the order of the draw.
    """
    lines = placings(tournament)
    if tournament.plan.format == KNOCKOUT:
        return _by_round_reached(tournament, lines)
    level = [(line.points, line.opposition) if tournament.plan.format == SWISS else (share(line),) for line in lines]
    among_equals, beaten = [0.0] * len(lines), [0.0] * len(lines)
    for pairing, own, other in _meetings(tournament):
        taken = own.won + pairing.drawn / 2
        among_equals[own.entrant] += taken if level[own.entrant] == level[other.entrant] else 0
        beaten[own.entrant] += taken * lines[other.entrant].points
    lines.sort(key=lambda line: (level[line.entrant], among_equals[line.entrant], beaten[line.entrant]), reverse=True)
    for place, line in enumerate(lines, 1):
        line.place = place
    return lines


def share(line: Placing) -> float:
    return (line.won + line.drawn / 2) / max(line.games, 1)


def progress(tournament: Tournament) -> tuple[int, int]:
    """The matches that have been counted, and the fewest that there will be in all."""
    played = sum(pairing.played for pairing in tournament.pairings)
    left = sum(pairings.matches_left(tournament, pairing) for pairing in tournament.pairings)
    if tournament.plan.format == SWISS and tournament.state != "over":
        playing = sum(not entrant.withdrawn for entrant in tournament.entrants)
        left += (tournament.plan.games - pairings.last_round(tournament)) * (playing // 2)
    return played, played + left


def standings(tournament: Tournament) -> Standings:
    """It may take a second, the first time, to load the library that fits the ratings."""
    from briscola_node.ratings import ratings

    duels: list[tuple[int, int, int, float]] = []
    for pairing in tournament.pairings:
        one, other = pairing.sides
        for taken in [1.0] * one.won + [0.0] * other.won + [0.5] * pairing.drawn:
            duels.append((len(duels), one.entrant, other.entrant, taken))
    played, planned = progress(tournament)
    told = Standings(played=played, planned=planned, final=tournament.state in ENDED)
    rated = ratings(len(tournament.entrants), duels) if tournament.entrants else []
    for line in ranking(tournament):
        rating, low, high = (round(figure, 1) for figure in rated[line.entrant])
        told.bots.add(
            name=pairings.name_of(tournament.entrants[line.entrant]),
            games=line.games,
            score=round(share(line), 6),
            rating=rating,
            rating_low=low,
            rating_high=high,
            forfeits=line.forfeits,
            faults=line.faults,
        )
    return told


def _meetings(tournament: Tournament) -> Iterator[tuple[Pairing, PairingSide, PairingSide]]:
    """Each pairing that has a match to count, once from each side."""
    for pairing in tournament.pairings:
        if pairing.played:
            one, other = pairing.sides
            yield pairing, one, other
            yield pairing, other, one


def _by_round_reached(tournament: Tournament, lines: list[Placing]) -> list[Placing]:
    """To be still in a round is better than to have lost in it."""
    reached = Counter[int]()
    for pairing in tournament.pairings:
        for entrant in pairings.entrants_in(pairing):
            reached[entrant] = 2 * pairing.round + (not pairing.done or pairing.winner == entrant)
    for line in lines:
        line.place = 1 + sum(reached[other.entrant] > reached[line.entrant] for other in lines)
    return sorted(lines, key=lambda line: line.place)
