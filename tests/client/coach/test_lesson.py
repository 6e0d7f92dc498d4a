import random

import pytest

from briscola_client.coach.lesson import Lesson
from briscola_client.coach.local_table import sit_at
from briscola_client.player import Refusal
from briscola_client.view.coaching import advice_lines
from briscola_node.refusal import Code
from tests.client.coach.games import bodies, sit_through
from tests.seats import seen


async def test_a_learner_who_follows_the_coach_is_taught_each_thing_as_it_happens_and_wins():
    told = await sit_through(sit_at(Lesson(), "Ana"), lambda turn, advice: advice.move)
    said = [" ".join(advice_lines(advice)) for advice in bodies(told, "advice")]
    firsts = [
        next(number for number, words in enumerate(said) if topic in words)
        for topic in ("that is a trick", "Ace 11 points", "makes coins trumps", "may switch", "last three tricks")
    ]
    assert firsts == sorted(firsts)
    # What the script says of the first tricks is what happens in them.
    tricks = [(won.seat, won.points) for won in bodies(told, "trick_won")]
    assert tricks[:6] == [(0, 0), (1, 2), (0, 15), (1, 3), (1, 0), (0, 11)]
    switched = bodies(told, "switched")[0]
    assert (switched.seat, switched.gave, switched.took) == (0, "7o", "Ko")
    assert len(tricks) == 20 and len(said) == len(bodies(told, "turn"))
    (ended,) = bodies(told, "match_ended")
    assert (ended.winners, ended.record) == ([0], "")


@pytest.mark.parametrize("seed", range(20))
async def test_a_learner_who_plays_anything_gets_to_the_end_and_is_told_of_the_last_three_tricks(seed):
    dice = random.Random(seed)
    told = await sit_through(sit_at(Lesson(), "Ana"), lambda turn, advice: dice.choice(turn.legal))
    assert sum(bodies(told, "round_ended")[0].points) == 120
    assert sum("The last three tricks!" in advice_lines(advice)[0] for advice in bodies(told, "advice")) == 1


async def test_what_a_lesson_does_not_take_is_refused_and_changes_nothing():
    seat = sit_at(Lesson(), "Ana")
    turn = await seen(seat, "turn")
    for attempt, code in (
        (lambda: seat.move("Ac"), Code.ILLEGAL_MOVE),
        (lambda: seat.move("Ko"), Code.ILLEGAL_MOVE),
        (lambda: seat.move("banana"), Code.MALFORMED_MOVE),
        (lambda: seat.move("6c", turn.id + 1), Code.STALE_TURN),
        (lambda: seat.move("offer_draw"), Code.NOT_ALLOWED),
        (lambda: seat.move("pause"), Code.NOT_ALLOWED),
        (lambda: seat.say("hello"), Code.NOT_ALLOWED),
        (lambda: seat.add_guest("Bo"), Code.NOT_ALLOWED),
    ):
        with pytest.raises(Refusal) as refused:
            await attempt()
        assert refused.value.code is code
    await seat.move(" 6C ", turn.id)
    assert (await seen(seat, "played")).card == "6c"


async def test_a_lesson_can_be_played_again_and_the_old_seat_is_then_gone():
    seat = sit_at(Lesson(), "Ana")
    await seat.move("resign")
    again = await seat.rematch()
    assert (await seen(again, "turn")).legal == ["6c"]
    with pytest.raises(Refusal, match="left this table"):
        await seat.move("6c")
