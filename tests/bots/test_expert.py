from importlib.resources import files
from itertools import pairwise

import numpy as np
import pytest

from briscola_client.arena.batch import play_batch
from briscola_client.arena.plan import Plan
from briscola_client.arena.scores import summary
from briscola_client.bots import built_in
from briscola_client.bots.expert.belief import likely_hands
from briscola_client.bots.expert.cards import cards_in, number
from briscola_client.bots.expert.features import observe
from briscola_client.bots.expert.worlds import own_world
from briscola_node.rules import Rules
from tests.bots.positions import MODES, exact_margin, mode_name, positions, turn, view_of

expert = built_in("expert")


@pytest.mark.parametrize("rules", MODES, ids=mode_name)
def test_it_gives_one_legal_card_for_any_position_however_often_it_is_asked(rules):
    for position in list(positions(rules, 1))[:-1]:
        assert expert(view_of(position)) == expert(view_of(position)) in position.legal


def test_it_switches_and_declines_draws():
    assert expert(turn(legal=["switch", "draw"])) == "switch"
    assert expert(turn(legal=["accept", "decline"])) == "decline"


@pytest.mark.parametrize("rules", MODES, ids=mode_name)
def test_its_search_plays_a_round_forward_as_the_rules_engine_does(rules):
    for seed in range(3):
        course = list(positions(rules, seed))
        trump, world = course[0].trump, own_world(view_of(course[0]))
        world.hands[0] = [[number(card, trump) for card in hand] for hand in course[0].hands]
        world.stock[0] = [number(card, trump) for card in reversed(course[0].stock)]
        for before, after in pairwise(course):
            np.testing.assert_allclose(observe(world)[1], observe(own_world(view_of(before)))[1], atol=1e-6)
            world.play(np.array([number((after.trick or after.seen)[-1].card, trump)]))
        assert tuple(world.points[0]) == course[-1].points


def test_with_the_stock_gone_it_never_throws_away_a_win_or_a_tie():
    choices = 0
    for seed in range(150):
        for position in positions(Rules(2, name="italian"), seed):
            if not position.stock and not position.over:
                ends = {card: np.sign(exact_margin(position.move(card), position.mover)) for card in position.legal}
                assert ends[expert(view_of(position))] == max(ends.values())
                choices += len(set(ends.values())) > 1
    assert choices > 30


def test_it_finds_the_true_hand_likelier_than_chance_would():
    gains = []
    for seed in range(20):
        position = next(positions(Rules(2), seed))
        while len(position.stock) > 8 or position.drawing:
            position = position.move(expert(view_of(position)))
        view = view_of(position)
        hands, odds = likely_hands(view, cards_in(own_world(view).unseen()[0]))
        held = sorted(number(card, view.trump) for card in position.hands[1 - view.seat])
        gains.append(np.log(odds[hands.tolist().index(held)] * len(hands)))
    assert np.mean(gains) > 0.3


@pytest.mark.parametrize("seats, couples, even", [(2, False, 1 / 2), (3, False, 1 / 3), (4, True, 1 / 2)])
def test_it_beats_greedy(seats, couples, even):
    plan = Plan(("expert", *["greedy"] * (1 if couples else seats - 1)), Rules(seats, couples), 90)
    assert summary(plan, play_batch(plan, range(1, 91)))["bots"][0]["score"] > even + 0.05


def test_its_weights_fit_in_two_megabytes():
    weights = [file for file in files("briscola_client.bots.expert").iterdir() if file.name.endswith(".npz")]
    assert 0 < sum(len(file.read_bytes()) for file in weights) <= 2_000_000
