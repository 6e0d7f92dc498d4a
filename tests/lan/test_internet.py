"""Homes that nobody can call, which all use the same private address, and the real relay between them."""

import json

import pytest

from tests.nodes import BRISCOLA, finish_together, until_played
from tests.relays import TransitRelay

pytestmark = [pytest.mark.long, pytest.mark.timeout(300)]


@pytest.fixture
def relay(lan):
    with TransitRelay(lan.host(ipv6=False)) as running:
        yield running


def closed_home(lan):
    home = lan.home()
    home.router.refuse_inbound(mdns=False)
    return home


def evening(node, condition):
    return node.until(lambda: [told for told in node.seen("evening")[-1:] if condition(told)], "that evening")[0]


def play_until(node, cards):
    with node._changed:
        node.policy = until_played(cards)
        if node.open_turn:
            node._answer(node.open_turn)


def start_match(players):
    for player in players:
        evening(player, lambda told: told["state"] == "between" and told["keeper"])
    host = next(player for player in players if player.name == player.seen("evening")[-1]["keeper"])
    evening(host, lambda told: told["host"] == told["you"] and "cannot_start" not in told)
    host.send(arrange={"start": True})


def test_an_evening_outlasts_a_killed_host_a_restarted_relay_and_a_night(lan, start, relay):
    homes = {name: closed_home(lan) for name in ("Host", "Ana", "Bo", "Cy", "Di")}
    hosting = "host", "--seats", 4, "--couples", "--no-seat", "--lasting", "--internet", "--relay", relay.address
    host = start(homes.pop("Host"), "Host", *hosting)
    invite = host.invite
    players = [start(home, name, "join", invite, "--lasting", policy=until_played(6)) for name, home in homes.items()]
    evening(host, lambda told: sum("seat" in person for person in told["people"]) == 4)
    start_match([host, *players])
    for player in players:
        player.wait("played", 6)

    host.kill()
    for player in players:
        player.wait("host_changed")
        play_until(player, 20)
    for player in players:
        player.wait("played", 20)

    relay.stop()
    assert not any(player.wait("relay_changed")["reachable"] for player in players)
    relay.start()
    for player in players:
        play_until(player, 47)
    endings = [player.wait("match_ended") for player in players]
    assert {(ending["reason"], *ending["winners"]) for ending in endings} == {("played", *endings[0]["winners"])}

    # The next match is called by one of the four. They pause it, and Ana wakes up in another home.
    for player in players:
        evening(player, lambda told: told["keeper"] in homes and told["matches"] == 1)
    start_match(players)
    for player in players:
        player.wait("played", 47)
    players[0].send(move="pause")
    for player in players:
        player.wait("paused")
    for player in players:
        player.kill()
        assert "Traceback" not in player.errors()
    homes["Ana"] = closed_home(lan)
    players = [start(home, name, "resume", "--lasting") for name, home in homes.items()]
    players[1].wait("paused")
    players[1].send(move="go_on")
    for player in players:
        assert player.wait("match_ended")["reason"] == "played"
    scores = [evening(player, lambda told: told["matches"] == 2)["score"] for player in players]
    assert scores == scores[:1] * 4
    assert not any(player.errors() for player in players)


def test_a_closed_port_in_our_own_home_makes_no_winner(lan, start, relay):
    here, there = closed_home(lan), closed_home(lan)
    # Each then finds nothing listening at the other's address, which is its own too.
    hosting = "host", "--listen", ":5001", "--grace", 2, "--rounds", 50, "--internet", "--relay", relay.address
    ana = start(here, "Ana", *hosting)
    bo = start(there, "Bo", "join", ana.invite, "--listen", ":5002")
    bo.wait("round_ended", 2)
    relay.stop()
    for player in (ana, bo):
        ending = player.wait("match_ended")
        assert (ending["reason"], ending["winners"]) == ("abandoned", [])


def play_to_the_end(keeper):
    count = 1
    while not keeper.wait("standings_so_far", count)["final"]:  # A match at a time, so that a slow machine has time.
        count += 1


def test_a_league_is_played_between_homes(lan, start, relay):
    hosting = "host", "--no-seat", "--league", 3, "--games", 1, "--internet", "--relay", relay.address
    keeper = start(closed_home(lan), "Keeper", *hosting)
    entering = "join", keeper.invite, "--bot", "greedy", "--matches", 0
    entrants = [start(closed_home(lan), name, *entering, policy=lambda node, turn: None) for name in ("A", "B", "C")]
    play_to_the_end(keeper)
    for entrant in entrants:
        assert entrant.exit() == 0
        assert [ending["reason"] for ending in entrant.seen("match_ended")] == ["played"] * 2


@pytest.mark.parametrize(("kind", "matches"), [("swiss", 4), ("knockout", 3)])
def test_a_tournament_is_played_between_homes(lan, start, relay, kind, matches):
    hosting = "host", "--no-seat", "--tournament", kind, "--entrants", 4, "--break", 0
    keeper = start(closed_home(lan), "Keeper", *hosting, "--internet", "--relay", relay.address)
    entering = "join", keeper.invite, "--bot", "greedy", "--matches", 0
    entrants = [start(closed_home(lan), name, *entering, policy=lambda node, turn: None) for name in "ABCD"]
    play_to_the_end(keeper)
    assert [entrant.exit() for entrant in entrants] == [0] * 4
    reasons = [ending["reason"] for entrant in entrants for ending in entrant.seen("match_ended")]
    assert set(reasons) == {"played"}
    assert len(reasons) >= 2 * matches  # A knockout's drawn match is played again.


def test_a_default_node_sends_nothing_off_its_lan(lan, start, relay):
    home = closed_home(lan)
    # Whatever has a way out: all but loopback, the home's own network and multicast. A look-up of a name counts too.
    home.nft(
        "add table inet watch",
        "add counter inet watch out",
        "add chain inet watch leaving { type filter hook output priority 0; }",
        "add rule inet watch leaving meta l4proto { tcp, udp } th dport 53 counter name out",
        "add rule inet watch leaving ip daddr != { 127.0.0.0/8, 192.168.1.0/24, 224.0.0.0/24 } counter name out",
        "add rule inet watch leaving ip6 daddr != { ::1, fe80::/10, ff02::/16 } counter name out",
    )

    def packets():
        listed = json.loads(home.run(["nft", "-j", "list", "counter", "inet", "watch", "out"]).stdout)
        return listed["nftables"][-1]["counter"]["packets"]

    ana = start(home, "Ana", "host")
    ana.wait("table")
    finish_together(ana, start(home, "Bo", "join"))
    assert home.run([*BRISCOLA, "doctor"]).returncode == 0
    assert packets() == 0

    assert "works" in home.run([*BRISCOLA, "doctor", "--internet", "--relay", relay.address]).stdout.splitlines()[-1]
    assert packets() > 0
