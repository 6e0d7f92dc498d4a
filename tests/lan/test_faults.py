"""Networks as people have them: filtered, firewalled, many-legged and lossy."""

import os
import subprocess
import time

import pytest

from tests.nodes import BRISCOLA, until_played

# gRPC drops a link that pings too often at its third ping, well within this. For a soak, set it to minutes' worth.
IDLE_S = float(os.environ.get("BRISCOLA_TEST_IDLE_S", "5"))


@pytest.mark.long
def test_without_multicast_an_address_works_and_with_nothing_the_causes_are_named(lan, start, tmp_path):
    here, there, isolated = lan.host(ipv6=False), lan.host(ipv6=False), lan.host()
    lan.block_multicast()
    lan.cut([isolated])
    host = start(here, "Host", "host", "--seats", 3)
    port = host.wait("table")["address"].rpartition(":")[2]

    attempts = [
        machine.popen([*BRISCOLA, "join", *where, "--home", tmp_path / home], text=True, stderr=subprocess.PIPE)
        for machine, where, home in ((there, [], "searcher"), (isolated, [host.invite], "caller"))
    ]
    searcher, caller = (attempt.communicate()[1] for attempt in attempts)
    assert [attempt.returncode for attempt in attempts] == [1, 1]
    for message in (searcher, caller):
        assert len(message.splitlines()) == 1
        assert all(cause in message for cause in ("firewall", "VPN", "access-point isolation"))
    assert "briscola join INVITE" in searcher

    players = [start(there, "Ana", "join", f"{here.ip}:{port}"), start(there, "Bo", "join", here.name)]
    assert all(player.wait("trick_won") for player in players)


@pytest.mark.long
def test_one_of_four_accepts_no_inbound_connection_and_plays_even_without_the_creator(lan, start):
    machines = [lan.host() for _ in range(5)]
    machines[1].refuse_inbound()
    creator = start(machines[0], "Creator", "host", "--seats", 4, "--couples", "--no-seat")
    creator.wait("table")
    # It joins first, so it is first in line to host.
    walled = start(machines[1], "Walled", "join", policy=until_played(6))
    walled.wait("lobby")
    others = [start(machines[n], f"Player{n}", "join", creator.invite, policy=until_played(6)) for n in (2, 3, 4)]
    walled.wait("played", 6)
    creator.kill()
    for player in (walled, *others):
        player.play_on()
    endings = [player.finish() for player in (walled, *others)]
    assert {(ending["reason"], *ending["winners"]) for ending in endings} in ({("played", 0, 2)}, {("played", 1, 3)})


@pytest.mark.long
def test_a_host_with_many_interfaces_is_listed_once_and_joined(lan, start, tables):
    here, there = lan.host(), lan.host()
    # All three sort before the real address. One is down, and one is an address of the joiner's own as well.
    here.add_interface("eth1", "10.1.0.1/24", up=False)
    here.add_interface("eth2", "10.2.0.1/24")
    here.add_interface("eth3", "10.3.0.1/24")
    there.add_interface("eth3", "10.3.0.1/24")
    host = start(here, "Host", "host", "--seats", 3)
    host.wait("table")
    assert [(table["host"], table["free_seats"]) for table in tables(there)] == [("Host", 2)]
    players = [start(there, "Ana", "join"), start(there, "Bo", "join", host.invite)]
    assert all(player.wait("table") for player in players)
    assert all(player.wait("trick_won") for player in players)


@pytest.mark.long
def test_an_idle_lobby_keeps_its_players_notices_silent_loss_and_takes_them_back(lan, start):
    here, there = lan.host(), lan.host()
    host = start(here, "Host", "host", "--seats", 3)
    ana = start(there, "Ana", "join", host.invite)
    host.until(lambda: any(len(lobby["occupants"]) == 2 for lobby in host.seen("lobby")))
    changes = len(host.seen("lobby"))
    time.sleep(IDLE_S)  # The idleness is what is tested.
    assert len(host.seen("lobby")) == changes
    assert not ana.seen("closed")

    lan.cut([there])
    assert [occupant["name"] for occupant in host.wait("lobby", changes + 1)["occupants"]] == ["Host"]
    lan.heal()
    assert [occupant["name"] for occupant in host.wait("lobby", changes + 2)["occupants"]] == ["Host", "Ana"]
    assert not ana.seen("closed")


@pytest.mark.long
def test_an_invite_still_works_after_its_host_has_changed_address(lan, start):
    here, there = lan.host(ipv6=False), lan.host(ipv6=False)
    invite = start(here, "Host", "host").invite
    here.move(here.ip.rpartition(".")[0] + ".200")
    assert start(there, "Ana", "join", invite, "--bot", "random", "--matches", 1, policy=lambda node, turn: None).wait(
        "trick_won"
    )
