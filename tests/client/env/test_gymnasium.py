import copy
import json
import pickle
import random

import gymnasium
import pytest
from gymnasium.utils.env_checker import check_env

from briscola_client.bots import built_in
from briscola_client.env import as_bot, gym_env
from briscola_client.env.episode import shuffled
from briscola_client.env.observation import POINTS, layout_for, move_for, observe
from briscola_node.game.open_deal import OpenDeal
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


@pytest.mark.filterwarnings("error")
def test_gymnasium_makes_it_by_name_with_any_arguments():
    check_env(gymnasium.make("Briscola-v0").unwrapped)
    game = gymnasium.make("Briscola-v0", opponent="random", seats=3, render_mode=None)
    assert episode(game.unwrapped, 1) == episode(gym_env("random", 3), 1)
    several = gymnasium.make_vec("Briscola-v0", 2)
    _, info = several.reset(seed=0)
    while "points" not in info:
        info = several.step(info["action_mask"].argmax(1))[-1]
    assert sum(info["points"][info["_points"]][0]) == 120


def test_it_renders_as_gymnasium_expects(capsys):
    games = {mode: gymnasium.make("Briscola-v0", render_mode=mode) for mode in ("human", "ansi_list", None)}
    for game in games.values():
        game.step(game.reset(seed=0)[1]["action_mask"].argmax())
    frames = games["ansi_list"].render()
    assert len(frames) == 2 and frames[0] != frames[1] and "player_1" in frames[0]
    with pytest.warns(UserWarning, match="render_mode"):
        assert games[None].render() is None
    assert capsys.readouterr().out == "".join(f"{frame}\n\n" for frame in frames)
    with pytest.raises(ValueError, match="human, ansi or None"):
        gym_env(render_mode="rgb_array")


@pytest.mark.parametrize("rules", EVERY_MODE, ids=mode_name)
def test_the_agent_and_the_bots_see_what_a_nodes_game_shows_them(rules):
    dice = random.Random(0)

    def choose(view):
        expected = twin.turn()
        expected.id, expected.can_offer_draw = view.id, False
        assert view == expected
        twin.answer(move := dice.choice(view.legal))
        return move

    game = gym_env(choose, rules.seats, rules.couples, rules.name, signals=rules.signals)
    for seed in range(3):
        deck, hand = shuffled(rules, gymnasium.utils.seeding.np_random(seed)[0])
        twin = OpenDeal(rules, deck, hand=hand)
        (seen, info), ended = game.reset(seed=seed), False
        while not ended:
            view = twin.turn()
            assert (seen == observe(view)).all()
            action = info["action_mask"].argmax()
            twin.answer(move_for(view.trump, action, layout_for(rules)))
            seen, _, ended, _, info = game.step(action)
        assert twin.turn() is None and info["points"] == twin.game.points


def play_on(game, steps=100):
    """Take the first legal action until the round ends. Returns every observation."""
    course = []
    while len(course) < steps and game.action_masks().any():
        course.append(game.step(game.action_masks().argmax())[0].tolist())
    return course


def first_legal(_, mask):
    return mask.argmax()


@pytest.mark.parametrize("kind", ["random", "greedy", "agent", "file", "program"])
def test_a_copy_in_mid_round_plays_on_as_the_original_does_and_leaves_it_alone(kind, tmp_path):
    opponent = {
        "agent": lambda: as_bot(first_legal),
        "file": lambda: python_bot(tmp_path, "import random\nchoose = lambda view: random.choice(view.legal)"),
        "program": lambda: exec_bot(tmp_path),
    }.get(kind, lambda: kind)()
    with gym_env(opponent) as game:
        game.reset(seed=0)
        play_on(game, 5)
        with copy.deepcopy(game) as copied, pickle.loads(pickle.dumps(game)) as unpickled:
            rest = play_on(copied)
            assert len(rest) >= 14 and rest == play_on(unpickled)
            assert (copied.reset()[0] == unpickled.reset()[0]).all()
        assert play_on(game) == rest
    assert not processes_left_under(tmp_path)


def test_a_list_seats_a_bot_in_each_seat():
    asked = set()

    def bot(name):
        return lambda view: asked.add((name, view.seat)) or view.legal[0]

    episode(gym_env([bot("left"), "greedy", bot("right")], couples=True), 0)
    assert asked == {("left", 1), ("right", 3)}


@pytest.mark.parametrize(
    "opponent, message",
    [(["greedy"], "2, not 1"), ([], "2, not 0"), (None, "not None"), (["easy", 3], "not 3"), ({1: "easy"}, "function")],
    ids=str,
)
def test_what_is_no_opponent_is_refused(opponent, message):
    with pytest.raises(Refusal, match=message):
        gym_env(opponent, seats=3)


def test_only_the_last_info_has_the_points():
    game = gym_env()
    (_, info), ended = game.reset(seed=0), False
    while not ended:
        assert "points" not in info
        seen, _, ended, _, info = game.step(info["action_mask"].argmax())
    assert info["points"] == tuple((seen[POINTS : POINTS + 2] * 120).round()) and sum(info["points"]) == 120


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
    assert info["points"] == (0, 0)
