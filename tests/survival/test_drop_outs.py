"""Real processes, killed and frozen in each phase of a match."""

import json
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.namespaces import Lan
from tests.nodes import BRISCOLA, Nodes, first_legal, mover, run, until_played

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGKILL or SIGSTOP")

PHASES = ["endorsement", "commit", "shuffle", "relock", "keys", "play", "accept_draw", "reveal"]


def tripwire(name, phase, when="after"):
    return [sys.executable, str(Path(__file__).with_name("tripwire.py")), name, phase, when]


def offers_a_draw(node, turn):
    return "offer_draw" if turn["can_offer_draw"] and not node.seen("draw_offered") else declines(node, turn)


def declines(node, turn):
    return "decline" if "decline" in turn["legal"] else first_legal(node, turn)


def pair(nodes, command, victim_hosts):
    """The node with the tripwire, and the other."""
    roles = [{"command": command, "policy": declines}, {"policy": offers_a_draw}][:: 1 if victim_hosts else -1]
    host = nodes.start("Ana", "host", **roles[0])
    return (host, nodes.start("Bo", "join", host.invite, **roles[1]))[:: 1 if victim_hosts else -1]


def assert_one_match(*nodes):
    endings = [node.finish() for node in nodes]
    assert {(ending["reason"], *ending["winners"]) for ending in endings} == {("played", *endings[0]["winners"])}
    rounds = len(nodes[0].seen("round_ended"))  # Under Italian rules a tie is played again.
    assert len(nodes[0].seen("played")) == rounds * (36 if len(nodes) == 3 else 40)
    assert all(node.seen("played") == nodes[0].seen("played") for node in nodes)


@pytest.mark.parametrize(
    ("phase", "when", "victim_hosts"),
    [(phase, "after", number % 2 == 1) for number, phase in enumerate(PHASES)]
    + [("commit", "before", False), ("play", "before", False), ("reveal", "before", False)],
)
@pytest.mark.long
def test_a_node_killed_in_any_phase_resumes_from_a_new_port(nodes, phase, when, victim_hosts):
    victim, other = pair(nodes, tripwire("SIGKILL", phase, when), victim_hosts)
    assert victim.exit() == -signal.SIGKILL
    assert_one_match(other, nodes.start(victim.name, "resume", policy=declines))


@pytest.mark.long
def test_a_node_killed_as_it_switches_keeps_the_switch_and_plays_the_next_round(nodes):
    # The deal decides who can switch, so the match is long enough for Bo's chance to come.
    host = nodes.start("Ana", "host", "--rounds", 50)
    victim = nodes.start("Bo", "join", host.invite, command=tripwire("SIGKILL", "switch"))
    assert victim.exit() == -signal.SIGKILL
    round = len(host.seen("round_started"))

    bo = nodes.start("Bo", "resume")
    bo.wait("round_ended", round + 1)
    host.send(move="resign")

    assert [node.finish()["reason"] for node in (host, bo)] == ["resigned"] * 2
    starts = [place for place, event in enumerate(host.events) if "round_started" in event]
    switches = [event["switched"] for event in host.events[: starts[round]] if "switched" in event]
    assert bo.seat in [switch["seat"] for switch in switches]
    assert bo.seen("switched")[: len(switches)] == switches


@pytest.mark.long
def test_a_node_frozen_in_any_phase_is_away_then_back(tmp_path):
    def freeze(number, phase):
        with Nodes(tmp_path / phase) as nodes:
            victim, other = pair(nodes, tripwire("SIGSTOP", phase), victim_hosts=number % 2 == 1)
            other.wait("away")
            victim.process.send_signal(signal.SIGCONT)
            assert_one_match(other, victim)
            return other.seen("back")

    # Together, since each spends its time waiting for silence to be noticed.
    with ThreadPoolExecutor(4) as pool:
        backs = list(pool.map(freeze, range(1, len(PHASES)), PHASES[1:]))
    assert all(backs[:-1])  # The last one's return is the end of the match.


@pytest.mark.parametrize("name", ["SIGKILL", "SIGSTOP"])
@pytest.mark.long
def test_the_seats_elect_a_host_when_theirs_dies_or_freezes(nodes, name):
    host, *seats = nodes.table(3, "--no-seat", policy=until_played(5))
    mover(seats)
    host.process.send_signal(getattr(signal, name))
    for node in seats:
        node.wait("host_changed")
    for node in seats:
        node.play_on()
    for node in seats:
        assert node.wait("match_ended")["reason"] == "played"
    assert len({node.seen("host_changed")[-1]["host"] for node in seats} - {"Host"}) == 1


@pytest.mark.long
def test_keys_pressed_while_the_link_is_down_play_one_card(nodes):
    both = nodes.table(2, "--rules", "italian", policy=until_played(4))  # With no switch, the open turn is for a card.
    player = mover(both)
    (other,) = set(both) - {player}
    other.kill()
    player.wait("away")
    for card in player.open_turn["legal"]:
        player.send(move=card)
    player.wait("refused", 2)
    assert len(player.seen("played")) == 5
    player.open_turn = None
    player.play_on()
    assert_one_match(player, nodes.start(other.name, "resume"))
    assert player.seen("back") == [{"seat": other.seat}]


@pytest.mark.long
def test_two_nodes_that_both_moved_meet_again_at_a_given_address(nodes):
    both = nodes.table(2, policy=until_played(4))
    turn = mover(both).open_turn
    for node in both:
        node.kill()
    host = nodes.start("Host", "resume")
    guest = nodes.start("Ana", "resume", host.wait("table")["address"])
    assert_one_match(host, guest)
    assert turn["id"] in [again["id"] for node in (host, guest) for again in node.seen("turn")]


@pytest.mark.long
def test_a_seat_that_never_returns_loses_by_a_claim_that_verify_explains(nodes):
    host, ana = nodes.table(2, "--grace", "1", "--turn-time", "0", policy=until_played(4))
    mover([host, ana])
    ana.kill()
    host.play_on()
    ending = host.finish()
    assert (ending["reason"], ending["at_fault"]) == ("absent", [1])
    assert "claimed by Host" in run("verify", ending["record"]).stdout
    assert json.loads(run("verify", "--json", ending["record"]).stdout)["proved"] is False
    assert nodes.start("Ana", "resume").finish()["reason"] == "abandoned"


def test_joiners_are_told_when_the_creator_dies_before_the_match(nodes):
    host = nodes.start("Ana", "host", "--seats", 3)
    bo = nodes.start("Bo", "join", host.invite)
    bo.wait("lobby")
    host.kill()
    assert (bo.exit(), bo.errors()) == (1, "The host left before the match began.\n")


@pytest.mark.long
def test_a_match_goes_on_through_a_partition_and_its_healing(nodes):
    with Lan() as lan:
        machines = [lan.host() for _ in range(3)]

        def start(number, *words):
            command, flags = machines[number].command(BRISCOLA), ["--no-discovery"]
            return nodes.start(f"P{number}", *words, command=command, flags=flags, policy=until_played(6))

        host = start(0, "host", "--seats", 3)
        three = [host, start(1, "join", host.invite), start(2, "join", host.invite)]
        mover(three)
        lan.cut(machines[:1], machines[1:])
        for node in three:
            node.play_on()
        for node in three[1:]:
            assert node.wait("away")["seat"] == 0
            assert node.wait("host_changed")["host"] != "P0"
        host.wait("away", 2)
        lan.heal()
        assert_one_match(*three)
        assert all({"seat": 0} in node.seen("back") for node in three[1:])
