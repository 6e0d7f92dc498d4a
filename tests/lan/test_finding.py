"""Finding a table with no address typed, between machines that are network namespaces."""

import re

import pytest

from tests.nodes import BRISCOLA, until_played


@pytest.mark.long
def test_only_live_public_tables_are_listed_and_join_offers_the_choice(lan, start, tables):
    one, two, mine = lan.host(), lan.host(), lan.host()
    ana = start(one, "Ana", "host", "--seats", 4, "--couples", "--room", "passport")
    bo = start(one, "Bo", "host")
    hidden = start(two, "Hidden", "host", "--private")
    assert len({ana.invite, bo.invite, hidden.invite}) == 3

    done = mine.run([*BRISCOLA, "join", "--name", "Me"], input="7\n2\n")
    assert done.stdout.splitlines()[:4] == [
        "1. Ana's table: couples, Spanish rules, one round, Passport room; 3 free seats",
        "2. Bo's table: 2 players, Spanish rules, one round, friendly; 1 free seat",
        *["Which table? Type a number from 1 to 2."] * 2,
    ]
    assert bo.finish()["reason"] == "played"
    assert (done.returncode, done.stderr) == (0, "")

    # A record is not enough: this one is still answered, but its port is not.
    one.refuse_inbound()
    assert announcers(mine) == {one.ip}, "the private table's machine is silent"
    assert tables(mine) == []


def announcers(machine):
    script = """
import asyncio
from briscola_node.net.discovery import Discovery
print(asyncio.run(Discovery().browse(1.3)))
"""
    return set(re.findall(r"10\.77\.0\.\d+", machine.run([BRISCOLA[0], "-c", script]).stdout))


@pytest.mark.long
def test_a_table_is_still_found_after_its_host_has_changed(lan, start, tables):
    machines = [lan.host() for _ in range(4)]
    creator = start(machines[0], "Creator", "host", "--no-seat")
    players = [
        start(machine, name, "join", creator.invite, policy=until_played(4))
        for machine, name in zip(machines[1:], ["Ana", "Bo"], strict=False)
    ]
    players[0].wait("played", 4)
    creator.kill()
    new_host = players[0].wait("host_changed")["host"]

    # The table gets its next keeper a moment after the match gets its next host. Each look takes over a second.
    listed = next(found for _ in range(30) if (found := tables(machines[3])))
    assert [(table["host"], table["started"]) for table in listed] == [(new_host, True)]
    watcher = start(machines[3], "Eve", "watch")
    watcher.wait("played", 4)
    for player in players:
        player.play_on()
    assert watcher.finish()["winners"] == players[0].finish()["winners"]


@pytest.mark.long
def test_a_network_with_ipv6_alone_works_by_discovery_address_name_and_invite(lan, start):
    here, there = lan.host(ipv4=False), lan.host(ipv4=False)
    host = start(here, "Host", "host", "--seats", 4, "--no-seat")
    port = host.wait("table")["address"].rpartition(":")[2]
    ways = [[], [f"[{here.ip6}]:{port}"], [f"{here.name}:{port}"], [host.invite]]
    players = [start(there, f"Player{number}", "join", *way) for number, way in enumerate(ways)]
    assert all(player.wait("trick_won") for player in players)


@pytest.mark.long
def test_a_bot_node_keeps_finding_tables(lan, start):
    series = ("--bot", "random", "--matches", 2)
    seeker = start(lan.host(), "Bo", "join", *series, policy=lambda node, turn: None)
    host = start(lan.host(), "Ana", "host", *series, policy=lambda node, turn: None)
    assert seeker.exit() == host.exit() == 0
    assert [ending["reason"] for ending in seeker.seen("match_ended")] == ["played", "played"]
