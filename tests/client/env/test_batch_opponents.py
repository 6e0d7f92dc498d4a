"""A batch's bots make the moves that the real ones make from a seat's view."""

import copy
import pickle
import random

import numpy as np
import pytest

from briscola_client.bots import expert, greedy, view_of
from briscola_client.bots.expert.cards import number
from briscola_client.bots.expert.chiamata import styles
from briscola_client.bots.expert.chiamata.rounds import Rounds
from briscola_client.bots.expert.net import favourites_of_each
from briscola_client.bots.expert.public import own_world
from briscola_client.env import action_mask, batch, observe
from briscola_client.env.episode import rewards_for
from briscola_client.env.observation import PASS, SIGNAL, layout_for, move_for
from briscola_node.refusal import Refusal
from briscola_node.rules import POINTS, Rules
from tests.modes import EVERY_MODE, dealt, mode_name

# Compiling the simulator takes several seconds.
pytestmark = pytest.mark.long


def real_greedy(position):
    return greedy.choose(view_of(position))


def real_policy(position):
    view = view_of(position)
    if view.legal[0] not in POINTS:
        return expert.choose(view)
    if position.rules.chiamata:
        plays = (*position.seen, *position.trick)
        hands = [[*hand, *(card for seat, card in plays if seat == at)] for at, hand in enumerate(position.hands)]
        numbers = np.sort([[[number(card, view.trump) for card in hand] for hand in hands]])
        rounds = Rounds.called_for(numbers, *np.array([[view.caller], [number(view.trump, view.trump)], [view.hand]]))
        for _, card in plays:
            rounds.play(np.array([number(card, view.trump)]))
        (best,) = styles.favourites(rounds)
    else:
        (best,) = favourites_of_each(own_world(view))
    return next(card for card in view.legal if number(card, view.trump) == best)


def play_beside(rules, opponent, real_bots, size):
    """Play a round in each row, and its twin on the rules library. An observation shows every move made so far."""

    def after_bots(twin):
        while not twin.over and twin.mover != 0:
            twin = twin.move(real_bots[twin.mover - 1](twin))
        return twin

    dice, twins = random.Random(0), {}
    rounds = batch(size, rules.seats, rules.couples, rules.name, 0, signals=rules.signals, opponent=opponent)
    for _ in range(3):  # The bots must forget these moves when the rows are dealt again.
        rounds.step(rounds.random_actions())
    for row in range(size):
        rounds.deal(row, twin := dealt(rules, dice.sample(rules.deck, len(rules.deck)), row % rules.seats))
        twins[row] = after_bots(twin)
    while twins:
        assert not rounds.movers.any()
        observations, masks = rounds.observe()
        # The agent sends no signals, and mostly passes, so that the bots get to call.
        moves = [[move for move in np.flatnonzero(mask) if not SIGNAL <= move < PASS] for mask in masks]
        actions = [PASS if PASS in legal and dice.random() < 0.7 else dice.choice(legal[:8]) for legal in moves]
        rewards, ended = rounds.step(actions)
        for row, twin in list(twins.items()):
            view = view_of(twin)
            assert np.array_equal(observations[row], observe(view)) and np.array_equal(masks[row], action_mask(view))
            twin = twins[row] = after_bots(twin.move(move_for(twin.trump, actions[row], layout_for(rules))))
            assert ended[row] == twin.over
            assert rewards[row].tolist() == (rewards_for(twins.pop(row)) if twin.over else [0] * rules.seats)


@pytest.mark.parametrize("rules", EVERY_MODE, ids=mode_name)
def test_greedy_is_the_real_one_move_for_move(rules):
    play_beside(rules, "greedy", [real_greedy] * (rules.seats - 1), 200 if rules.chiamata else 80)


@pytest.mark.parametrize("rules", EVERY_MODE, ids=mode_name)
def test_expert_plays_what_its_policy_likes_best_from_the_seats_own_view(rules):
    play_beside(rules, "expert", [real_policy] * (rules.seats - 1), 6)


def test_a_list_seats_a_bot_in_each_seat():
    play_beside(Rules(4, True), ["Medium", "hard", "greedy"], [real_greedy, real_policy, real_greedy], 6)


def test_the_stronger_the_opponent_the_less_random_play_earns_round_after_round():
    def mean_reward(opponent):
        rounds = batch(300, seed=0, opponent=opponent)
        # A round takes the agent 20 steps, and one more for each switch that it is offered.
        rewards, ended = zip(*(rounds.step(rounds.random_actions()) for _ in range(78)), strict=True)
        assert (np.sum(ended, 0) == 3).all() and (np.abs(rewards).sum(2) == 2 * np.array(ended)).all()
        return np.sum(rewards, (0, 1))[0] / 900

    assert mean_reward("expert") < mean_reward("greedy") < -0.5 < -0.1 < mean_reward("random") < 0.1


def test_a_copy_plays_on_as_the_original_does():
    def course(rounds):
        for _ in range(15):
            rounds.step(rounds.random_actions())
        return rounds.observe()[0].tolist()

    course(rounds := batch(4, couples=True, opponent=["random", "expert", "greedy"]))
    assert course(copy.deepcopy(rounds)) == course(pickle.loads(pickle.dumps(rounds))) == course(rounds)


@pytest.mark.parametrize("opponent", ["easy", "bot.py", "", greedy.choose], ids=["easy", "file", "empty", "function"])
def test_any_other_bot_is_refused(opponent):
    with pytest.raises(Refusal, match="use gym_env"):
        batch(1, opponent=opponent)
