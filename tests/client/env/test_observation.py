"""An observation holds what its seat may know, all in the documented places, and nothing else."""

import random
import subprocess
import sys

import numpy as np
import pytest

from briscola_client.bots import read_position, view_of
from briscola_client.env import OBSERVATION_SIZE, action_mask, as_bot, as_signals, env, observe
from briscola_client.env.observation import NARROW, SIGNAL, WIDE
from briscola_node.refusal import Refusal
from briscola_node.rules import Rules
from tests.modes import CHIAMATA, EVERY_MODE, every_position, mode_name


def with_hidden_cards_shuffled(position, seat, dice):
    public = set(position.hands[seat])
    if not position.rules.chiamata:
        shown = position.rules.partners(seat) if position.partners_see else ()
        public |= {position.trump, *(card for _, card in position.known)}
        public.update(*(position.hands[partner] for partner in shown))
    hidden = [card for cards in (*position.hands, position.stock) for card in cards if card not in public]
    swap = dict(zip(hidden, dice.sample(hidden, len(hidden)), strict=True))
    *hands, stock = (tuple(swap.get(card, card) for card in cards) for cards in (*position.hands, position.stock))
    return position._replace(hands=tuple(hands), **({"stock": stock} if stock else {}))


@pytest.mark.parametrize("rules", EVERY_MODE, ids=mode_name)
def test_no_seat_can_tell_where_the_hidden_cards_lie(rules):
    game, dice, shuffles = env(rules.seats, rules.couples, rules.name, signals=rules.signals), random.Random(0), 0

    def seen_by(seat, position):
        game.reset(options={"round": position})
        return [part.tolist() for part in game.observe(f"player_{seat}").values()], game.infos

    for position in every_position(rules, 3):
        for seat in range(rules.seats):
            other = with_hidden_cards_shuffled(position, seat, dice)
            shuffles += other != position
            assert seen_by(seat, other) == seen_by(seat, position)
    assert shuffles > 50


def test_each_part_lies_where_the_manual_says():
    # Cups are trumps, so the suits run cups, swords, clubs, coins. Seat 1 takes the first trick; seat 2 is to move.
    view = read_position("cards=Ac,7o,2e trump=7c played=4b,3b,Je,Ko known=0:Kc seats=3 rules=italian")
    expected = np.zeros(OBSERVATION_SIZE, np.float32)
    expected[[9, 34, 10]] = 1
    expected[40 + 4] = 1
    expected[50 + 2 * 40 + 37] = 1
    expected[[210 + 1 * 40 + 21, 210 + 2 * 40 + 28, 210 + 15]] = 1
    expected[370 + 1 * 10 + 7] = 1
    expected[410 + 2] = 1
    expected[414 + 2], expected[418] = 12 / 120, 27 / 40
    expected[[419 + 1, 423 + 1]] = 1
    np.testing.assert_array_equal(observe(view), expected)
    assert action_mask(view).nonzero()[0].tolist() == [9, 10, 34]


def test_each_part_of_the_wide_layout_lies_where_the_manual_says():
    # Seat 1 has called the King of cups, which seat 2 holds. Suits run cups, swords, clubs, coins.
    view = read_position("cards=Kc,2o,4o,5o,6o,7o,Jo,Qo bids=A,K,pass,pass,pass,pass trump=Kc played=Ae,2b")
    expected = np.zeros(1015, np.float32)
    expected[[7, *range(30, 37)]] = 1
    expected[[50 + 3 * 40 + 19, 50 + 4 * 40 + 20, 601 + 3, 607 + 3]] = 1
    expected[[921 + 3 * 10 + 9, 921 + 4 * 10 + 7]] = 1
    expected[[981 + 3, 981 + 4]] = 61 / 120
    expected[[987, 988, 989, 990, 993 + 4, 999 + 0, 1005 + 7]] = 1
    np.testing.assert_array_equal(observe(view), expected)
    assert action_mask(read_position("cards=Kc,2o,4o,5o,6o,7o,Jo,Qo bids=4")).nonzero()[0].tolist() == [53, 63]


def test_an_agent_as_a_bot_signals_before_it_moves():
    def last_legal(_, mask):
        return mask.nonzero()[0][-1]

    view = read_position("cards=Ac,7o,2b trump=Ko played=4c,5c,6c,7c seats=couples signals=3:play_low")
    assert action_mask(view)[SIGNAL:].sum() == 10
    assert (as_signals(last_legal)(view), as_bot(last_legal)(view)) == (["play_trump", "play_load"], "2b")
    assert len(view.signalled) == 1


def test_an_agent_as_a_bot_makes_legal_moves_and_declines_draws():
    choose = as_bot(lambda _, mask: mask.argmax())
    for position in (*every_position(Rules(), 0), *every_position(CHIAMATA, 0)):
        assert choose(view_of(position)) in position.legal
    assert choose(read_position("cards=7o,2b trump=Ko played=Ac,4c choice=switch")) == "switch"
    assert choose(read_position("cards=Ac,7o,2b trump=Ko choice=offer:1")) == "decline"


@pytest.mark.parametrize(
    "layout, mode, message",
    [
        (NARROW, "seats=couples signals=on", "reads 428 numbers, but this table gives 1015"),
        (WIDE, "", "reads 1015 numbers, but this table gives 428"),
    ],
    ids=["narrow", "wide"],
)
def test_an_agent_at_a_table_with_the_other_layout_is_told_so(layout, mode, message):
    def agent(observation, mask):
        return np.where(mask, observation @ np.ones((layout.size, layout.actions)), -1).argmax()

    for function in (as_bot(agent), as_signals(agent)):
        with pytest.raises(Refusal, match=message):
            function(read_position(f"cards=Ac,7o,2b trump=Ko {mode}"))


def test_an_agents_own_mistake_is_raised_as_it_is():
    for agent in (lambda *_: 1 // 0, lambda _, mask: 1 // int(mask[0])):
        with pytest.raises(ZeroDivisionError):
            as_bot(agent)(read_position("cards=Ac,7o,2b trump=Ko"))


def test_without_the_extra_agents_and_the_expert_play_and_training_says_what_to_install():
    script = """
import sys
sys.modules.update(dict.fromkeys(["numba", "pettingzoo", "gymnasium", "torch"]))
from briscola_client import bots, env
view = bots.read_position("cards=Ac,7o,2b trump=Ko")
print(env.as_bot(lambda _, mask: mask.argmax())(view), bots.built_in("expert")(view) in view.legal)
for make in (env.env, env.gym_env, lambda: env.batch(1)):
    try:
        make()
    except env.Refusal as refusal:
        print(refusal.code, ".[env]" in str(refusal))
"""
    lines = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert lines.splitlines() == ["7o True", *["missing_extra True"] * 3]
