"""What today's nodes add to a plain match must not trouble a released one."""

import json

import pytest

from tests.nodes import finish_together, mover, run, until_played

pytestmark = pytest.mark.long


def test_the_release_accepts_and_verifies_a_move_that_says_the_clock_made_it(nodes, briscola):
    host = nodes.start("Old", "host", "--turn-time", 1, command=briscola["release"])
    today = nodes.start(
        "New", "join", host.invite, policy=lambda node, turn: node.seen("played_for") and turn["legal"][0]
    )

    endings = finish_together(host, today)

    assert today.seen("played_for")[0] == {"seat": today.seat, "by": "clock"}
    for ending in endings:
        assert json.loads(run("verify", "--json", ending["record"], command=briscola["release"]).stdout)["sound"]


def test_a_pause_names_the_released_node_and_play_goes_on(nodes, briscola):
    host = nodes.start("New", "host", policy=until_played(4))
    old = nodes.start("Old", "join", host.invite, command=briscola["release"], policy=until_played(4))
    mover([host, old])

    host.send(move="pause")

    refused = host.wait("refused")
    assert (refused["code"], "Old" in refused["reason"]) == ("needs_update", True)
    host.play_on()
    old.play_on()
    finish_together(host, old)


def test_a_released_watcher_sits_through_a_pause_and_its_verify_asks_for_an_update(nodes, briscola):
    table = nodes.table(2, policy=until_played(4))
    mover(table)
    watcher = nodes.start("Old", "watch", table[0].invite, command=briscola["release"])
    watcher.wait("played", 4)

    table[0].send(move="pause")
    table[1].wait("paused")
    table[1].send(move="go_on")
    for node in table:
        node.wait("unpaused")
        node.play_on()

    ending, *_ = finish_together(*table, watcher)
    assert "Update Briscola" in run("verify", ending["record"], command=briscola["release"]).stderr


@pytest.mark.parametrize("flags", [["--seats", 6], ["--couples", "--signals"], ["--rules", "chiamata"]], ids=str)
def test_the_release_is_told_that_a_new_game_needs_an_update(nodes, briscola, flags):
    host = nodes.start("New", "host", *flags)

    old = nodes.start("Old", "join", host.invite, command=briscola["release"])

    assert old.exit() != 0
    assert "Update Briscola" in old.errors()
