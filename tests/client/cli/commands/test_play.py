import pytest

from tests.nodes import mover, run, until_played
from tests.seats import until


@pytest.mark.long
def test_play_needs_nothing_set_up_and_leaves_a_sound_record(nodes):
    ending = nodes.start("Ana", "play", "--couples", flags=[]).finish()
    assert len(ending["winners"]) == 2
    assert "proved" in run("verify", ending["record"]).stdout


@pytest.mark.long
async def test_a_killed_play_is_mentioned_and_resumes_with_its_bots(nodes):
    first = nodes.start("Ana", "play", "--seats", 3, policy=until_played(4))
    turn = mover([first]).open_turn
    first.kill()
    host = nodes.start("Ana", "host")
    host.wait("table")
    await until(host.errors)  # A node writes its two streams in no fixed order.
    assert "briscola resume" in host.errors()
    host.kill()
    again = nodes.start("Ana", "resume")
    assert again.finish()["reason"] == "played"
    assert again.seen("turn")[0] == turn
