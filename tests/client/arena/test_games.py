"""The arena's plan, games and figures, in this process."""

import json
import random
from collections import Counter, defaultdict

import pytest

from briscola_client.arena.batch import play_batch
from briscola_client.arena.bench import Bench
from briscola_client.arena.game import Game
from briscola_client.arena.plan import Plan
from briscola_client.arena.result import Course, Showing, scored
from briscola_client.arena.scores import interval, summary
from briscola_client.bots.bot import BuiltInBot
from briscola_node.refusal import Refusal
from briscola_node.rules import CARDS, Round, Rules
from tests.client.bots.positions import MODES, mode_name
from tests.client.bots.programs import exec_bot, python_bot


def scores(*bots, games, rules=None, **options):
    plan = Plan(bots, rules or Rules(len(bots), name="italian"), games, **options)
    return summary(plan, play_batch(plan, range(1, games + 1)))["bots"]


@pytest.mark.long
def test_greedy_scores_its_known_figure_against_random():
    greedy, chance = scores("greedy", "random", games=1500)
    assert greedy["low"] < 0.907 < greedy["high"] < greedy["low"] + 0.04
    assert greedy["score"] + chance["score"] == pytest.approx(1)


@pytest.mark.parametrize("rules", [rules for rules in MODES if rules.name == "spanish"], ids=mode_name)
def test_rotation_takes_all_the_luck_out_of_a_game_between_equals(rules):
    sides = 2 if rules.couples else rules.seats
    lines = scores(*["greedy"] * sides, games=24, rules=rules)
    assert [line["score"] for line in lines] == pytest.approx([1 / sides] * sides, abs=1e-6)


def test_a_round_robin_gives_every_pair_the_same_deals_from_both_seats():
    plan = Plan(("a", "b", "c"), Rules(2), 10, round_robin=True)
    fixtures = [plan.fixture(number) for batch in plan.batches() for number in batch]
    assert sorted(fixture.number for fixture in fixtures) == list(range(1, 31))
    meetings = Counter((fixture.deal, fixture.lineup) for fixture in fixtures)
    assert meetings == {(deal, (a, b)): 1 for deal in range(5) for a in range(3) for b in range(3) if a != b}
    assert all(len({frozenset(plan.fixture(n).lineup) for n in batch}) == 1 for batch in plan.batches())


def test_only_the_sides_that_share_the_best_score_get_a_half():
    plan = Plan(("a", "b", "c"), Rules(3, name="italian"), 1)
    result = scored(plan.rules, plan.fixture(1), [Showing() for _ in range(3)], Course(), (50, 20, 50))
    assert [showing.share for showing in result.seats] == [0.5, 0, 0.5]


@pytest.mark.parametrize("strength, deals", [(0.6, 100), (0.95, 30)])
def test_the_interval_holds_the_truth_about_95_times_in_100_though_a_deal_ties_its_games(strength, deals):
    dice, held = random.Random(1), 0
    for _ in range(2000):
        _, low, high = interval([[float(dice.random() < strength)] * 2 for _ in range(deals)])
        held += low <= strength <= high
    assert 0.92 < held / 2000 < 0.99


def test_a_short_clean_sweep_leaves_doubt():
    score, low, high = interval([[1, 1]] * 3)
    assert (score, high) == pytest.approx((1, 1))
    assert low < 0.5


def test_a_program_is_told_the_whole_game_but_no_card_that_is_hidden_from_it(tmp_path):
    log = tmp_path / "log"
    spy = exec_bot(tmp_path, on_event=f"print(line, end='', file=open({str(log)!r}, 'a'))")
    plan = Plan((spy, "greedy"), Rules(2), 1)
    (result,) = play_batch(plan, [1])
    visible, kinds = set(), Counter()
    for line in log.read_text().splitlines():
        ((kind, event),) = json.loads(line).items()
        kinds[kind] += 1
        named = {card for card in CARDS if f'"{card}"' in line}
        if kind == "turn":
            assert named <= visible
            assert set(event["cards"]) <= visible and event["time_left_ms"] == 5000
        visible |= named
        if kind == "round_ended":
            assert event["points"] == [showing.points for showing in result.seats]
    assert [kinds[kind] for kind in ("seated", "played", "trick_won", "drew", "match_ended")] == [1, 40, 20, 17, 1]


def test_a_bot_that_is_its_own_partner_runs_twice_and_sees_one_hand(tmp_path):
    source = """
        seats = set()
        def choose(view):
            seats.add(view.seat)
            return view.legal[0] if len(seats) == 1 else "both"
    """
    line, _ = scores(python_bot(tmp_path, source), "greedy", games=1, rules=Rules(4, couples=True))
    assert line["faults"] == []


def test_a_bot_may_resign_and_offer_or_accept_a_draw(tmp_path):
    quitter = exec_bot(tmp_path, "answer('resign')", name="quitter.py")
    dove = exec_bot(tmp_path, "answer('offer_draw' if turn['can_offer_draw'] else turn['legal'][0])", name="dove.py")
    assert [line["score"] for line in scores(quitter, "random", games=2)] == [0, 1]
    assert [(line["score"], line["points"]) for line in scores(dove, dove, games=2)] == [(0.5, 0)] * 2
    offering, declining = scores(dove, "greedy", games=2)
    assert (offering["points"] + declining["points"], offering["faults"]) == (120, [])


@pytest.mark.parametrize("games", [1, 7, 24, 50, 99, 100])
@pytest.mark.parametrize(
    "bots, rules, options",
    [
        (2, Rules(2), {}),
        (2, Rules(2), {"margin": 0.02}),
        (4, Rules(4, couples=True), {}),
        (12, Rules(2), {"round_robin": True}),
        (12, Rules(2), {"round_robin": True, "gauntlet": True}),
        (7, Rules(3), {"round_robin": True}),
        (9, Rules(2), {"round_robin": True, "places": (8, 0, 4, 12, 1, 2, 16, 3, 5)}),
    ],
)
def test_batches_hold_each_game_once_and_no_bot_meets_a_deal_twice_in_one_rotation(bots, rules, options, games):
    plan = Plan(tuple(f"{bot}.py" for bot in range(bots)), rules, games, **options)
    batches = [[plan.fixture(number) for number in batch] for batch in plan.batches()]
    assert sorted(fixture.number for batch in batches for fixture in batch) == list(range(1, plan.total + 1))
    for batch in batches:
        met = Counter((bot, fixture.rotation, fixture.deal) for fixture in batch for bot in set(fixture.lineup))
        assert set(met.values()) == {1}
        assert all(plan.find(fixture.lineup, fixture.deal) == fixture for fixture in batch)


def test_a_small_contest_starts_few_processes():
    plan = Plan(tuple(f"{bot}.py" for bot in range(8)), Rules(2), 10, round_robin=True)
    started = sum(len({bot for number in batch for bot in plan.fixture(number).lineup}) for batch in plan.batches())
    assert started <= 48  # A table at a time, it would be 112.


@pytest.mark.parametrize("seats", [2, 3])
def test_more_games_keep_all_that_fewer_played(seats):
    earlier = set()
    for games in (1, 10, 31, 98, 99, 100, 130):
        plan = Plan(tuple(f"{bot}.py" for bot in range(5)), Rules(seats), games, round_robin=True)
        played = {(fixture.deal, fixture.lineup) for fixture in map(plan.fixture, range(1, plan.total + 1))}
        assert earlier < played and len(played) == plan.total
        earlier = played


@pytest.mark.parametrize("games", [100, 101])
def test_every_pair_of_a_class_plays_the_same_deals(games):
    plan = Plan(tuple(f"{bot}.py" for bot in range(30)), Rules(2), games, round_robin=True)
    deals = defaultdict(list)
    for fixture in map(plan.fixture, range(1, plan.total + 1)):
        deals[frozenset(fixture.lineup)].append(fixture.deal)
    assert len(deals) == 435 and len({tuple(own) for own in deals.values()}) == 1


@pytest.mark.parametrize("rules", [Rules(2), Rules(4, couples=True)], ids=mode_name)
def test_a_bot_with_a_memory_never_sees_a_deal_again(tmp_path, rules):
    source = """
        starts = set()
        def choose(view):
            if not view.seen and view.legal[0] in view.cards:
                assert view.trump not in starts
                starts.add(view.trump)
            return view.legal[0]
    """
    plan = Plan((python_bot(tmp_path, source), "greedy"), rules, 4, seed=1)
    assert len({plan.deck(plan.fixture(number))[3 * rules.seats] for number in range(1, 5)}) == 2
    assert summary(plan, play_batch(plan, range(1, 5)))["bots"][0]["faults"] == []


def test_what_a_bot_is_told_at_the_start_depends_on_the_seed_only_through_the_cards_that_it_sees():
    class Listener(BuiltInBot):
        def tell(self, *events):
            if events[0].HasField("seated"):
                told[Round.deal(plan.rules, plan.deck(plan.fixture(1))).trump].add(events[0].SerializeToString())

    told = defaultdict(set)
    for seed in range(41):
        plan = Plan(("greedy", "greedy"), Rules(2), 1, seed=seed)
        Game(plan, plan.fixture(1), [Listener("greedy", False), BuiltInBot("greedy", False)]).play()
    assert {len(seatings) for seatings in told.values()} == {1}


def test_with_strict_a_fault_loses_the_game_and_without_it_play_goes_on(tmp_path):
    clumsy = python_bot(tmp_path, "def choose(view): return 'oops' if view.stock == 10 else view.legal[0]")
    strict, rival = scores(clumsy, "random", games=4, strict=True)
    assert (strict["score"], strict["forfeits"], rival["score"], rival["forfeits"]) == (0, 4, 1, 0)
    lenient, _ = scores(clumsy, "random", games=4)
    assert (lenient["forfeits"], lenient["faults"][0]["moves"]) == (0, 4)


def test_two_bots_that_never_ran_both_lose_even_without_strict(tmp_path):
    dead = python_bot(tmp_path, "import no_such_module"), exec_bot(tmp_path, "sys.exit(3)")
    assert [(line["score"], line["forfeits"]) for line in scores(*dead, games=2)] == [(0, 2)] * 2


def test_at_a_table_of_three_the_others_play_a_forfeited_game_out():
    plan = Plan(("greedy", "dead.py", "random"), Rules(3), 6)
    for result in play_batch(plan, range(1, 7), Bench({1: Refusal("Dead.")})):
        dead = result.fixture.lineup.index(1)
        assert sum(showing.points for showing in result.seats) == 120
        (winner,) = result.winners
        assert result.at_fault == (dead,) != (winner,)
        assert result.seats[winner].points == max(s.points for seat, s in enumerate(result.seats) if seat != dead)


@pytest.mark.parametrize(
    "stalls, benched_after", [("SSS", 3), ("S.SS", 4), ("..S...S..S..S", None), ("S.S.S.S.S", None)]
)
def test_a_bot_that_hangs_is_benched_and_one_that_is_sometimes_late_is_not(stalls, benched_after):
    plan, bench, benchings = Plan(("a", "b"), Rules(2), 1), Bench(), []
    for count, mark in enumerate(stalls, 1):
        seats = [Showing(stalled=mark == "S", faults=[Refusal("Late.")]), Showing()]
        benchings += [(bot, count) for bot in bench.count(scored(plan.rules, plan.fixture(1), seats, Course(), (0, 0)))]
    assert benchings == ([(0, benched_after)] if benched_after else [])
