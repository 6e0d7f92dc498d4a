import pytest

from briscola_client.bots import built_in
from briscola_node.refusal import Refusal
from tests.client.bots.positions import turn

greedy = built_in("greedy")


@pytest.mark.parametrize(
    "cards, trick, expected",
    [
        pytest.param("2o Ac Je", "", "Je", id="it leads points before a trump"),
        pytest.param("4b 4e 4c", "", "4c", id="ties go by suit"),
        pytest.param("Jc Ac 2o", "4c", "Ac", id="it takes with its richest plain card"),
        pytest.param("5c 7c 2b", "4c", "7c", id="or its strongest"),
        pytest.param("Ao 4o 2b", "Jc", "4o", id="it trumps points cheaply"),
        pytest.param("Ao 4o 2b", "Jo", "Ao", id="it overtrumps points"),
        pytest.param("2o 7b Ae", "4c", "7b", id="it does not trump a blank"),
        pytest.param("2o Jb Ae", "4c", "2o", id="unless the rest would give points away"),
    ],
)
def test_greedy_with_two_seats(cards, trick, expected):
    assert greedy(turn(cards, trick)) == expected


def test_greedy_does_not_take_its_partners_trick():
    assert greedy(turn("Ac 2o Jb", "Kc 4c", seats=4, couples=True)) == "Jb"
    assert greedy(turn("Ac 2o Jb", "Kc 4c", seats=4)) == "Ac"
    assert greedy(turn("Ac 2o Jb", "4c Kc", seats=4, couples=True)) == "Ac"


def test_greedy_always_switches_and_never_agrees_to_a_draw():
    assert greedy(turn(legal=["switch", "draw"])) == "switch"
    assert greedy(turn(trick="4c", legal=["accept", "decline"])) == "decline"


def test_random_tries_every_card_and_repeats_under_a_seed():
    first, second = (
        [choose(turn()) for _ in range(40)] for choose in (built_in("random", "s"), built_in("random", "s"))
    )
    assert first == second
    assert set(first) == {"Ac", "7o", "2b"}


def test_an_unknown_name_is_refused_with_the_known_ones():
    with pytest.raises(Refusal, match="easy, medium, hard, random, greedy and expert"):
        built_in("clever")
