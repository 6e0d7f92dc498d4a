import json
import random

import pytest
from gymnasium.utils.env_checker import check_env

from briscola_client.bots import built_in
from briscola_client.env import gym_env
from briscola_node.refusal import Refusal
from tests.client.bots.programs import exec_bot, processes_left_under, python_bot
from tests.modes import EVERY_MODE, mode_name


def episode(game, seed):
    """Play random legal actions. Returns every observation, and the last reward."""
    dice, (seen, info), ended, course = random.Random(seed), game.reset(seed=seed), False, []
    while not ended:
        assert (info["action_mask"] == game.action_masks()).all()
        course.append(seen.tolist())
        seen, reward, ended, _, info = game.step(dice.choice(info["action_mask"].nonzero()[0]))
        assert "illegal_move" not in info
    return course, reward


@pytest.mark.parametrize("rules", EVERY_MODE, ids=mode_name)
def test_it_passes_gymnasiums_own_check(rules):
    check_env(gym_env("greedy", rules.seats, rules.couples, rules.name, signals=rules.signals), skip_render_check=True)


def test_chiamatas_reward_is_the_rounds_score_and_an_illegal_action_earns_the_worst():
    game = gym_env("greedy", rules="chiamata")
    rewards = {episode(game, seed)[1] for seed in range(30)}
    assert {-2, 2} <= rewards <= {-4, -2, -1, 1, 2, 4}
    assert game.step(game.reset(seed=0)[1]["action_mask"].argmin())[1:3] == (-4, True)


def test_the_agents_signals_reach_its_partner_alone():
    heard = set()

    def listen(view):
        heard.update((one.seat, view.seat) for one in view.signalled)
        return view.legal[0]

    episode(gym_env(listen, couples=True, signals=True), 0)
    assert heard == {(0, 2)}


def test_a_seed_fixes_the_deal_and_a_random_opponent():
    game = gym_env("random", seats=3)
    assert episode(game, 1) == episode(game, 1) != episode(game, 2)


def test_random_play_mostly_loses_to_greedy():
    game = gym_env("greedy")
    assert -1 < sum(episode(game, seed)[1] for seed in range(60)) / 60 < -0.5


def test_a_name_a_function_and_a_file_are_the_same_opponent(tmp_path):
    file = python_bot(tmp_path, "from briscola_client.bots import built_in\nchoose = built_in('greedy')")
    with gym_env(file) as game:
        assert episode(game, 0) == episode(gym_env("greedy"), 0) == episode(gym_env(built_in("greedy")), 0)
    assert not processes_left_under(tmp_path)


def test_a_program_hears_each_round_from_start_to_end_even_one_cut_short(tmp_path):
    log = tmp_path / "heard"
    program = exec_bot(tmp_path, on_event=f"with open({str(log)!r}, 'a') as log: log.write(line)")
    with gym_env(program) as game:
        game.reset(seed=0)
        episode(game, 1)
        episode(game, 2)
    events = [json.loads(line) for line in log.read_text().splitlines()]
    endings = [event["match_ended"]["reason"] for event in events if "match_ended" in event]
    assert endings[:2] == ["resigned", "played"]
    assert sum("seated" in event for event in events) == 3
    assert sum("played" in event for event in events) >= 79


def test_a_broken_opponent_stops_the_training(tmp_path):
    with pytest.raises(Refusal, match=r"nowhere\.py"):
        gym_env("nowhere.py")
    broken = python_bot(tmp_path, "def choose(view):\n    return 1 / 0")
    with gym_env(broken) as game, pytest.raises(Refusal, match="ZeroDivisionError"):
        episode(game, 0)


def test_an_opponent_that_resigns_loses_whoever_leads():
    game = gym_env(lambda view: "resign")
    assert {episode(game, seed)[1] for seed in range(8)} == {1}


def test_an_illegal_action_loses_the_round():
    game = gym_env()
    _, reward, ended, _, info = game.step(game.reset(seed=0)[1]["action_mask"].argmin())
    assert (reward, ended, "illegal_move" in info, info["action_mask"].any()) == (-1, True, True, False)
