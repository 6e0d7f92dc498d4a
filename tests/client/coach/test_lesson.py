import json
import random

import pytest

from briscola_client.coach.lessons import LESSONS, bookmark, open_lesson
from briscola_client.coach.local_table import sit_at
from briscola_client.player import Refusal
from briscola_client.view.coaching import advice_lines, closing_lines
from briscola_node.refusal import Code
from tests.client.coach.games import bodies, sit_through, view_after
from tests.seats import seen


def sit(home, game="briscola"):
    return sit_at(open_lesson(home, game), "Ana")


async def followed(home, game):
    """The events of a learner who does as the coach says, and all that it said, a turn at a time."""
    told = await sit_through(sit(home, game), lambda turn, advice: advice.move)
    return told, [" ".join(advice_lines(advice, view_after(told))) for advice in bodies(told, "advice")]


def comes_in_order(said, *topics):
    firsts = [next(number for number, words in enumerate(said) if topic in words) for topic in topics]
    return firsts == sorted(firsts)


def tricks(told):
    return [(won.seat, won.points) for won in bodies(told, "trick_won")]


async def test_a_learner_who_follows_the_coach_is_taught_each_thing_as_it_happens_and_wins(tmp_path):
    told, said = await followed(tmp_path, "briscola")
    assert comes_in_order(
        said, "that is a trick", "Ace 11", "12, 11 and 10", "coins trumps", "may switch", "last three"
    )
    assert any("of the Spanish deck, but is worth" in words for words in said)
    # What the script says of the first tricks is what happens in them.
    assert tricks(told)[:6] == [(0, 0), (1, 2), (0, 15), (1, 3), (1, 0), (0, 11)]
    switched = bodies(told, "switched")[0]
    assert (switched.seat, switched.gave, switched.took) == (0, "7o", "Ko")
    assert len(tricks(told)) == 20 and len(said) == len(bodies(told, "turn"))
    (ended,) = bodies(told, "match_ended")
    assert (ended.winners, ended.record) == ([0], "")


async def test_chiamatas_round_teaches_the_auction_the_call_and_the_secret_partner(tmp_path):
    told, said = await followed(tmp_path, "chiamata")
    assert comes_in_order(said, "promise 61", "weaker card", "name the suit", "stays secret", "is your partner")
    assert [(bid.seat, bid.rank) for bid in bodies(told, "bid")] == [(0, "K"), (1, "Q"), (0, "J")]
    assert (bodies(told, "called")[0].card, bodies(told, "partner_revealed")[0].seat) == ("Jo", 2)
    assert tricks(told)[:4] == [(1, 0), (0, 25), (2, 9), (0, 15)] and any("have 49 of the 61" in each for each in said)
    assert bodies(told, "round_ended")[0].scores == [2, -1, 1, -1, -1]


async def test_the_round_with_signals_teaches_to_read_them_to_tell_and_to_ask(tmp_path):
    told, said = await followed(tmp_path, "signals")
    assert comes_in_order(
        said, "is your partner", "“A plain Ace or Three”", "“Play a trump”", "nothing good", "see each"
    )
    assert [(each.seat, each.signal) for each in bodies(told, "signalled")][:3] == [
        (2, "ace"),
        (2, "ace"),
        (2, "nothing"),
    ]
    assert tricks(told)[:3] == [(1, 0), (3, 2), (2, 26)]
    assert closing_lines(view_after(told))[0].startswith("You two won")


@pytest.mark.parametrize("game", LESSONS)
@pytest.mark.parametrize("seed", range(8))
async def test_a_learner_who_plays_anything_after_the_script_gets_to_the_end(tmp_path, game, seed):
    dice, lesson = random.Random(seed), open_lesson(tmp_path, game)
    told = await sit_through(
        sit_at(lesson, "Ana"), lambda turn, advice: lesson.scripted(turn) or dice.choice(turn.legal)
    )
    assert sum(bodies(told, "round_ended")[0].points) == 120
    assert not (tmp_path / bookmark.FILE).exists()


async def test_a_lost_ace_or_three_is_pointed_out(tmp_path):
    lesson = open_lesson(tmp_path)

    dice, said = random.Random(0), []
    for _ in range(4):
        told = await sit_through(
            sit_at(lesson, "Ana"), lambda turn, _: lesson.scripted(turn) or dice.choice(turn.legal)
        )
        said += [line for advice in bodies(told, "advice") for line in advice_lines(advice, view_after(told))]
    assert any(line.startswith(("You lost the Ace", "You lost the Three")) for line in said)


async def test_what_a_lesson_does_not_take_is_refused_and_changes_nothing(tmp_path):
    seat = sit(tmp_path)
    turn = await seen(seat, "turn")
    assert turn.legal == turn.cards  # So a screen sends a wrong card, and the learner is told why it is wrong.
    with pytest.raises(Refusal, match="play the Six of cups"):
        await seat.move("Ac")
    for attempt, code in (
        (lambda: seat.move("Ko"), Code.ILLEGAL_MOVE),
        (lambda: seat.move("banana"), Code.MALFORMED_MOVE),
        (lambda: seat.move("6c", turn.id + 1), Code.STALE_TURN),
        (lambda: seat.move("offer_draw"), Code.NOT_ALLOWED),
        (lambda: seat.move("pause"), Code.NOT_ALLOWED),
        (lambda: seat.signal("ace"), Code.ILLEGAL_MOVE),
        (lambda: seat.say("hello"), Code.NOT_ALLOWED),
        (lambda: seat.add_guest("Bo"), Code.NOT_ALLOWED),
    ):
        with pytest.raises(Refusal) as refused:
            await attempt()
        assert refused.value.code is code
    await seat.move(" 6C ", turn.id)
    assert (await seen(seat, "played")).card == "6c"


async def test_a_step_that_asks_for_a_signal_or_a_bid_waits_for_that_one(tmp_path):
    seat = sit(tmp_path, "signals")
    await seat.move("4c")
    await seat.signal("king")
    with pytest.raises(Refusal, match="first send the signal"):
        await seat.move("2e")
    await seat.signal("load")
    await seat.move("2e")
    with pytest.raises(Refusal, match="bid: King"):
        await sit(tmp_path, "chiamata").move("pass")


async def test_a_lesson_can_be_played_again_and_the_old_seat_is_then_gone(tmp_path):
    seat = sit(tmp_path)
    await seat.move("6c")
    await seat.move("resign")
    again = await seat.rematch()
    assert not (await seen(again, "turn")).seen
    with pytest.raises(Refusal, match="left this table"):
        await seat.move("6c")


@pytest.mark.parametrize(("game", "moves"), [("briscola", "6c 4e"), ("signals", "4c"), ("chiamata", "bid:K")])
async def test_a_lesson_goes_on_after_a_restart_but_begins_again_once_it_is_left(tmp_path, game, moves):
    seat, start = sit(tmp_path, game), await seen(sit(tmp_path, game), "turn")
    for move in moves.split():
        await seat.move(move)
    before, restarted = await seen(seat, "turn"), sit(tmp_path, game)
    after = await seen(restarted, "turn")
    after.id = before.id
    assert after == before != start
    assert "goes on where it stopped" in (await seen(restarted, "advice")).lines[0].id
    await restarted.leave()
    assert await seen(sit(tmp_path, game), "turn") == start


@pytest.mark.parametrize("past", [["Ac", "4c"], ["6c"], ["banana"], ["signal:9:ace"], ["signal:"], [None], "6c", {}])
async def test_a_bookmark_that_does_not_fit_is_ignored(tmp_path, past):
    (tmp_path / bookmark.FILE).write_text(json.dumps({"version": 1, "game": "briscola", "past": past}))
    assert not (await seen(sit(tmp_path), "turn")).seen
