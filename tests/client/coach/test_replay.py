"""What a replay shows beyond the cards: signals, Chiamata's partner and totals, and where each trick begins."""

from contextlib import aclosing

import pytest

from briscola.v1.game_pb2 import Settings
from briscola_client.bots.signals import true_signals
from briscola_client.coach.chances import view_in
from briscola_client.coach.local_table import sit_at
from briscola_client.coach.retry import Retry
from briscola_client.coach.signal_log import add_signals
from briscola_client.local import open_player
from briscola_client.view import chiamata, history
from briscola_client.view.feed import Feed
from briscola_client.view.replay import positions, signal_lines, trick_starts
from briscola_node.match.record import read_record
from briscola_node.match.replay import replay as frames_of
from briscola_node.store.results import past_match
from tests.client.coach.games import choices_of, played
from tests.node.store.matches import GROUP, Game, settings
from tests.seats import seen


@pytest.mark.long
@pytest.mark.parametrize("bot", ["easy", "medium"])
async def test_a_bot_partner_signals_the_truth_and_the_replay_has_the_sides_signals(tmp_path, bot):
    async with open_player(tmp_path) as player:
        terms = Settings(couples=True, signals=True, turn_time_ms=0)
        feed = Feed(await player.create_table("Ana", terms, bots=[bot] * 3), pace=lambda: 0)
        async with aclosing(feed.moments()) as moments:
            await feed.set_autopilot(bot="easy")  # The stand-in signals for Ana.
            ended = await anext(moment async for moment in moments if moment.kind == "match_ended")
        replay = add_signals(await player.replay(ended.view.match_id))
    own = ended.view.seat
    for trick in range(1, 7):
        hands = replay.frames[trick_starts(replay)[1, trick + 1]].hands
        words = [
            each.signal
            for frame in replay.frames
            for each in frame.new_signals
            if (each.seat, each.trick) == ((own + 2) % 4, trick)
        ]
        assert words == true_signals(hands[(own + 2) % 4].cards, replay.frames[0].trump)
    assert {each.seat for frame in replay.frames for each in frame.new_signals} == {own, (own + 2) % 4}
    assert not any(frame.signalled for frame in replay.frames if frame.seat % 2 != own % 2)
    shown = [position for position in positions(replay) if replay.frames[position.frame].new_signals and position.move]
    assert all(each.view.signalled and signal_lines(each.view, replay.frames[each.frame]) for each in shown)
    number = choices_of(replay, own)[4]
    again = await seen(sit_at(Retry(replay, number), "Ana"), "turn")
    assert again.signalled and again.signalled == view_in(replay.frames[number]).signalled


def test_a_replay_of_chiamata_names_the_partner_from_the_call_and_adds_up_the_scores():
    replay = played("chiamata", 3)
    last = replay.frames[-1]
    last.totals[:] = [{last.caller: 2, last.partner: 1}.get(seat, -1) for seat in range(5)]
    shown = positions(replay)
    first_lead = next(position for position in shown if position.frame == trick_starts(replay)[1, 1])
    assert chiamata.role(first_lead.view, last.partner) == "partner"
    (ended,) = shown[-1].view.rounds
    assert (ended.contract.partner, ended.scores) == (last.partner, last.totals) and "Score sheet:" in shown[-1].caption
    assert list(trick_starts(replay)) == [(1, trick) for trick in range(9)]


def test_a_match_is_found_by_its_date_and_one_that_was_cut_short_shows_its_points(tmp_path):
    verdict = read_record(Game(settings(), seed=2).play(24).abandon().record(), GROUP)
    match = past_match(tmp_path, verdict)
    assert history.fits(match, history.when(match.ended_at)[:7]) and not history.fits(match, "1999-")
    points = frames_of(verdict)[-1].points
    assert f"{points[0]}–{points[1]}" in history.facts(match)
