"""The ratings and the sequential test, against simulations whose truth is known."""

import functools
import math
import random
from collections import Counter
from itertools import combinations

import pytest

from briscola_client.arena.plan import Plan
from briscola_client.arena.result import Course, Showing, scored
from briscola_client.arena.scores import ranked, summary
from briscola_client.arena.sequential import SequentialTest, log_ratio, verdict_on
from briscola_node.ratings import ratings
from briscola_node.rules import Rules


def chance(rating, other):
    return 1 / (1 + 10 ** ((other - rating) / 400))


def won_by(plan, number, bot):
    fixture = plan.fixture(number)
    seats = [Showing() for _ in fixture.lineup]
    return scored(plan.rules, fixture, seats, Course(), [0] * len(seats), [fixture.lineup.index(bot)])


@pytest.mark.parametrize("truth", [(1400, 1600), (1350, 1450, 1500, 1700)])
@pytest.mark.parametrize("copies", [1, 2], ids=["independent games", "a deal's games all alike"])
def test_a_ratings_interval_holds_the_truth_about_95_times_in_100(truth, copies):
    dice, held = random.Random(1), []
    for _ in range(400 // len(truth)):
        duels = [
            (deal, bot, rival, float(dice.random() < chance(truth[bot], truth[rival])))
            for deal in range(60)
            for bot, rival in combinations(range(len(truth)), 2)
        ]
        rated = ratings(len(truth), duels * copies)
        held += [low <= rating <= high for rating, (_, low, high) in zip(truth, rated, strict=True)]
    assert 0.91 < sum(held) / len(held) < 0.985


def test_three_wins_to_one_is_a_lead_of_191():
    (first, *_), (second, *_) = ratings(2, [(deal, 0, 1, float(deal % 4 > 0)) for deal in range(4000)])
    assert (first - second, first + second) == pytest.approx((400 * math.log10(3), 3000), abs=0.5)


def test_a_bot_that_never_wins_is_last_and_does_not_blur_the_others():
    close = [(deal, 0, 1, float(deal % 2)) for deal in range(400)]
    *two, last = ratings(3, close + [(deal, bot, 2, 1.0) for deal in range(400) for bot in (0, 1)])
    assert two[0] == pytest.approx(ratings(2, close)[0], abs=1)
    assert 0 < last[0] < last[2] < two[0][1]


@pytest.mark.parametrize("bots", [2, 30])
def test_no_games_and_clean_sweeps_give_finite_ratings(bots):
    assert [rating for rating, _, _ in ratings(bots, [])] == pytest.approx([1500] * bots)
    rated = ratings(bots, [(deal, *pair, 1.0) for pair in combinations(range(bots), 2) for deal in range(50)])
    assert rated == sorted(rated, reverse=True)
    assert all(low + 10 < rating < high - 10 < 20_000 for rating, low, high in rated)


def test_a_gauntlet_is_ranked_by_rating_since_its_scores_are_against_different_rivals():
    plan = Plan(("new", "strong", "weak", "weaker"), Rules(2), 10, round_robin=True, gauntlet=True)
    wins = {1: 4, 2: 9, 3: 10}
    games = [
        (table * 10 + game + 1, 0 if game < wins[table + 1] else table + 1) for table in range(3) for game in range(10)
    ]
    report = summary(plan, [won_by(plan, *game) for game in games])
    assert report["bots"][0]["score"] > report["bots"][1]["score"]
    assert ranked(report) == [1, 0, 2, 3]
    assert report["crosstable"][:2] == [[None, 0.4, 0.9, 1], [0.6, None, None, None]]


@functools.cache
def evidence(counts, margin):
    return log_ratio(dict(zip((0, 0.5, 1), counts, strict=True)), margin)


def simulate(dice, score, split, margin):
    """One test, where a share `split` of the deals end one game each. Gives the verdict and the number of games."""
    weights = (1 - split) / 2 - (score - 0.5), split, (1 - split) / 2 + (score - 0.5)
    counts = [0, 0, 0]
    while not (verdict := verdict_on(evidence(tuple(counts), margin))):
        counts[dice.choices(range(3), weights)[0]] += 1
    return verdict, 2 * sum(counts)


@pytest.mark.long
@pytest.mark.parametrize("split, margin", [(0.5, 0.1), (0.7, 0.05), (0.95, 0.02)])
@pytest.mark.parametrize("gains, wrong", [(False, "better"), (True, "not_better")])
def test_the_sequential_test_errs_about_5_times_in_100_either_way(split, margin, gains, wrong):
    dice = random.Random(1)
    runs = [simulate(dice, 0.5 + margin * gains, split, margin) for _ in range(1000)]
    errors, games = Counter(verdict for verdict, _ in runs)[wrong] / 1000, sum(games for _, games in runs) / 1000
    # A test of fixed length needs this many games for the same error rates.
    fixed = 2 * (2 * 1.645) ** 2 * (1 - split) / 4 / margin**2
    print(f"{split=} {margin=} {gains=}: {errors:.1%} wrong in {games:.0f} games, {games / fixed:.0%} of a fixed test")
    assert 0.02 < errors < 0.065 and games < 0.8 * fixed


def test_the_verdict_and_its_games_do_not_depend_on_the_order_in_which_games_end():
    plan, dice = Plan(("new", "old"), Rules(2), 400, margin=0.05), random.Random(1)
    games = [won_by(plan, number, int(dice.random() < 0.3)) for number in range(1, 401)]
    tests = SequentialTest(0.05), SequentialTest(0.05)
    for test, order in zip(tests, (games, dice.sample(games, 400)), strict=True):
        for game in order:
            test.count(game)
    assert tests[0].evidence == tests[1].evidence
    assert tests[0].verdict == "better" and tests[0].games < 400


def test_a_change_that_changes_nothing_is_soon_found_no_better():
    assert verdict_on(log_ratio({0.5: 72}, 0.02)) is None
    assert verdict_on(log_ratio({0.5: 73}, 0.02)) == "not_better"
