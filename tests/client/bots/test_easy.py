import pytest

from briscola_client.arena.batch import play_batch
from briscola_client.arena.plan import Plan
from briscola_client.bots import built_in, view_of
from briscola_node.rules import POINTS, Rules
from tests.client.bots.positions import MODES, mode_name, positions


def views(rules, rounds):
    return [view_of(position) for seed in range(rounds) for position in positions(rules, seed) if not position.over]


@pytest.mark.long
def test_easy_wins_a_fifth_to_three_tenths_of_its_games_against_greedy():
    results = play_batch(Plan(("Easy", "MEDIUM"), Rules(2), 800), range(1, 801))
    assert 0.2 < sum(result.seats[result.fixture.lineup.index(0)].share for result in results) / 800 < 0.3


@pytest.mark.parametrize("rules", MODES, ids=mode_name)
def test_easy_makes_a_legal_move_and_the_same_one_each_time(rules):
    assert all(built_in("easy")(view) == built_in("EASY")(view) in view.legal for view in views(rules, 2))


def test_easy_leads_its_aces_and_wastes_its_trumps_as_a_beginner_does():
    easy, greedy = built_in("easy"), built_in("greedy")
    slips = [(view, card) for view in views(Rules(2), 10) if (card := easy(view)) != greedy(view)]
    assert any(not view.trick and card[0] == "A" for view, card in slips)
    assert any(view.trick and not POINTS[view.trick[0].card] and card[1] == view.trump[1] for view, card in slips)


@pytest.mark.parametrize("level, bot", [("Medium", "greedy"), ("HARD", "expert")])
def test_a_level_is_another_name_for_a_bot(level, bot):
    assert all(built_in(level)(view) == built_in(bot)(view) for view in views(Rules(2), 1)[:12])
