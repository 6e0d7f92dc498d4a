"""From games to scores with their 95% intervals, in the form that --json prints."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import NormalDist, fmean
from typing import Any

from briscola_client.arena.plan import Plan
from briscola_client.arena.result import Result
from briscola_client.arena.tally import Record, Tally, fault_line
from briscola_node.rules.chiamata import MOST_SCORE

_Z = NormalDist().inv_cdf(0.975)
_RATING = ("rating", "rating_low", "rating_high")
_ROUND_SCORE = ("round_score", "round_score_low", "round_score_high")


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


def summary(plan: Plan, results: Iterable[Result]) -> dict[str, Any]:
    """The figures of these games, which may be any part of the plan's."""
    tally = Tally(plan)
    for result in results:
        tally.count(result)
    return figures_of(tally)


def figures_of(tally: Tally) -> dict[str, Any]:
    """`bots` has the plan's in their order, and then the hand-ins that have no bot in them."""
    from briscola_node.ratings import ratings  # Late, because it loads numpy.

    plan = tally.plan
    lines = [_line(plan, plan.names[record.bot], record) for record in tally.bots]
    for line, rated in zip(lines, ratings(len(lines), tally.duels), strict=True):
        line.update(zip(_RATING, (round(figure, 1) if line["games"] else None for figure in rated), strict=True))
    for name, cause in plan.without_bot:
        lines.append(
            _line(plan, name, Record(0, 0, 0)) | dict.fromkeys(_RATING) | {"faults": [fault_line(cause, 0, 0)]}
        )
    everybody = range(len(lines))
    report = {
        "games": tally.games,
        "complete": tally.games == plan.total,
        "seed": plan.seed,
        "rules": plan.rules.name,
        "seats": plan.rules.seats,
        "couples": plan.rules.couples,
        "signals": plan.rules.signals,
        "strict": plan.strict,
        "bots": lines,
        "crosstable": [[_mean(tally.met.get((bot, rival)), 6) for rival in everybody] for bot in everybody],
    }
    if plan.round_robin:
        report["tables"] = [
            {"first_game": records[0].first_game, "bots": [_line(plan, plan.names[one.bot], one) for one in records]}
            for _, records in sorted(tally.tables.items())
        ]
    return report


def ranked(report: dict[str, Any]) -> list[int]:
    """The bots, best first, and then those with no games.

    Scores rank them when all have met the same rivals equally often, and otherwise ratings.
    """
    lines = report["bots"]
    played = [bot for bot, line in enumerate(lines) if line["games"]]
    is_even = report["complete"] and len({lines[bot]["games"] for bot in played}) == 1
    keys = ["score", "rating"] if is_even else ["rating", "score"]
    if is_even and report["rules"] == "chiamata":
        keys.insert(0, "round_score")
    played.sort(key=lambda bot: [not lines[bot]["score"], *(-lines[bot][key] for key in keys)])
    return played + [bot for bot, line in enumerate(lines) if not line["games"]]


def _mean(counts: Counter[Any] | None, digits: int) -> float | None:
    return round(fmean(counts.keys(), counts.values()), digits) if counts else None


def _line(plan: Plan, name: str, record: Record) -> dict[str, Any]:
    score, low, high = interval(record.shares.all())
    line = {
        "name": name,
        "score": round(score, 6),
        "low": round(low, 6),
        "high": round(high, 6),
        "ms_per_move": round(1000 * record.thought_s / max(record.timed_moves, 1), 4),
        "slowest_ms": round(1000 * record.slowest_s, 4),
        "games": record.games,
        "points": round(record.points / max(record.games_with_points, 1), 2),
        "worst_game": record.worst_game[1] if record.worst_game else record.first_game,
        "forfeits": record.forfeits,
        "faults": sorted(map(dict, record.faults.values()), key=lambda fault: fault["first_game"]),
    }
    if plan.rules.chiamata:
        line.update(
            zip(_ROUND_SCORE, (round(one, 4) for one in score_interval(record.round_scores.all())), strict=True)
        )
    return line
