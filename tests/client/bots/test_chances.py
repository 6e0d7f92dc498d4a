"""The chances that the coach shows."""

from itertools import count

import numpy as np
import pytest

from briscola_client.bots import view_of
from briscola_client.bots.expert import chances, is_exact
from briscola_node.refusal import Refusal
from briscola_node.rules import Round, Rules
from tests.client.bots.positions import MODES, NEW_MODES, exact_margin, mode_name, played_by_the_net, positions, turn


@pytest.mark.parametrize("rules", [*MODES[:4], MODES[5], *NEW_MODES], ids=mode_name)
def test_every_legal_move_gets_a_chance_and_always_the_same(rules):
    for position in list(positions(rules, 3))[-2::-7]:
        found = chances(view_of(position))
        assert list(found) == list(position.legal)
        assert all(0 <= chance <= 1 for chance in found.values())
        assert found == chances(view_of(position))


@pytest.mark.parametrize("name", ["spanish", "italian"])
def test_with_two_seats_and_no_stock_they_are_exact(name):
    results = set()
    for seed in range(60):
        for position in list(positions(Rules(2, name=name), seed))[-7:-1]:
            tie = 0.5 if name == "italian" else position.hand == position.mover
            margins = {card: exact_margin(position.move(card), position.mover) for card in position.legal}
            expected = {card: float(margin > 0) if margin else tie for card, margin in margins.items()}
            assert is_exact(view_of(position))
            assert chances(view_of(position)) == expected
            results.update(expected.values())
    assert results >= {0, 1}


@pytest.mark.parametrize("rules", [Rules(2), Rules(3), Rules(4, True), Rules(6)], ids=mode_name)
def test_a_round_that_is_won_is_certain_and_a_new_one_is_open(rules):
    course = next(
        course
        for seed in range(500)
        if max(side_points((course := list(positions(rules, seed)))[-3 * rules.seats])) > 60
    )
    for position in course[-3 * rules.seats : -1]:
        assert is_exact(view_of(position))
        assert set(chances(view_of(position)).values()) == {float(position.mover in course[-1].winners)}
    assert not is_exact(view_of(course[0]))
    assert all(0.02 < chance < 0.98 for chance in chances(view_of(course[0])).values())


def side_points(position):
    return [sum(position.points[seat] for seat in side) for side in position.rules.sides_from(0)]


def test_throwing_an_ace_under_a_trump_costs_much():
    deck = ["4o", "5c", "6e", "Ac", "2e", "4b", "Ko"]
    position = Round.deal(Rules(2), [*deck, *(card for card in Rules(2).deck if card not in deck)]).move("4o")
    found = chances(view_of(position))
    assert found["Ac"] < min(found["2e"], found["4b"]) - 0.08


def test_switching_for_the_ace_is_better_than_drawing():
    deck = ["Kc", "7o", "6e", "4c", "2e", "4b", "Ao"]
    position = Round.deal(Rules(2), [*deck, *(card for card in Rules(2).deck if card not in deck)])
    found = chances(view_of(position.move("Kc").move("4c")))
    assert found["switch"] > found["draw"] + 0.05


@pytest.mark.parametrize("rules", [*MODES[:4], Rules(6)], ids=mode_name)
def test_a_switch_before_the_last_draw_gets_its_chances(rules):
    offers = (
        offer
        for seed in count()
        for position in positions(rules, seed)
        if len(position.stock) == rules.seats and len(position.trick) == rules.seats - 1
        for offer in map(position.move, position.legal)
        if offer.drawing and not is_exact(view_of(offer))
    )
    found = chances(view_of(next(offers)))
    assert list(found) == ["switch", "draw"]
    assert all(0 <= chance <= 1 for chance in found.values())


def test_after_sensible_play_the_two_sides_chances_add_up_to_about_one():
    sums = []
    for seed in range(12):
        position = played_by_the_net(Rules(2), seed, 15)
        card, chance = max(chances(view_of(position)).items(), key=lambda each: each[1])
        sums.append(chance + max(chances(view_of(position.move(card))).values()))
    assert np.mean(sums) == pytest.approx(1, abs=0.08)


def test_an_incomplete_position_is_refused():
    with pytest.raises(Refusal, match="lacks"):
        chances(turn())
