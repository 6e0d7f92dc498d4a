"""Which settings can be played, what they imply, and what they ask of a node."""

import pytest

from briscola.v1.game_pb2 import Settings
from briscola_node import versions
from briscola_node.game.games import start_game
from briscola_node.game.needs import Carried
from briscola_node.game.settings import rules_of, with_defaults
from briscola_node.refusal import Code, Refusal
from briscola_node.rules import Rules
from briscola_node.store.rooms import mode, stakes_for
from tests.modes import CHIAMATA


@pytest.mark.parametrize(
    "wanted, rules, requires",
    [
        ({}, Rules(), []),
        ({"couples": True}, Rules(4, True), []),
        ({"seats": 6}, Rules(6, True), ["six_seats"]),
        ({"couples": True, "signals": True}, Rules(4, True, signals=True), ["signals"]),
        ({"seats": 6, "signals": True}, Rules(6, signals=True), ["six_seats", "signals"]),
        ({"rules": "chiamata"}, CHIAMATA, ["chiamata"]),
        ({"seats": 3, "requires": ["chiamata"]}, Rules(3), []),  # A table that has changed its game.
    ],
)
def test_settings_require_the_features_that_they_use_and_no_others(wanted, rules, requires):
    settings = with_defaults(Settings(**wanted))
    assert (rules_of(settings), settings.requires) == (rules, requires)
    assert with_defaults(settings) == settings and set(requires) <= versions.FEATURES


@pytest.mark.parametrize(
    "wanted, advice",
    [
        ({"seats": 5}, "only Chiamata"),
        ({"seats": 7}, "2 to 6 seats"),
        ({"signals": True}, "couples or six seats"),
        ({"seats": 4, "signals": True}, "couples or six seats"),
        ({"rules": "chiamata", "seats": 6}, "needs 5 seats, not 6"),
        ({"rules": "chiamata", "couples": True}, "no couples"),
        ({"rules": "chiamata", "signals": True}, "no signals"),
        ({"rules": "chiamata", "room": "passport"}, "friendly tables only"),
        ({"rules": "tressette"}, "spanish, italian or chiamata"),
    ],
)
def test_impossible_settings_are_refused_with_the_cause(wanted, advice):
    with pytest.raises(Refusal, match=advice) as refused:
        rules_of(with_defaults(Settings(**wanted)))
    assert refused.value.code is Code.BAD_SETTINGS


def test_a_peer_cannot_leave_out_a_feature_that_its_settings_use():
    settings = with_defaults(Settings(couples=True, signals=True))
    del settings.requires[:]
    with pytest.raises(Refusal, match="contradict"):
        rules_of(settings)


def test_six_seats_are_two_sides_in_a_room_but_a_mode_of_their_own():
    six, two = (with_defaults(Settings(seats=seats, room="tourist")) for seats in (6, 2))
    assert stakes_for(six) == stakes_for(two)
    assert [mode(each) for each in (six, two, with_defaults(Settings(rules="chiamata")))] == ["six", "two", "chiamata"]


@pytest.mark.parametrize(
    "rules, carried",
    [
        (Rules(rounds=3), Carried(3, 1, (1, 1))),
        (Rules(rounds=3), Carried(1, None, (0, 0))),
        (Rules(5, rounds=3, name="chiamata"), Carried(2, 4, (1, 1, 0, 0, 0), (2, 1, -1, -1, -1))),
    ],
)
def test_a_match_goes_on_from_the_score_that_it_carries(rules, carried):
    game = start_game(rules, carried)
    assert (game.carried, game.needs_lots) == (carried, carried.hand is None)
    assert game.led_by(1).carried == carried._replace(hand=1)
