import copy
import pickle
from functools import partial

import numpy as np
import pytest
from pettingzoo.test import api_test, render_test, seed_test
from pettingzoo.test.state_test import test_state as check_state
from pettingzoo.test.state_test import test_state_space as check_state_space

from briscola_client.env import env
from briscola_client.env.observation import SIGNAL, WIDE
from briscola_node.refusal import Refusal
from briscola_node.rules import Round, Rules
from tests.modes import EVERY_MODE, mode_name


# PettingZoo gives these for every masked environment but its own, which it excuses by name.
@pytest.mark.filterwarnings(
    "ignore:Observation is not a NumPy array",
    "ignore:Observation space for each agent probably should be",
    "ignore:Action mask numpy array is all zeros",
)
@pytest.mark.parametrize("rules", EVERY_MODE, ids=mode_name)
def test_it_passes_pettingzoos_own_tests(rules):
    make = partial(env, rules.seats, rules.couples, rules.name, signals=rules.signals)
    api_test(make(), num_cycles=50)
    seed_test(make, num_cycles=50)
    render_test(make)
    check_state_space(make())
    check_state(make(), num_cycles=5)


def final_rewards(game, choose):
    rewards = {}
    for agent in game.agent_iter():
        seen, rewards[agent], ended, _, _ = game.last()
        game.step(None if ended else choose(seen["action_mask"]))
    return [rewards[agent] for agent in game.possible_agents]


def last_trick(rules, points):
    """A round with a trick of no points to go."""
    hands = tuple((card,) for card in ("4o", "5o", "6o", "7o")[: rules.seats])
    return Round.deal(rules, rules.deck)._replace(hands=hands, stock=(), points=points)


@pytest.mark.parametrize(
    "rules, points, rewards",
    [
        (Rules(2), (50, 70), [-1, 1]),
        (Rules(2), (60, 60), [1, -1]),
        (Rules(2, name="italian"), (60, 60), [0, 0]),
        (Rules(3, name="italian"), (20, 50, 50), [-1, 0, 0]),
        (Rules(4, True), (50, 31, 9, 30), [-1, 1, -1, 1]),
    ],
)
def test_the_rewards_are_the_rounds_result(rules, points, rewards):
    game = env(rules.seats, rules.couples, rules.name)
    game.reset(options={"round": last_trick(rules, points)})
    assert final_rewards(game, lambda mask: mask.argmax()) == rewards


def test_the_last_info_has_every_seats_points():
    game = env(3)
    game.reset(options={"round": last_trick(Rules(3), (20, 30, 70))})
    for _ in range(3):
        assert game.last()[-1] == {}
        game.step(game.last()[0]["action_mask"].argmax())
    assert list(game.infos.values()) == [{"points": (20, 30, 70)}] * 3


def test_the_state_is_every_observation_and_the_order_of_the_stock():
    game = env()
    game.reset(options={"round": Round.deal(Rules(), Rules().deck)})
    *observations, stock = np.split(game.state(), [428, 856])
    assert np.array_equal(observations, [game.observe(agent)["observation"] for agent in game.agents])
    # Cards 0 to 5 are dealt, and card 6 lies face up, to be drawn last.
    assert (stock * 40).round().tolist() == [*[0] * 6, 34, *range(1, 34)]


def test_only_human_mode_prints_and_it_starts_at_the_deal(capsys):
    game, quiet = env(render_mode="human"), env(render_mode=None)
    quiet.reset()
    with pytest.warns(UserWarning, match="render_mode"):
        assert quiet.render() is None
    assert capsys.readouterr().out == ""
    game.reset()
    assert "34 in the stock" in capsys.readouterr().out


def test_a_copy_has_a_round_and_dice_of_its_own():
    def course(game):
        rewards = final_rewards(game, lambda mask: mask.argmax())
        last = game.state().tolist()
        game.reset()
        return rewards, last, game.state().tolist()

    game = env()
    game.step(game.last()[0]["action_mask"].argmax())
    assert course(copy.deepcopy(game)) == course(pickle.loads(pickle.dumps(game))) == course(game)


def test_an_illegal_action_loses_the_round_and_the_next_episode_is_whole():
    game = env(3)
    game.reset(seed=1)
    mover = game.agent_selection
    game.step(game.last()[0]["action_mask"].argmin())
    assert "illegal_move" in game.infos[mover]
    assert final_rewards(game, None) == [-(agent == mover) for agent in game.possible_agents]
    with pytest.raises(ValueError, match="call reset"):
        game.step(0)
    game.reset()
    assert sorted(final_rewards(game, lambda mask: mask.argmax())) == [-1, -1, 1]


def test_an_agent_may_send_three_different_signals_in_a_trick_and_must_then_move():
    game = env(couples=True, signals=True)
    game.reset(seed=1)
    for _ in range(4):
        assert not game.last()[0]["action_mask"][SIGNAL:].any()
        game.step(game.last()[0]["action_mask"].argmax())
    sender = game.agent_selection
    for sent in range(3):
        assert game.last()[0]["action_mask"][SIGNAL:].sum() == 11 - sent
        game.step(SIGNAL + sent)
    assert game.agent_selection == sender and not game.last()[0]["action_mask"][SIGNAL:].any()
    heard = [game.observe(agent)["observation"][WIDE.signalled : WIDE.shown].sum() for agent in game.agents]
    assert heard == [3 * (seat % 2 == game.agents.index(sender) % 2) for seat in range(4)]


def test_what_cannot_be_played_is_refused():
    with pytest.raises(Refusal, match="Couples need"):
        env(2, couples=True)
    for action in (-1, 42, None):
        with pytest.raises(ValueError, match="action"):
            env().step(action)
    with pytest.raises(ValueError, match="rules"):
        env().reset(options={"round": last_trick(Rules(3), (0, 0, 0))})
