import importlib

import pytest

from briscola.v1.game_pb2 import Settings, Stakes
from briscola_node.refusal import Refusal
from briscola_node.store.ledger import Ledger
from briscola_node.store.rooms import ROOMS, level_at, obstacle, points_for, stakes_for
from tests.node.store.matches import settings, signer


@pytest.mark.parametrize("room", ROOMS)
@pytest.mark.parametrize(("terms", "sides"), [({}, 2), ({"couples": True}, 2), ({"seats": 3}, 3), ({"seats": 4}, 4)])
def test_the_prizes_add_up_to_the_stakes_and_a_better_place_pays_more(room, terms, sides):
    stakes = settings(room, **terms).stakes
    assert sum(stakes.prizes) == stakes.stake * sides and stakes.prizes[-1] == 0
    for figures in (list(stakes.prizes), list(stakes.points)):
        assert figures == sorted(set(figures), reverse=True) and len(figures) == sides


def test_each_level_begins_at_its_points():
    assert [points_for(level) for level in (1, 2, 3, 4)] == [0, 50, 150, 300]
    assert all((level_at(points_for(n) - 1), level_at(points_for(n))) == (n - 1, n) for n in range(2, 500))


def test_an_average_player_reaches_tourist_in_an_evening_and_luxury_in_about_200_matches():
    pace = importlib.import_module("scripts.tune_rooms").pace(seats=2, players=40, seed=1)
    assert 5 <= pace["tourist"][1] <= 10
    assert 180 <= pace["luxury"][1] <= 220


def test_an_unknown_room_is_refused_with_the_rooms_that_there_are():
    with pytest.raises(Refusal, match=r"no room called 'vip'.*passport, tourist, priority, business, luxury"):
        stakes_for(Settings(room="vip"))


@pytest.mark.parametrize(
    ("room", "points", "chips", "held", "message"),
    [
        ("tourist", 140, 1000, 0, "Tourist opens at level 3, after 10 more experience."),
        (
            "tourist",
            140,
            5,
            0,
            "Tourist opens at level 3, after 10 more experience. Its stake is 20 chips; you have 5.",
        ),
        ("tourist", 150, 19, 0, "The stake in Tourist is 20 chips, and you have 19. Passport is always open."),
        ("tourist", 150, 39, 20, "The stake in Tourist is 20 chips. You have 19 free, and 20 staked on unfinished"),
        ("passport", 0, 0, 10, "The stake in Passport is 10 chips. You have 0 free, and 10 staked on unfinished"),
    ],
)
def test_a_player_who_is_kept_out_is_told_what_is_missing(room, points, chips, held, message):
    assert str(obstacle(room, points, chips, held)).startswith(message)


def test_the_exact_level_and_stake_are_enough_and_passport_needs_no_chips():
    assert obstacle("tourist", points=150, chips=40, held=20) is None
    assert obstacle("passport", points=0, chips=0, held=0) is None


@pytest.mark.parametrize(
    ("room", "stakes"),
    [
        ("passport", Stakes(level=1, stake=1000, prizes=[2000, 0], points=[30, 10])),
        ("passport", Stakes(level=1, stake=10, prizes=[20, 0], points=[9000, 9000])),
        ("passport", Stakes()),
        ("luxury", settings("passport").stakes),
        ("", settings("passport").stakes),
    ],
)
def test_a_table_with_invented_stakes_is_refused(tmp_path, room, stakes):
    with pytest.raises(Refusal, match="not those of its room"):
        Ledger(tmp_path, signer("Ana").key).admit(Settings(seats=2, room=room, stakes=stakes), held=0)
