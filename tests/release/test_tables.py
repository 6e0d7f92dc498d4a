"""Nodes of the release and of today, at one table."""

import json

import pytest

from tests.nodes import finish_together, mover, run, until_played

pytestmark = pytest.mark.long

EITHER_WAY = [("release", "today"), ("today", "release")]


@pytest.fixture
def table(nodes, briscola):
    """A table with a node of each version given. The first hosts."""

    def start(versions, *flags, **options):
        host = nodes.start("P0", "host", "--seats", len(versions), *flags, command=briscola[versions[0]], **options)
        others = enumerate(versions[1:], 1)
        return [host, *(nodes.start(f"P{n}", "join", host.invite, command=briscola[v], **options) for n, v in others)]

    return start


@pytest.mark.parametrize(("hosting", "joining"), EITHER_WAY)
@pytest.mark.parametrize(
    ("seats", "flags"),
    [(2, ["--rounds", 3, "--room", "passport"]), (3, ["--rules", "italian"]), (4, ["--couples", "--private"])],
    ids=["two for chips", "three", "private couples"],
)
def test_a_mixed_table_finishes_and_each_version_verifies_the_others_record(
    table, briscola, hosting, joining, seats, flags
):
    endings = finish_together(*table([hosting, joining, joining, hosting][:seats], *flags))
    for ending, reader in zip(endings, (joining, hosting), strict=False):
        verdict = json.loads(run("verify", "--json", ending["record"], command=briscola[reader]).stdout)
        assert (verdict["sound"], verdict["reason"], verdict["winners"]) == (True, "played", ending["winners"])


@pytest.mark.parametrize(("hosting", "joining"), EITHER_WAY)
@pytest.mark.parametrize("victim", [0, 1], ids=["the host", "the joiner"])
def test_a_node_killed_at_a_mixed_table_resumes(table, nodes, briscola, hosting, joining, victim):
    both = table([hosting, joining], policy=until_played(5))
    mover(both)
    both[victim].kill()
    other = both[1 - victim]
    other.wait("away")
    other.play_on()
    finish_together(other, nodes.start(both[victim].name, "resume", command=briscola[(hosting, joining)[victim]]))


@pytest.mark.parametrize(("hosting", "joining"), EITHER_WAY)
def test_a_mixed_table_of_three_elects_a_new_host_and_takes_the_old_one_back(table, nodes, briscola, hosting, joining):
    host, *others = three = table([hosting, joining, hosting], policy=until_played(5))
    mover(three)
    host.kill()
    for node in others:
        assert node.wait("host_changed")["host"] != host.name
        node.play_on()
    finish_together(*others, nodes.start(host.name, "resume", command=briscola[hosting]))


@pytest.mark.parametrize(("quitter", "other"), EITHER_WAY)
def test_the_other_version_understands_chat_and_a_resignation(table, briscola, quitter, other):
    both = table([quitter, other], policy=until_played(3))
    mover(both)
    both[0].send(say="¡adiós!")
    assert both[1].wait("said")["text"] == "¡adiós!"
    both[0].send(move="resign")
    endings = [node.finish() for node in both]
    assert [(ending["reason"], ending["winners"]) for ending in endings] == [("resigned", [1])] * 2
    assert run("verify", endings[0]["record"], command=briscola[other]).returncode == 0


@pytest.mark.parametrize(("stays", "goes"), EITHER_WAY)
def test_the_other_version_verifies_a_win_by_absence(table, briscola, stays, goes):
    host, gone = both = table([stays, goes], "--grace", 5, "--turn-time", 0, policy=until_played(4))
    mover(both)
    gone.kill()
    host.play_on()
    verdict = json.loads(run("verify", "--json", host.finish()["record"], command=briscola[goes]).stdout)
    assert (verdict["sound"], verdict["reason"], verdict["at_fault"]) == (True, "absent", [1])
