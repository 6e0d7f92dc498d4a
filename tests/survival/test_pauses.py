"""Real processes that pause and are all killed, and that go on without one of them."""

import json

import pytest

from tests.nodes import finish_together, mover, run, until_played

pytestmark = pytest.mark.long


def test_a_paused_match_outlives_every_node_and_verifies(nodes):
    table = nodes.table(3, "--grace", 30, policy=until_played(7))
    turn = mover(table).open_turn
    asker = next(node for node in table if node.seat != turn["seat"])

    asker.send(move="pause")

    assert [node.wait("paused") for node in table] == [{"seat": asker.seat, "awaited": []}] * 3
    for node in table:
        node.kill()
    # Its port is a new one, so each node needs the address of one that is back already.
    first = nodes.start(table[0].name, "resume")
    address = first.wait("table")["address"]
    back = [first, *(nodes.start(node.name, "resume", address) for node in table[1:])]
    assert [node.wait("paused") for node in back] == [{"seat": asker.seat, "awaited": []}] * 3
    assert not any(node.seen("turn") for node in back)

    back[2].send(move="go_on")

    assert [node.wait("unpaused") for node in back] == [{"seat": back[2].seat}] * 3
    again = next(node for node in back if node.seat == turn["seat"]).wait("turn")
    assert (again["id"], again["legal"]) == (turn["id"], turn["legal"])
    for ending in finish_together(*back):
        told = json.loads(run("verify", "--json", ending["record"]).stdout)
        assert (told["proved"], told["pauses"]) == (True, 1)


@pytest.mark.parametrize("victim", [0, 2], ids=["the creator", "a joiner"])
def test_a_stand_in_takes_a_dead_nodes_seat_and_everybody_sees_one_match(nodes, victim):
    table = nodes.table(3, "--rounds", 2, "--grace", 3, "--stand-in", "greedy", policy=until_played(40))
    mover(table)
    dead = table.pop(victim)
    dead.kill()
    for node in table:
        node.play_on()

    endings = [node.finish() for node in table]

    for node, ending in zip(table, endings, strict=True):
        assert [replaced["seat"] for replaced in node.seen("seat_replaced")] == [dead.seat]
        assert [started["round"] for started in node.seen("round_started")][:3] == [1, 2, 2]
        assert len(node.seen("seated")) == len(node.seen("match_ended")) == 1
        assert (ending["reason"], sum(ending["rounds_won"])) == ("played", len(node.seen("round_ended")))
        told = json.loads(run("verify", "--json", ending["record"]).stdout)
        assert (told["proved"], len(told["earlier_parts"]), told["winners"]) == (True, 1, endings[0]["winners"])
        assert len(json.loads(run("history", "--json", "--home", node.home).stdout)["matches"]) == 1


@pytest.mark.only_on("linux", "darwin")
def test_whoever_leaves_a_paused_match_is_not_hurried_back(nodes):
    host, ana = nodes.table(2, policy=until_played(0))
    ana.wait("round_started")
    ana.send(move="pause")
    ana.wait("paused")
    while "paused" not in run("history", "--home", ana.home).stdout:  # The journal's summary follows within a second.
        assert ana.process.poll() is None

    ana.process.terminate()

    assert ana.exit() == 0
    assert f"Your match with {host.name} and Ana is unfinished." in ana.errors()
