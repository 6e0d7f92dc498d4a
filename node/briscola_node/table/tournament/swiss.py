"""A fixed number of rounds, in each of which entrants meet others with the same points, and never twice."""

from __future__ import annotations

from collections import Counter
from itertools import combinations

from briscola.v1.tournament_pb2 import Tournament
from briscola_node.refusal import Code, Refusal
from briscola_node.table.tournament import pairings
from briscola_node.table.tournament.pairings import NOBODY
from briscola_node.table.tournament.plan import most_swiss_rounds
from briscola_node.table.tournament.standings import placings

# What a bye costs, for each round that its entrant has sat out already and for each half point that it has. Each of
# these outweighs the next, and both outweigh every difference in points between opponents.
_FOR_A_REST, _FOR_A_HALF_POINT = 10**10, 10**7

_Pair = tuple[int, int]  # The lower number first, so a bye begins with NOBODY.


def begin(tournament: Tournament) -> None:
    """By default it has the rounds that leave only one entrant unbeaten."""
    entrants, plan = len(tournament.entrants), tournament.plan
    plan.games = min(plan.games or (entrants - 1).bit_length(), most_swiss_rounds(entrants))


def advance(tournament: Tournament) -> None:
    for pairing in tournament.pairings:
        pairings.settle_unplayable(tournament, pairing)
    round = pairings.last_round(tournament) + 1
    if round > tournament.plan.games or not all(pairing.done for pairing in tournament.pairings):
        return
    costs = _costs(tournament, round)
    chosen = _cheapest(costs) if round == tournament.plan.games else _cheapest_with_a_sequel(costs)
    points = [placing.points for placing in placings(tournament)]
    # The leaders get the first tables.
    matches = sorted((pair for pair in chosen if NOBODY not in pair), key=lambda pair: -sum(points[e] for e in pair))
    for one, other in matches:
        pairings.add(tournament, round, *((one, other) if round % 2 else (other, one)))
    # Late in a long Swiss, more than one entrant may have nobody left to meet.
    for entrant in sorted(set(_playing(tournament)).difference(*matches)) if matches else ():
        pairings.add(tournament, round, entrant, NOBODY)
        pairings.settle_unplayable(tournament, tournament.pairings[-1])


def admit(tournament: Tournament, latecomer: int) -> None:
    """The latecomer is paired from the next round on, with no points."""
    if pairings.last_round(tournament) == tournament.plan.games:
        raise Refusal("It is too late to enter: the last round has begun.", Code.MATCH_STARTED)


def _playing(tournament: Tournament) -> list[int]:
    return [number for number, entrant in enumerate(tournament.entrants) if not entrant.withdrawn]


def _costs(tournament: Tournament, round: int) -> dict[_Pair, int]:
    """Every pair that may meet, and how bad that would be."""
    playing, halves = _playing(tournament), [int(2 * placing.points) for placing in placings(tournament)]
    met = {tuple(sorted(pairings.entrants_in(one))) for one in tournament.pairings if not pairings.is_bye(one)}
    costs = {(a, b): (halves[a] - halves[b]) ** 2 for a, b in combinations(playing, 2) if (a, b) not in met}
    rounds_played = Counter(entrant for pair in met for entrant in pair)
    for entrant in playing if len(playing) % 2 else ():
        rests = round - 1 - rounds_played[entrant]  # The rounds that a latecomer missed count too.
        costs[NOBODY, entrant] = rests * _FOR_A_REST + halves[entrant] * _FOR_A_HALF_POINT
    return costs


def _cheapest(costs: dict[_Pair, int]) -> list[_Pair]:
    """As many pairs as can play at once, at the least cost."""
    import networkx  # Late, because it takes a while to load and only a Swiss needs it.

    graph = networkx.Graph()
    graph.add_weighted_edges_from((*pair, cost) for pair, cost in costs.items())
    return sorted((min(pair), max(pair)) for pair in networkx.min_weight_matching(graph))


def _cheapest_with_a_sequel(costs: dict[_Pair, int]) -> list[_Pair]:
    """The same, but so that everybody can be paired in the next round too, if changing one pair is enough for that.

    After three rounds, six entrants can be left in two groups of three that have met nobody in their own group, and
    everybody in the other. Then two of them would have no opponent.
    """
    best = _cheapest(costs)
    costs = {pair: cost for pair, cost in costs.items() if cost < _FOR_A_REST}  # A second bye is no way out.
    choices = Counter(entrant for pair in costs for entrant in pair)
    # If each can still meet half of the others, there is always a way (Dirac's theorem).
    if not choices or 2 * (min(choices.values()) - 1) >= len(choices):
        return best

    def without(pairs: list[_Pair]) -> dict[_Pair, int]:
        return {pair: cost for pair, cost in costs.items() if pair not in pairs}

    def has_sequel(pairs: list[_Pair]) -> bool:
        return len(pairs) == len(best) == len(_cheapest(without(pairs)))

    others = (_cheapest(without([pair])) for pair in best if NOBODY not in pair)
    return best if has_sequel(best) else next(filter(has_sequel, others), best)
