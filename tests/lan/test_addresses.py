"""Which of a machine's addresses leads its invite, and what `briscola doctor` says of them."""

import json
import subprocess
import sys
from ipaddress import ip_interface

import pytest

from briscola_client.cli.commands.doctor import firewall_steps
from briscola_node.net.interfaces import Interface, ranked
from briscola_node.net.invite import read_invite
from tests.nodes import BRISCOLA

WIFI = "10.20.0.57"


def doctor(machine, *flags):
    done = machine.run([*BRISCOLA, "doctor", "--json", *flags])
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout)


def own_addresses(machine, prelude=""):
    script = f"{prelude}from briscola_node.net.addresses import own_addresses; print(*own_addresses(''))"
    return machine.run([sys.executable, "-c", script], check=True).stdout.split()


@pytest.fixture
def laptop(lan):
    """Names mislead here. The Wi-Fi comes after a VM's bridge, an unplugged port and a VPN."""
    machine = lan.host(ipv4=False, ipv6=False)
    machine.add_interface("wlan0", "192.168.122.1/24")
    machine.add_interface("eth1", "192.168.1.20/24")
    machine.configure("route add default via 192.168.1.1 metric 100", "link set eth1-end down")
    machine.add_tunnel("wg0", "10.2.0.2/24")
    machine.add_interface("docker0", f"{WIFI}/16")
    machine.configure("route add default via 10.20.0.1 metric 600")
    return machine


@pytest.mark.parametrize(
    "routes",
    [
        [],
        ["route add default dev wg0 metric 1"],
        ["route add default via 10.2.0.1 metric 1"],
        ["route add 0.0.0.0/1 via 10.2.0.1", "route add 128.0.0.0/1 via 10.2.0.1"],
        ["route add default dev wg0 table 51820", "rule add not fwmark 51820 table 51820"],
    ],
    ids=["split", "default", "default with a gateway", "as OpenVPN", "as wg-quick"],
)
def test_the_lan_leads_and_the_vpn_follows_whichever_has_the_default_route(laptop, routes):
    laptop.configure(*routes)
    assert own_addresses(laptop) == [WIFI, "10.2.0.2", "192.168.122.1"]


def test_the_lan_still_leads_on_a_python_that_has_no_library_for_gateways(laptop):
    assert own_addresses(laptop, "import sys; sys.modules['netifaces'] = None; ")[:2] == [WIFI, "10.2.0.2"]


def test_among_many_adapters_the_invite_holds_the_lan_and_the_vpn_and_any_other_can_be_chosen(laptop, start):
    for number in range(12):
        laptop.add_interface(f"net{number}", f"10.0.{number}.5/24")
    table = start(laptop, "Ana", "host").wait("table")
    assert read_invite(table["invite"]).addresses[:2] == (f"{WIFI}:47440", "10.2.0.2:47440")
    assert len(table["invitations"]) == 8
    assert all(read_invite(one["invite"]).addresses[0] == one["address"] for one in table["invitations"])


def test_adapters_with_guids_for_names_are_ranked_all_the_same():
    def adapter(number, address, **facts):
        return Interface(f"{{4D36E972-E325-11CE-BFC1-08002BE1031{number}}}", ip_interface(address), **facts)

    adapters = [
        adapter(0, "169.254.7.9/16"),
        adapter(1, "172.21.48.1/20"),
        adapter(2, "100.101.102.103/32"),
        adapter(3, "192.168.0.9/24", has_gateway=True),
        adapter(4, f"{WIFI}/16", has_gateway=True, default_route=True),
    ]
    assert ranked(adapters) == [adapters[number] for number in (4, 2, 3, 1, 0)]


def test_doctor_gives_each_address_its_reason(laptop):
    report = doctor(laptop, "--no-discovery")
    assert [(one["address"], one["kind"]) for one in report["addresses"]] == [
        (WIFI, "router"),
        ("10.2.0.2", "tunnel"),
        ("192.168.122.1", "own"),
        ("192.168.1.20", "down"),
    ]
    assert (report["chosen"], report["port"]) == (WIFI, {"number": 47440, "state": "free"})
    text = laptop.run([*BRISCOLA, "doctor", "--listen", "10.2.0.2:5000"]).stdout
    assert "lead to 10.2.0.2." in text
    assert "ufw allow 5000/tcp" in text


@pytest.mark.long
def test_doctor_tells_a_network_that_drops_multicast_from_a_firewall_that_does(lan, start):
    here, there = lan.host(), lan.host()
    start(there, "Ana", "host").wait("table")
    assert doctor(here)["multicast"] == {"state": "works", "other_tables": 1}
    assert doctor(there, "--no-discovery")["port"]["state"] == "node"
    lan.block_multicast()
    assert doctor(here)["multicast"] == {"state": "works", "other_tables": 0}
    here.refuse_inbound(mdns=False)
    assert doctor(here)["multicast"]["state"] == "blocked"


def test_doctor_names_a_port_that_another_program_has(lan):
    here = lan.host()
    script = "import socket, sys; held = socket.create_server(('', 47440)); print(flush=True); held.accept(); input()"
    here.popen([sys.executable, "-c", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE).stdout.readline()
    assert doctor(here, "--no-discovery")["port"]["state"] == "taken"


@pytest.mark.parametrize(
    ("flags", "destinations"),
    [([], {"224.0.0.251"}), (["--no-discovery"], set()), (["--listen", "127.0.0.1:0"], set())],
)
def test_doctor_sends_only_multicast_on_the_lan_and_nothing_if_told_so(laptop, flags, destinations):
    laptop.configure("route add default dev wg0 metric 1")
    laptop.nft(
        "add table ip seen",
        "add set ip seen sent { type ipv4_addr; flags dynamic; }",
        "add chain ip seen out { type filter hook output priority 0; }",
        'add rule ip seen out oif "wg0" add @sent { ip saddr }',
        'add rule ip seen out oif != "lo" meta l4proto != igmp add @sent { ip daddr }',
    )
    doctor(laptop, *flags)
    listing = json.loads(laptop.run(["nft", "-j", "list", "set", "ip", "seen", "sent"]).stdout)
    assert set(listing["nftables"][1]["set"].get("elem", [])) == destinations


@pytest.mark.parametrize(("platform", "cause"), [("win32", "Public"), ("darwin", "Local Network")])
def test_the_firewall_step_names_what_that_system_does_by_default(platform, cause):
    assert cause in " ".join(firewall_steps(platform, 47440))
