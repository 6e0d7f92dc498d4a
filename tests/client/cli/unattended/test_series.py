import pytest

from tests.client.cli.mistakes import refused
from tests.nodes import LOOPBACK, run, until_played

posix = pytest.mark.only_on("linux", "darwin")


@pytest.mark.long
def test_bot_nodes_play_a_series_on_one_invite(nodes):
    host = nodes.start("Ana", "host", "--private", "--bot", "greedy", "--matches", 3, policy=lambda node, turn: None)
    guest = run("join", host.invite, "--bot", "random", "--matches", 3, "--name", "Bo", *LOOPBACK)
    assert guest.returncode == host.exit() == 0
    assert [line.split(" ", 2)[2][:20] for line in guest.stdout.splitlines()] == [
        f"Match {number}, Ana and Bo:" for number in (1, 2, 3)
    ]


@posix
def test_sigterm_stops_an_endless_bot_node_cleanly(nodes):
    node = nodes.start("Ana", "host", "--bots", 1, "--bot", "random", "--matches", 0, policy=lambda node, turn: None)
    node.wait("match_ended", 2)
    node.process.terminate()
    assert node.exit() == 0


def test_a_series_gives_up_on_what_waiting_cannot_mend(nodes):
    assert "no such seat" in refused(
        "join", nodes.start("Ana", "host").invite, "--seat", 4, "--bot", "random", "--matches", 0, *LOOPBACK
    )


@pytest.mark.long
def test_a_series_that_loses_the_race_for_a_seat_waits_quietly_for_the_next_table(nodes):
    host = nodes.start("Ana", "host", "--bot", "random", "--matches", 2, policy=lambda node, turn: None)
    quick = nodes.start("Bo", "join", host.invite, "--name", "Bo", policy=until_played(0))
    quick.wait("seated")
    slow = nodes.start("Cy", "join", host.invite, "--bot", "random", "--matches", 1, policy=lambda node, turn: None)
    # A third node gets the same refusal as Cy, who started earlier.
    assert "is full" in refused("join", host.invite, *LOOPBACK)
    quick.play_on()
    assert slow.finish()["reason"] == "played"
    assert slow.errors() == ""


@pytest.mark.long
@pytest.mark.parametrize("series", [[], ["--matches", 1]], ids=["a table of one match", "a series"])
def test_a_series_that_began_at_a_friendly_table_takes_no_seat_in_a_room(nodes, series):
    first = nodes.start("Ana", "host", "--bot", "greedy", "--matches", 1, policy=lambda node, turn: None)
    bo = nodes.start(
        "Bo", "join", first.wait("table")["address"], "--bot", "random", "--matches", 2, policy=first.policy
    )
    assert first.exit() == 0

    again, flags = (
        ["--room", "passport", "--bot", "greedy", *series],
        [*LOOPBACK, "--listen", first.wait("table")["address"]],
    )
    second = nodes.start("Ana", "host", *again, policy=first.policy, flags=flags)

    assert bo.exit() == 1 and "Join again to accept" in bo.errors()
    assert len(bo.seen("seated")) == 1 and not second.seen("seated")
