"""Homes that the release wrote, opened by today's code."""

import json

import pytest

from tests.nodes import finish_together, mover, run, until_played

pytestmark = pytest.mark.long


@pytest.mark.parametrize("upgraded", [["Host"], ["Ana"], ["Host", "Ana"]], ids=" and ".join)
def test_a_match_that_the_release_left_is_resumed_with_the_same_cards(nodes, briscola, upgraded):
    before = nodes.table(2, "--room", "passport", command=briscola["release"], policy=until_played(7))
    mover(before)
    for node in before:
        node.kill()

    def resume(name, *address):
        return nodes.start(name, "resume", *address, command=briscola["today" if name in upgraded else "release"])

    host = resume("Host")
    after = [host, resume("Ana", host.wait("table")["address"])]
    endings = finish_together(*after)
    for old, new, ending in zip(before, after, endings, strict=True):
        assert new.wait("round_started")["cards"] == old.wait("round_started")["cards"]
        assert new.seen("played")[: len(old.seen("played"))] == old.seen("played")
        profile = json.loads(run("profile", "--json", "--home", new.home).stdout)
        assert profile["chips"] == (1010 if new.seat in ending["winners"] else 990)


REWORDED = {
    "{room} opens at level {level}, {points} points away.": (
        "{room} opens at level {level}, after {points} more experience."
    )
}


def keeps(old, new):
    """Whether JSON of today says all that the release's said. It may say more."""
    if isinstance(old, dict):
        return all(key in new and keeps(value, new[key]) for key, value in old.items())
    if isinstance(old, list):
        return len(old) == len(new) and all(map(keeps, old, new))
    return new == old or (old in REWORDED and new == REWORDED[old])


def test_a_profile_of_the_release_reads_the_same_in_place_and_after_an_import(nodes, briscola, tmp_path):
    host, ana = nodes.table(2, "--room", "passport", command=briscola["release"])
    finish_together(host, ana)

    def read(version, command, home):
        return json.loads(run(command, "--json", "--home", home, command=briscola[version]).stdout)

    profile, history = read("release", "profile", ana.home), read("release", "history", ana.home)
    assert len(history["matches"]) == 1
    packed, elsewhere = tmp_path / "ana.zip", tmp_path / "elsewhere"
    assert run("profile", "--export", packed, "--home", ana.home, command=briscola["release"]).returncode == 0
    assert run("profile", "--import", packed, "--home", elsewhere).returncode == 0

    assert keeps(history, read("today", "history", ana.home))
    for home in (ana.home, elsewhere):
        assert keeps(profile, read("today", "profile", home))
