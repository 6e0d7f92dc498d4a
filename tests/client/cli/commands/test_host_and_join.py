import socket

import pytest

from briscola_node.net.invite import read_invite
from tests.client.cli.mistakes import refused
from tests.nodes import LOOPBACK, run


def test_json_and_plain_players_and_a_watcher_share_a_table(nodes):
    host = nodes.start("Ana", "host", "--no-seat")
    watcher = nodes.start("Cy", "watch", f' "{host.invite}" ')
    watcher.wait("lobby")
    nodes.start("Di", "join", host.wait("table")["address"], "--bot", "random", "--seat", 2).wait("lobby")
    plain = run("join", host.invite, "--bot", "greedy", "--name", "Bo", *LOOPBACK)
    assert (plain.returncode, plain.stderr) == (0, "")
    assert watcher.finish()["winners"] == host.finish()["winners"]
    assert watcher.seen("seated")[0]["names"] == ["Bo", "Di"]


def test_a_public_address_goes_into_the_invite(nodes):
    host = nodes.start("Ana", "host", "--public-address", "127.0.0.2:4000")
    assert "127.0.0.2:4000" in read_invite(host.invite).addresses


def test_an_address_where_nothing_listens_is_named():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{unused.getsockname()[1]}"
        assert address in refused("join", address, *LOOPBACK)


@pytest.mark.long
def test_a_port_in_use_and_a_held_home_are_named(nodes):
    host = nodes.start("Ana", "host")
    address = host.wait("table")["address"]
    assert "is in use" in refused("host", "--listen", address, "--no-discovery")
    assert f"Another Briscola is using the home {host.home}" in refused("play", "--home", host.home)
