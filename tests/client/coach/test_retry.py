import pytest

from briscola.v1.profile_pb2 import Replay
from briscola_client.coach.chances import view_in
from briscola_client.coach.local_table import sit_at
from briscola_client.coach.retry import Puzzle, Retry, can_retry
from briscola_client.player import Refusal
from briscola_client.text.language import card_name
from briscola_client.view.coaching import again_label, closing_lines
from briscola_node.match.record import read_record
from briscola_node.match.replay import replay as frames_of
from tests.client.coach.games import MODES, bodies, choices_of, judged, played, sit_through, view_after
from tests.node.store.matches import GROUP, Game, settings
from tests.seats import seen


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("seed", range(3))
async def test_every_position_comes_back_exactly_as_its_mover_saw_it(mode, seed):
    replay = played(mode, seed)
    for number, frame in enumerate(replay.frames):
        if can_retry(frame):
            turn = await seen(sit_at(Retry(replay, number), "Ana"), "turn")
            for field in ("id", "decision", "switch_card", "signals_allowed"):
                turn.ClearField(field)
            assert turn == view_in(frame)


@pytest.mark.parametrize("mode", ["two", "couples", "six", "chiamata"])
async def test_a_second_try_hides_the_other_hands_and_is_played_to_the_end(mode):
    replay = played(mode, 1)
    number = choices_of(replay, 0)[-2]
    told = await sit_through(sit_at(Retry(replay, number), "Ana"), lambda turn, advice: turn.legal[-1])
    before = told[: next(place for place, event in enumerate(told) if event.HasField("turn")) + 1]
    frame = replay.frames[number]
    public = {frame.trump, *(held.card for held in frame.known)}
    hidden = {card for hand in frame.hands[1:] for card in hand.cards} - public
    assert hidden and not any(f'"{card}"' in str(event) for event in before for card in hidden)
    assert sum(bodies(told, "round_ended")[0].points) == 120
    assert "not counted" in closing_lines(view_after(told))[-1]


async def test_cards_that_a_record_hides_are_dealt_anew():
    frames = frames_of(read_record(Game(settings(), seed=2).play(24).abandon().record(), GROUP))
    replay = Replay(frames=frames)
    number = max(number for number, frame in enumerate(frames) if can_retry(frame))
    assert any("" in hand.cards for hand in frames[-1].hands)
    for _ in range(20):
        assert (await seen(sit_at(Retry(replay, number), "Ana"), "turn")).cards == frames[number].cards


@pytest.mark.parametrize("number", [-1, 10_000, "last card", "score"])
def test_a_position_with_no_choice_is_refused(number):
    replay = played()
    number = {"last card": len(replay.frames) - 2, "score": len(replay.frames) - 1}.get(number, number)
    with pytest.raises(Refusal, match="no choice to make"):
        Retry(replay, number)


async def test_puzzles_judge_one_move_each_show_its_position_keep_count_and_end():
    replay = played("couples")
    first, second = [number for number in choices_of(replay, 0) if replay.frames[number].trick][:2]
    judged(replay, {first: 0.3, second: 0.2})
    seat, frame = sit_at(Puzzle([(replay, first), (replay, second)]), "Ana"), replay.frames[first]
    view = view_after(await sit_through(seat, lambda turn, advice: frame.move))
    headline, position, why, score = closing_lines(view)
    assert (view.won, headline.endswith("is better."), score) == (False, True, "Solved so far: 0 of 1.")
    assert sorted(view.cards) == sorted(frame.cards) and again_label(view) == "Next puzzle"
    assert all(f"{card_name(play.card)} ({view.name(play.seat)})" in position for play in frame.trick)
    assert f"50% with the {card_name(view.advice.move)}, and 20% with the {card_name(frame.move)}." in why

    better = next(move for move in replay.frames[second].legal if move != replay.frames[second].move)
    seat = await seat.rematch()
    view = view_after(await sit_through(seat, lambda turn, advice: better))
    headline, *_, score = closing_lines(view)
    assert (view.won, headline, score) == (True, "That is right!", "That was the last puzzle. You solved 1 of 2.")
    assert again_label(view) == ""
    with pytest.raises(Refusal, match="last puzzle"):
        await seat.rematch()
