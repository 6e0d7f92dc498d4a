"""From games to scores with their 95% intervals, in the form that --json prints."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, groupby, permutations
from statistics import NormalDist, fmean
from typing import Any

from briscola_client.arena.plan import Plan
from briscola_client.arena.result import Result
from briscola_node.rules.chiamata import MOST_SCORE

_Z = NormalDist().inv_cdf(0.975)


def interval(deals: Sequence[Sequence[float]]) -> tuple[float, float, float]:
    """The mean share and its bounds, from each deal's shares.

    A deal's games are not independent, so the deal is the sample. This is Wilson's interval with the variance that the
    deals show: rotation narrows it as far as it really cancels luck, and a short clean sweep still leaves doubt.
    """
    games = sum(map(len, deals))
    if not games:
        return 0.0, 0.0, 1.0
    mean = math.fsum(map(math.fsum, deals)) / games
    variance = math.fsum((math.fsum(deal) - mean * len(deal)) ** 2 for deal in deals) / games**2
    doubt = _Z**2 / len(deals)
    centre, reach = mean + doubt / 2, math.sqrt(_Z**2 * variance + doubt**2 / 4)
    return mean, max((centre - reach) / (1 + doubt), 0.0), min((centre + reach) / (1 + doubt), 1.0)


def score_interval(deals: Sequence[Sequence[float]]) -> tuple[float, float, float]:
    """The same for Chiamata's scores. One made-up deal, far from the mean, keeps a short run's bounds wide enough."""
    games = sum(map(len, deals))
    if not games:
        return 0.0, -MOST_SCORE, MOST_SCORE
    mean = math.fsum(map(math.fsum, deals)) / games
    variance = math.fsum((math.fsum(deal) - mean * len(deal)) ** 2 for deal in deals) / games**2
    reach = _Z * math.sqrt(variance + (MOST_SCORE / 2 / len(deals)) ** 2)
    return mean, max(mean - reach, -MOST_SCORE), min(mean + reach, MOST_SCORE)


def summary(plan: Plan, results: Sequence[Result]) -> dict[str, Any]:
    """The figures of these games, which may be any part of the plan's."""
    from briscola_client.arena.ratings import ratings  # Late, because it loads numpy.

    results = sorted(results, key=lambda result: result.fixture.number)
    lines = [_line(plan, bot, results) for bot in range(len(plan.bots))]
    rated = ratings(len(lines), [duel for result in results for duel in _duels(plan, result)])
    for line, figures in zip(lines, rated, strict=True):
        line.update(zip(("rating", "rating_low", "rating_high"), (round(figure, 1) for figure in figures), strict=True))
    report = {
        "games": len(results),
        "complete": len(results) == plan.total,
        "seed": plan.seed,
        "rules": plan.rules.name,
        "seats": plan.rules.seats,
        "couples": plan.rules.couples,
        "signals": plan.rules.signals,
        "strict": plan.strict,
        "bots": lines,
        "crosstable": _crosstable(plan, results),
    }
    if plan.round_robin:
        report["tables"] = [
            _table(plan, table, list(games))
            for table, games in groupby(results, lambda result: plan.table_of(result.fixture.number))
        ]
    return report


def ranked(report: dict[str, Any]) -> list[int]:
    """The bots, best first. Scores rank them when all have met the same rivals equally often, and otherwise ratings."""
    lines = report["bots"]
    is_even = report["complete"] and len({line["games"] for line in lines}) == 1
    keys = ["score", "rating"] if is_even else ["rating", "score"]
    if is_even and report["rules"] == "chiamata":
        keys.insert(0, "round_score")
    return sorted(range(len(lines)), key=lambda bot: [not lines[bot]["score"], *(-lines[bot][key] for key in keys)])


def _table(plan: Plan, table: int, results: Sequence[Result]) -> dict[str, Any]:
    return {"first_game": table * plan.games + 1, "bots": [_line(plan, bot, results) for bot in plan.tables[table]]}


def _shares(result: Result) -> dict[int, float]:
    return {bot: showing.share for bot, showing in zip(result.fixture.lineup, result.seats, strict=True)}


def _are_rivals(plan: Plan, result: Result, bot: int, other: int) -> bool:
    lineup = result.fixture.lineup
    return lineup.index(other) not in plan.rules.side(lineup.index(bot))


def _duels(plan: Plan, result: Result) -> Iterator[tuple[int, int, int, float]]:
    """A winner beat each of its rivals. Two losers tell nothing about each other, and nor do two winners."""
    for (bot, own), (rival, other) in combinations(_shares(result).items(), 2):
        if 0 < own + other < 2 and _are_rivals(plan, result, bot, rival):
            yield result.fixture.deal, bot, rival, own / (own + other)


def _crosstable(plan: Plan, results: Sequence[Result]) -> list[list[float | None]]:
    """Each bot's score in its games against each other bot. None where they have not met."""
    met = defaultdict(list)
    for result in results:
        shares = _shares(result)
        for bot, rival in permutations(shares, 2):
            if _are_rivals(plan, result, bot, rival):
                met[bot, rival].append(shares[bot])
    bots = range(len(plan.bots))
    return [[round(fmean(met[bot, rival]), 6) if (bot, rival) in met else None for rival in bots] for bot in bots]


def points_of(bot: int, results: Sequence[Result]) -> dict[int, int]:
    """The points of the bot's side by game. A game that was forfeited tells nothing, and is left out."""
    return {
        result.fixture.number: result.seats[result.fixture.lineup.index(bot)].points
        for result in results
        if bot in result.fixture.lineup and not any(showing.forfeited for showing in result.seats)
    }


def _line(plan: Plan, bot: int, results: Sequence[Result]) -> dict[str, Any]:
    results = [result for result in results if bot in result.fixture.lineup]
    deals = defaultdict(list)
    showings, forfeits = [], 0
    faults: dict[str, dict[str, Any]] = {}
    for result in results:
        fixture = result.fixture
        own = [showing for showing, sitter in zip(result.seats, fixture.lineup, strict=True) if sitter == bot]
        deals[fixture.deal].append(own[0].share)
        forfeits += any(showing.forfeited for showing in own)
        showings += own
        for fault in (fault for showing in own for fault in showing.faults):
            text = {"id": fault.template, "values": fault.values}
            first = {"cause": str(fault), "first_game": fixture.number, "moves": 0, "text": text}
            faults.setdefault(fault.template, first)["moves"] += 1
    score, low, high = interval(list(deals.values()))
    moves = sum(showing.timed_moves for showing in showings)
    points = points_of(bot, results) or {results[0].fixture.number if results else 0: 0}
    line = {
        "name": plan.names[bot],
        "score": round(score, 6),
        "low": round(low, 6),
        "high": round(high, 6),
        "ms_per_move": round(1000 * sum(showing.thought_s for showing in showings) / max(moves, 1), 4),
        "slowest_ms": round(1000 * max((showing.slowest_s for showing in showings), default=0), 4),
        "games": len(results),
        "points": round(fmean(points.values()), 2),
        "worst_game": min(points, key=points.__getitem__),
        "forfeits": forfeits,
        "faults": list(faults.values()),
    }
    return line | _round_scores(bot, results) if plan.rules.chiamata else line


def _round_scores(bot: int, results: Sequence[Result]) -> dict[str, Any]:
    """A bot's mean score in its rounds of Chiamata, with its 95% bounds, and the round in which it lost most."""
    deals, scores = defaultdict(list), {}
    for result in results:
        scores[result.fixture.number] = score = result.seats[result.fixture.lineup.index(bot)].round_score
        deals[result.fixture.deal].append(score)
    figures = (round(figure, 4) for figure in score_interval(list(deals.values())))
    line: dict[str, Any] = dict(zip(("round_score", "round_score_low", "round_score_high"), figures, strict=True))
    played = points_of(bot, results)
    return line | {"worst_game": min(played, key=scores.__getitem__)} if played else line
