"""The built-in bots at Chiamata."""

import random

import numpy as np
import pytest

from briscola_client.bots import built_in, read_position, view_of
from briscola_client.bots.expert import chances, is_exact
from briscola_client.bots.expert.cards import EMPTY, number
from briscola_client.bots.expert.chiamata.belief import deals, shuffle_by_odds
from briscola_client.bots.expert.chiamata.correction import corrected
from briscola_client.bots.expert.chiamata.rounds import Rounds
from briscola_client.bots.expert.chiamata.styles import play_out
from briscola_client.bots.greedy import cheap_move
from briscola_node.rules import CARDS, ChiamataRound, Rules

RULES = Rules(5, name="chiamata")
STRONG, WEAK = "Ao,3o,Qo,7o,4o,Ac,2e,5b", "2o,4o,5c,Jc,6e,7e,2b,Qb"
expert, greedy = built_in("expert"), built_in("greedy")


def course(bots, seed):
    """Every position of a round, the last included."""
    position = ChiamataRound.deal(RULES, random.Random(seed).sample(CARDS, 40), seed % 5)
    positions = [position]
    while not position.over:
        positions.append(position := position.move(bots[position.mover](view_of(position))))
    return positions


def ask(bot, position):
    return built_in(bot)(read_position(f"rules=chiamata {position}"))


@pytest.mark.parametrize("seed", range(4))
def test_every_bot_finishes_a_round_beside_every_other(seed):
    bots = [built_in(name, str(seed)) for name in ("random", "easy", "greedy", "expert")]
    assert sum(course([*bots, cheap_move], seed)[-1].scores) == 0


@pytest.mark.parametrize("bot", ["greedy", "easy", "expert"])
def test_a_long_suit_bids_for_its_best_missing_card_and_a_weak_hand_passes(bot):
    assert ask(bot, f"cards={STRONG}") == "bid:K"
    assert ask(bot, f"cards={STRONG} bids=K,pass,pass,pass,pass") == "call:o"
    assert ask(bot, f"cards={WEAK}") == "pass"
    assert ask(bot, f"cards={WEAK} bids=pass,pass,pass,pass") == "bid:A"
    assert ask(bot, f"cards={STRONG} bids=2,2:110") == "pass"


def test_greedy_leaves_a_trick_to_the_caller_only_when_it_holds_the_called_card():
    position = "bids=A,pass,pass,pass,pass trump=Ao played=Kc cards=3c,2e,4e,5e,6e,7e,2b,"
    assert ask("greedy", position + "Ao") == "2e"
    assert ask("greedy", position + "4b") == "3c"


@pytest.mark.long
def test_each_legal_word_gets_a_chance_and_always_the_same():
    for seed, bots in enumerate(([greedy] * 5, [built_in("random", "1")] * 5)):
        positions = course(bots, seed)[:-1]
        for view in map(view_of, [*positions[:9], *positions[9::6]]):
            found = chances(view)
            assert list(found) == list(view.legal)
            assert all(0 <= chance <= 1 for chance in found.values())
            assert (found, expert(view)) == (chances(view), expert(view))


def test_chances_follow_the_hand_and_the_promise():
    found = chances(read_position(f"rules=chiamata cards={STRONG} bids=K,pass,pass,pass,pass"))
    assert found["call:o"] > 0.75 > 0.4 > found["call:e"]
    found = chances(read_position(f"rules=chiamata cards={WEAK} bids=2"))
    assert found["pass"] > found["bid:2:70"] > found["bid:2:120"]


def test_a_chance_that_is_called_exact_is_the_result():
    exact = 0
    for seed in range(12):
        positions = course([greedy] * 5, seed)
        for view in filter(is_exact, map(view_of, positions[-11:-1])):
            assert set(chances(view).values()) == {float(view.seat in positions[-1].winners)}
            exact += 1
    assert exact > 5


def test_the_last_card_of_a_round_has_the_result_as_its_chance():
    for seed in range(12):
        *_, last, end = course([greedy] * 5, seed)
        assert list(chances(view_of(last)).values()) == [float(last.mover in end.winners)]


def test_the_correction_makes_chances_less_sure_but_never_changes_which_card_is_better():
    shares = np.linspace(0, 1, 257)
    for position in course([greedy] * 5, 1)[-41:-1]:
        found = corrected(view_of(position), shares)
        assert (np.diff(found) > 0).all()
        assert found[-26] - found[25] < shares[-26] - shares[25]


def test_a_seat_that_passes_in_a_long_auction_is_never_nearly_sure_of_the_round():
    for seed in range(6):
        *_, last = (view for view in map(view_of, course([expert] * 5, seed)[:-41]) if "pass" in view.legal)
        assert 0.25 < chances(last)["pass"] < 0.65


def test_its_rules_of_thumb_play_and_score_a_round_much_as_greedy_and_the_rules_engine_do():
    same = 0
    for seed in range(30):
        positions = course([greedy] * 5, seed)
        called = next(position for position in positions if position.trump)
        hands = np.array(
            [[[number(card, called.trump) for card in sorted(hand, key=CARDS.index)] for hand in called.hands]]
        )
        start = Rounds.called_for(
            hands, *(np.array([each]) for each in (called.caller, number(called.trump, called.trump), called.hand))
        )
        replayed, imagined = start.take(start.rows), start.take(start.rows)
        for _, card in positions[-1].seen:
            replayed.play(np.array([number(card, called.trump)]))
        assert tuple(replayed.scores(seat, called.promised)[0] for seat in range(5)) == positions[-1].scores
        imagined.plain[:] = True
        play_out(imagined)
        same += tuple(imagined.points[0]) == positions[-1].points
    assert same == 30


def test_the_deals_that_it_imagines_fit_what_it_knows_and_point_to_the_partner():
    right = []
    for seed in range(25):
        for position in course([greedy] * 5, seed)[-38:-1:6]:
            view = view_of(position)
            dealt = deals(view, 40, np.random.default_rng(0))
            in_play = sorted(number(card, view.trump) for hand in position.hands for card in hand)
            assert sorted(dealt.hands[0][dealt.hands[0] != EMPTY]) == in_play
            assert (dealt.hands[0] != EMPTY).sum(1).tolist() == list(map(len, position.hands))
            if view.HasField("partner"):
                assert (dealt.partner == position.partner).all()
            elif view.seat != view.caller:
                right.append((dealt.partner == position.partner).mean())
    assert np.mean(right) > 0.36  # A blind guess among three is right a third of the time.


def test_a_shuffle_by_odds_gives_each_deal_its_share():
    odds = np.ones((2, 40))
    odds[0, 0] = 4
    dealt = shuffle_by_odds(np.arange(4), np.array([0, 0, 1, 1]), odds, 4000, np.random.default_rng(0))
    assert (dealt[:, :2] == 0).any(1).mean() == pytest.approx(0.8, abs=0.03)


@pytest.mark.long
def test_expert_gains_among_four_greedys():
    scores = [course([expert, *[greedy] * 4], seed)[-1].scores[0] for seed in range(200)]
    assert np.mean(scores) > 0.15
