"""How endings, names and past matches are worded."""

from contextlib import aclosing

import pytest

from briscola.v1.game_pb2 import Settings
from briscola.v1.profile_pb2 import PastMatch, Profile
from briscola_client.cli.past.lines import profile_lines
from briscola_client.text.language import _, speaking
from briscola_client.text.phrases import player_name, room_name, terms
from briscola_client.view.feed import Feed
from briscola_client.view.history import outcome, players, short_score
from briscola_client.view.narration import narrate
from briscola_client.view.replay import positions, view_of_match
from briscola_client.view.results import result
from briscola_node.store.rooms import ROOMS
from tests.client.view.script import Viewer

THREE_IN_PASSPORT = {"seats": 3, "room": "passport", "stakes": {"stake": 10, "prizes": [24, 6, 0]}}


def ranked(*seats):
    return [{"seats": [seat]} for seat in seats]


def test_a_tie_is_explained_with_its_round_and_on_the_matchs_result_but_told_once():
    ana = Viewer()
    ana.tell(round_ended={"points": [60, 60], "winners": [0], "tied": [0, 1], "rounds_won": [1, 0]})
    (why,) = result(ana.view).details
    assert "tie at 60" in why
    ana.tell(match_ended={"reason": "played", "winners": [0], "rounds_won": [1, 0], "standings": ranked(0, 1)})
    assert (result(ana.view).headline, result(ana.view).details) == ("You win the match!", [why])
    assert ana.lines.count(why) == 1


def test_second_of_three_is_told_the_place_and_its_prize():
    ana = Viewer(**THREE_IN_PASSPORT)
    assert "You stake 10 chips, and the first 2 places win 24 and 6." in ana.lines
    settlement = {"chips": -4, "points": 15}
    ana.tell(match_ended={"reason": "played", "winners": [2], "standings": ranked(2, 0, 1), "settlement": settlement})
    assert result(ana.view).details == [
        "You finish in place 2 of 3.",
        "Your prize is 6 chips, for a stake of 10.",
        "Chips: -4. Experience: +15.",
    ]


def test_each_seat_at_fault_is_named_with_its_own_fault_in_everyday_words():
    ana = Viewer(seats=4)
    faults = {"at_fault": [0, 1, 2], "resigned": [0], "absent": [1], "explanation": [{"id": "absent at step 32"}]}
    ana.tell(match_ended={"reason": "cheating", "winners": [3], "standings": ranked(3), **faults})
    resigned, absent, cheated = result(ana.view).details
    assert (resigned, absent) == ("You resigned.", "Bo was away for too long.")
    assert cheated.startswith("Cy cheated.")
    assert not any("step" in line for line in ana.lines)


@pytest.mark.parametrize(
    ("ending", "headline", "last"),
    [
        ({"settlement": {}}, "The match has no result.", "Your stake of 10 chips returns."),
        ({"resigned": [1], "at_fault": [1], "settlement": {}}, "The match has no result.", "10 chips returns."),
        ({"resigned": [0], "at_fault": [0], "settlement": {"chips": -10}}, "You gave up the match.", "you 10 chips."),
        ({"resigned": [2], "at_fault": [2], "settlement": {"chips": -10}}, "Your side gave up the match.", "10 chips."),
        ({"settlement": {"chips": -10}}, "You gave up the match.", "It cost you 10 chips."),
    ],
)
def test_an_abandoned_match_says_what_became_of_the_stake(ending, headline, last):
    ana = Viewer(seats=4, sides=[[0, 2], [1, 3]], room="passport", stakes={"stake": 10, "prizes": [20, 0]})
    ana.tell(match_ended={"reason": "abandoned", **ending})
    assert result(ana.view).headline == headline and result(ana.view).details[-1].endswith(last)
    assert ana.lines[-2:] == [headline, result(ana.view).details[-1]]


def test_the_history_and_the_profile_tell_a_match_with_no_result_from_one_that_was_given_up():
    def past(**fields):
        return outcome(PastMatch(names=["Ana", "Bo"], sides=ranked(0, 1), reason="abandoned", **fields))

    assert past(seat=0, result="void") == past() == "No result"
    assert past(seat=0, result="lost") == "Lost (gave up)"
    profile = Profile(next_level_points=1, by_opponent=[{"name": "Bo", "ahead": 1, "voided": 7, "key": "ab"}])
    heading, row = profile_lines(profile)[-2:]
    assert row[heading.index("No result")] == "7"


@pytest.mark.parametrize("language", ["es", "it"])
def test_bots_and_rooms_have_one_translated_name_and_terms_have_no_stray_capital(language):
    with speaking(language):
        for signed, level in (("Easy", "Easy"), ("Greedy", "Medium"), ("Expert", "Hard")):
            assert player_name(f"{signed} bot 2") == f"Bot {_(level).lower()} 2"
        assert [room for room in ROOMS if room_name(room) == room.capitalize()] == []
        assert terms(Settings(rules="italian")).islower()


async def test_a_replay_shows_each_trick_as_the_table_did_and_ends_as_the_match_did(owner):
    ana = await owner("Ana")
    seat = await ana.create_table("Ana", Settings(seats=4, couples=True, rounds=2), bots=["random"] * 3)
    live = []
    async with aclosing(Feed(seat).moments()) as moments:
        async for moment in moments:
            if moment.passing:
                live.append((moment.passing.trick, moment.passing.points, *narrate(moment)))
            elif moment.view.over:
                break
            elif moment.kind == "turn":
                enough = len(live) >= 12
                await seat.move("resign" if enough else moment.event.turn.legal[0])
    replay = await ana.replay(moment.view.match_id)
    stops = positions(replay)
    assert [(view.trick, view.points, words) for view, words, *_ in stops if view.trick.taker is not None] == live
    assert sum("win the round" in stop.caption for stop in stops) == 1
    assert stops[-1].caption == "You resigned. Gigi and Tito win the match."
    past = view_of_match(replay.match)
    assert players(past) == "Ana and Pili (Random) against Gigi (Random) and Tito (Random)"
    assert short_score(past) in ("rounds 1–0", "rounds 0–1")
