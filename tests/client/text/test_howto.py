"""The rules page's examples are what the rules library would do."""

from briscola_client.text import howto
from briscola_node.rules import POINTS, SIGNALS, Play, Round, Rules, card_name, trick_winner


def examples(title):
    (section,) = (section for section in howto.SECTIONS if section.title == title)
    assert section.examples
    return section.examples


def test_the_lit_card_takes_each_pictured_trick():
    for (trump, *played), caption in examples("A trick"):
        winner = trick_winner([Play(seat, pictured.card) for seat, pictured in enumerate(played)], trump.card)
        assert [pictured.card for pictured in played if pictured.lit] == [winner.card]
        assert "points" not in caption or f" {sum(POINTS[pictured.card] for pictured in played)} points" in caption


def test_each_pictured_switch_is_the_one_that_the_rules_allow():
    for (given, taken), caption in examples("The trump switch"):
        assert Round.deal(Rules(), Rules().deck)._replace(trump=taken.card).switch_card == given.card
        assert card_name(given.card) in caption and card_name(taken.card) in caption


def test_every_signal_has_a_gesture_of_its_own():
    assert [gesture.signal for gesture in howto.GESTURES] == list(SIGNALS)
    assert len({gesture.looks for gesture in howto.GESTURES}) == len(SIGNALS)
