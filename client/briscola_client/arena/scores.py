"""From games to scores with their 95% intervals, in the form that --json prints."""

import math
from collections import defaultdict
from collections.abc import Sequence
from statistics import NormalDist, fmean
from typing import Any

from briscola_client.arena.plan import Plan
from briscola_client.arena.result import Result

_Z = NormalDist().inv_cdf(0.975)


def interval(deals: Sequence[Sequence[float]]) -> tuple[float, float, float]:
    """The mean share and its bounds, from each deal's shares.

    A deal's games hang together, so the deal is the sample. This is Wilson's interval with the variance that the
    deals show: rotation narrows it as far as it really cancels luck, and a short clean sweep still leaves doubt.
    """
    games = sum(map(len, deals))
    mean = math.fsum(map(math.fsum, deals)) / games
    variance = math.fsum((math.fsum(deal) - mean * len(deal)) ** 2 for deal in deals) / games**2
    doubt = _Z**2 / len(deals)
    centre, reach = mean + doubt / 2, math.sqrt(_Z**2 * variance + doubt**2 / 4)
    return mean, max((centre - reach) / (1 + doubt), 0.0), min((centre + reach) / (1 + doubt), 1.0)


def summary(plan: Plan, results: Sequence[Result]) -> dict[str, Any]:
    results = sorted(results, key=lambda result: result.fixture.number)
    report = {
        "games": len(results),
        "seed": plan.seed,
        "rules": plan.rules.name,
        "seats": plan.rules.seats,
        "couples": plan.rules.couples,
        "bots": [_line(plan, bot, results) for bot in range(len(plan.bots))],
    }
    if plan.round_robin:
        report["tables"] = [
            {
                "first_game": first + 1,
                "bots": [_line(plan, bot, results[first : first + plan.games]) for bot in table],
            }
            for first, table in zip(range(0, plan.total, plan.games), plan.tables, strict=True)
        ]
    return report


def _line(plan: Plan, bot: int, results: Sequence[Result]) -> dict[str, Any]:
    deals = defaultdict(list)
    points, showings = {}, []
    faults: dict[str, dict[str, Any]] = {}
    for result in results:
        fixture = result.fixture
        own = [showing for showing, sitter in zip(result.seats, fixture.lineup, strict=True) if sitter == bot]
        if own:
            deals[fixture.deal].append(own[0].share)
            points[fixture.number] = own[0].points
            showings += own
        for fault in (fault for showing in own for fault in showing.faults):
            first = {"cause": str(fault), "first_game": fixture.number, "moves": 0}
            faults.setdefault(fault.template, first)["moves"] += 1
    score, low, high = interval(list(deals.values()))
    moves = sum(showing.moves for showing in showings)
    return {
        "name": plan.bots[bot],
        "score": round(score, 6),
        "low": round(low, 6),
        "high": round(high, 6),
        "ms_per_move": round(1000 * sum(showing.thought_s for showing in showings) / max(moves, 1), 4),
        "slowest_ms": round(1000 * max(showing.slowest_s for showing in showings), 4),
        "games": len(points),
        "points": round(fmean(points.values()), 2),
        "worst_game": min(points, key=points.__getitem__),
        "faults": list(faults.values()),
    }
