"""The training simulator, and the expert's own, must be the game that the rules engine plays."""

import importlib
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest

from briscola_client.bots import greedy
from briscola_client.bots.expert.cards import number
from briscola_client.bots.expert.features import observe
from briscola_client.bots.expert.public import own_world
from briscola_client.env import simulator as sim
from briscola_node.rules import CARDS, Rules
from tests.client.bots.positions import MODES, exact_margin, mode_name, positions, view_of

# Compiling takes several seconds.
pytestmark = pytest.mark.long
with pytest.MonkeyPatch.context() as patch:
    patch.syspath_prepend(Path(__file__).parents[3] / "scripts" / "training")
    endings, encoding, baseline = map(importlib.import_module, ("endings", "encoding", "search_bot"))


def in_step(rules, seed):
    """Each position of the engine, with the simulator's row and habits after the same cards."""
    course = list(positions(rules, seed))
    dealt = course[0]
    deck = [number(card, dealt.trump) for card in (*sum(dealt.hands, ()), *reversed(dealt.stock))]
    game, habits = np.zeros(sim.COLUMNS, np.int16), np.zeros((rules.seats, encoding.HABITS), np.float32)
    sim.start(game, np.array(deck), rules.seats, int(rules.couples), int(rules.name == "spanish"), dealt.hand)
    for before, after in pairwise(course):
        yield before, game, habits
        card = number((after.trick or after.seen)[-1].card, dealt.trump)
        encoding.note(game, habits, card)
        sim.lay(game, hand_of(game, before.mover).index(card))
        sim.draw(game)
    yield course[-1], game, habits


def hand_of(game, seat):
    return game[sim.HANDS + 3 * seat :][:3].tolist()


@pytest.mark.parametrize("rules", MODES, ids=mode_name)
def test_the_simulator_follows_the_rules_engine(rules):
    for seed in range(40):
        for position, game, _ in in_step(rules, seed):
            assert (game[sim.MOVER], game[sim.STOCK]) == (position.mover, len(position.stock))
            assert tuple(game[sim.POINTS :][: rules.seats]) == position.points
            for seat, cards in enumerate(position.hands):
                assert set(hand_of(game, seat)) - {-1} == {number(card, position.trump) for card in cards}
        shares = [sim.share(game, seat) for seat in range(rules.seats)]
        assert tuple(seat for seat, share in enumerate(shares) if share == 1) == position.winners


@pytest.mark.parametrize("rules", [*MODES, Rules(6), Rules(6, name="italian")], ids=mode_name)
def test_the_expert_sees_from_its_view_what_the_net_saw_in_training(rules):
    for seed in range(4):
        for position, game, habits in in_step(rules, seed):
            if not position.over:
                trained_on = np.zeros(encoding.observed_width(rules.seats), np.float32)
                encoding.observe(game, habits, position.mover, np.empty(4, np.int64), trained_on)
                hand, seen = observe(own_world(view_of(position)))
                assert hand[0].tolist() == hand_of(game, position.mover)
                np.testing.assert_allclose(seen[0], trained_on, atol=1e-5)


def test_the_simulator_scores_the_last_three_tricks_as_best_play_does():
    for seed in range(30):
        position, game, _ = next(step for step in in_step(Rules(2), seed) if not step[0].stock)
        endings.finish(game)
        assert game[sim.POINTS] - game[sim.POINTS + 1] == exact_margin(position, 0)


def test_the_search_baseline_plays_a_round_out_as_greedy_does_on_the_rules_engine():
    # With coins as trumps the baseline's numbers are the engine's, so even ties between suits agree.
    starts = [start for seed in range(40) for start in positions(Rules(2, name="italian"), seed)]
    starts = [start for start in starts if start.trump[1] == "o" and sum(start.points) < 120]
    assert len(starts) > 100
    for start in starts:
        seat, position = start.mover, start.move(start.legal[0])
        while not position.over:
            position = position.move(greedy.choose(view_of(position)))
        places = [*(*start.hands[seat], "", "")[:3], *(*start.hands[1 - seat], "", "")[:3], *start.stock]
        cards = np.array([CARDS.index(card) if card else baseline.NONE for card in places])
        led = CARDS.index(start.trick[0].card) if start.trick else baseline.NONE
        lead = baseline.play_out(cards, led, 0, start.points[seat], start.points[1 - seat], 121)
        assert lead == position.points[seat] - position.points[1 - seat]
