"""A laptop that joins a network, or changes it, with a table open."""

import asyncio
import re
import sys
from contextlib import closing
from urllib.parse import urlsplit

import pytest

from briscola_node.net.invite import read_invite
from tests.client.plain.pseudo_terminal import Terminal
from tests.nodes import BRISCOLA
from tests.seats import until

pytestmark = pytest.mark.long

# As a phone does: ask the network for the name, then fetch the page there. It prints the address, or nothing.
OPEN_BY_NAME = """
import http.client, sys, zeroconf
name, port = sys.argv[1:]
with zeroconf.Zeroconf() as asking:
    resolver = zeroconf.AddressResolver(name + ".")
    if resolver.request(asking, 3000):
        (address,) = resolver.parsed_addresses()
        page = http.client.HTTPConnection(address, int(port), timeout=10)
        page.request("GET", "/", headers={"Host": f"{name}:{port}"})
        print(address, page.getresponse().status)
"""


def hosting(laptop, home, *flags):
    words = [*BRISCOLA, "host", "--name", "Ana", "--home", home, *flags]
    return closing(Terminal(laptop.command(words), TERM="dumb", LC_ALL="C.UTF-8"))


def printed(terminal, pattern):
    return re.findall(pattern, terminal.screen.decode(errors="replace"))


async def invite_leads_to(terminal, ip):
    def latest():
        return [read_invite(word).addresses[0] for word in printed(terminal, r"briscola join (\w+)\n")[-1:]]

    await until(lambda: latest() == [f"{ip}:47440"])


async def code_leads_to(terminal, host):
    pattern = rf"or open (http://{re.escape(host)}:\S+)\n"
    await until(lambda: printed(terminal, pattern))
    return urlsplit(printed(terminal, pattern)[-1])


async def open_by_name(phone, port):
    command = [sys.executable, "-c", OPEN_BY_NAME, f"briscola-{port}.local", port]
    return (await asyncio.to_thread(phone.run, command, check=True)).stdout.split()


async def test_the_code_the_invite_and_the_name_follow_a_laptop_that_began_on_no_network(lan, tmp_path):
    laptop, phone = lan.host(ipv4=False, ipv6=False), lan.host(ipv6=False)
    with hosting(laptop, tmp_path, "--web", "--guests") as ana:
        await ana.shows("This computer is on no network.")
        links = []
        for ip in ("10.77.0.50", "10.77.0.60"):
            laptop.move(ip)
            links.append(await code_leads_to(ana, ip))
            await invite_leads_to(ana, ip)
            assert await open_by_name(phone, links[-1].port) == [ip, "200"]
        assert len({(link.port, link.fragment) for link in links}) == 1
        assert b"Traceback" not in ana.screen


async def test_with_discovery_off_no_name_is_announced_and_a_network_with_only_ipv6_is_served(lan, tmp_path):
    laptop, phone = lan.host(ipv6=True), lan.host()
    laptop.move("10.77.0.50")
    with hosting(laptop, tmp_path, "--web", "--guests", "--no-discovery") as ana:
        assert await open_by_name(phone, (await code_leads_to(ana, laptop.ip)).port) == []
        laptop.configure("addr flush dev eth0 scope global", "addr add fd77::50/64 dev eth0")
        link = await code_leads_to(ana, "[fd77::50]")
        fetch = "import http.client as h, sys; c = h.HTTPConnection(sys.argv[1]); c.request('GET', '/'); "
        fetch += "print(c.getresponse().status)"
        assert (await asyncio.to_thread(phone.run, [sys.executable, "-c", fetch, link.netloc])).stdout == "200\n"


async def test_plain_mode_gives_the_new_invite_though_the_address_that_was_chosen_has_gone(lan, tmp_path):
    laptop = lan.host()
    with hosting(laptop, tmp_path, "--plain") as ana:
        await invite_leads_to(ana, laptop.ip)
        ana.type("address\n")
        await ana.shows(f"At [{laptop.ip6}]:47440:")
        laptop.move("10.77.0.50")
        await ana.shows("This computer's address has changed.")
        await invite_leads_to(ana, "10.77.0.50")
