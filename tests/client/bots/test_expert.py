from dataclasses import replace
from importlib.resources import files
from itertools import chain, count, pairwise, product

import numpy as np
import pytest

from briscola_client.arena.batch import play_batch
from briscola_client.arena.plan import Plan
from briscola_client.arena.scores import summary
from briscola_client.bots import built_in, view_of
from briscola_client.bots.expert import choose
from briscola_client.bots.expert.belief import Belief
from briscola_client.bots.expert.cards import EMPTY, cards_in, mask_of, number
from briscola_client.bots.expert.dealer import dealer, every_deal
from briscola_client.bots.expert.draws import match_chance
from briscola_client.bots.expert.features import observe
from briscola_client.bots.expert.playout import shares
from briscola_client.bots.expert.public import Public, own_world
from briscola_client.env.episode import rewards_for
from briscola_node.refusal import Refusal
from briscola_node.rules import Rules
from tests.client.bots.positions import MODES, exact_margin, mode_name, played_by_the_net, positions, turn

expert = built_in("expert")


@pytest.mark.parametrize("rules", MODES, ids=mode_name)
def test_it_gives_one_legal_card_for_any_position_however_often_it_is_asked(rules):
    for position in list(positions(rules, 1))[:-1:3]:
        assert expert(view_of(position)) == expert(view_of(position)) in position.legal


def test_it_switches():
    assert expert(turn(legal=["switch", "draw"])) == "switch"


@pytest.mark.parametrize("field", ["seats", "rules", "trump", "cards", "stock", "seen"])
def test_it_names_what_a_position_lacks(field):
    view = view_of(list(positions(Rules(2), 0))[30])
    view.ClearField(field)
    with pytest.raises(Refusal, match=f"lacks.*{field}"):
        choose(view)


def offer(position, seat, **match):
    """The view of a seat that is offered a draw."""
    view = view_of(position, seat)
    view.legal[:] = "accept", "decline"
    view.rounds, view.rounds_won[:] = match.get("rounds", 1), match.get("rounds_won", view.rounds_won)
    return view


@pytest.mark.parametrize("rules", MODES[:4], ids=mode_name)
def test_it_takes_a_draw_only_in_a_round_that_it_is_losing(rules):
    course = next(course for seed in count() if is_won_early(course := list(positions(rules, seed))))
    # Both while the stock lasts and after, from seats that have and have not played to the trick.
    for position in (course[-4 * rules.seats], course[-rules.seats - 2], course[-2]):
        for seat in set(range(rules.seats)) - {position.mover}:
            assert expert(offer(position, seat)) == ("decline" if seat in course[-1].winners else "accept")


def is_won_early(course):
    position = course[-4 * course[0].rules.seats]
    return sum(position.points[seat] for seat in position.winners) > 60


def test_it_weighs_a_draw_by_the_whole_match():
    course = next(course for seed in count() if is_won_early(course := list(positions(Rules(2), seed))))
    (winner,) = course[-1].winners
    position = next(position for position in course[-8:] if position.mover == winner)
    loser, won = 1 - winner, [0, 0]
    assert match_chance(offer(position, loser, rounds=2, rounds_won=won)) == pytest.approx(1 / 4, abs=0.04)
    won[loser] = 2
    assert match_chance(offer(position, loser, rounds=3, rounds_won=won)) == pytest.approx(3 / 4, abs=0.04)
    assert expert(offer(position, loser, rounds=3, rounds_won=won)) == "decline"
    won[loser], won[winner] = 0, 40
    assert expert(offer(course[0], loser, rounds=50, rounds_won=won)) == "accept"


def test_it_declines_a_draw_that_it_cannot_judge():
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


@pytest.mark.parametrize("rules", MODES, ids=mode_name)
def test_its_search_scores_a_round_as_the_rules_engine_does(rules):
    dealt = next(positions(rules, 0))
    for hand, points in product(range(rules.seats), product((20, 30), repeat=rules.seats)):
        world = replace(own_world(view_of(dealt)), first=hand, points=np.array([points]))
        rewards = rewards_for(dealt._replace(hand=hand, points=points))
        assert [2 * shares(world)[0, seat % world.sides] - 1 for seat in range(rules.seats)] == rewards


@pytest.mark.parametrize("rules", MODES, ids=mode_name)
def test_each_deal_that_it_imagines_fits_all_that_it_knows(rules):
    for position in list(positions(rules, 2))[-5 * rules.seats : -1 : 3]:
        view = view_of(position)
        deals = dealer(view, own_world(view), np.random.default_rng(0))(8)
        in_play = sorted(number(card, view.trump) for card in (*sum(position.hands, ()), *position.stock))
        for hands, stock in zip(deals.hands.tolist(), deals.stock.tolist(), strict=True):
            hands = [set(hand) - {EMPTY} for hand in hands]
            assert list(map(len, hands)) == list(map(len, position.hands))
            assert sorted([*chain(*hands), *stock]) == in_play
            assert hands[view.seat] == {number(card, view.trump) for card in view.cards}
            assert all(number(held.card, view.trump) in hands[held.seat] for held in view.known)


@pytest.mark.parametrize("rules", [MODES[1], MODES[2], MODES[7]], ids=mode_name)
def test_with_the_stock_gone_it_lists_each_deal_once_and_as_often_as_it_would_draw_it(rules):
    for position in list(positions(rules, 2))[-3 * rules.seats - 1 : -1]:
        view = view_of(position)
        deals, weights = every_deal(view, own_world(view))
        listed = list(map(tuple, mask_of(deals.hands).tolist()))
        assert len(set(listed)) == len(listed)
        assert tuple(sum(1 << number(card, view.trump) for card in hand) for hand in position.hands) in listed
        drawn = dealer(view, own_world(view), np.random.default_rng(0))(2000)
        assert set(map(tuple, mask_of(drawn.hands).tolist())) <= set(listed)
        np.testing.assert_allclose(np.average(holders(deals), 0, weights), holders(drawn).mean(0), atol=0.1)


def holders(deals):
    """[deal, seat, card]."""
    return mask_of(deals.hands)[..., None] >> np.arange(40) & 1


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
        position = played_by_the_net(Rules(2), seed, 7)
        view = view_of(position)
        belief = Belief(view, Public.of(view), 1 - view.seat)
        hands = belief.hands(np.setdiff1d(cards_in(own_world(view).unseen()[0]), belief.sure).astype(int))
        odds = belief.weights(hands) / belief.weights(hands).sum()
        held = sorted(number(card, view.trump) for card in position.hands[1 - view.seat])
        gains.append(np.log(odds[[sorted(set(hand) - {EMPTY}) for hand in hands.tolist()].index(held)] * len(hands)))
    assert np.mean(gains) > 0.3


def test_at_a_table_of_four_it_places_more_hidden_cards_rightly_than_chance_would():
    right = []
    for seed in range(20):
        position = played_by_the_net(Rules(4, name="italian"), seed, 3)
        view = view_of(position)
        deals = dealer(view, own_world(view), np.random.default_rng(0))(200)
        for seat in set(range(4)) - {view.seat}:
            hidden = [number(card, view.trump) for card in position.hands[seat] if card != view.trump]
            right += [(deals.hands[:, seat] == card).any(1).mean() for card in hidden]
    assert np.mean(right) > 0.39  # Blind guesses place a little over a third.


@pytest.mark.long
@pytest.mark.parametrize("seats, couples, even", [(2, False, 1 / 2), (3, False, 1 / 3), (4, True, 1 / 2)])
def test_it_beats_greedy(seats, couples, even):
    plan = Plan(("expert", *["greedy"] * (1 if couples else seats - 1)), Rules(seats, couples), 90)
    assert summary(plan, play_batch(plan, range(1, 91)))["bots"][0]["score"] > even + 0.05


def test_its_weights_fit_in_five_megabytes():
    weights = [file for file in files("briscola_client.bots.expert").iterdir() if file.name.endswith(".npz")]
    assert 0 < sum(len(file.read_bytes()) for file in weights) <= 5_000_000
