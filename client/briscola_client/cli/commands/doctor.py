"""`briscola doctor`: why others cannot join this computer's tables."""

from __future__ import annotations

import json
import sys
from dataclasses import dataclass
from typing import TYPE_CHECKING

from briscola_client.cli.flags import groups
from briscola_client.cli.flags.parser import Commands, Options, command, runs
from briscola_client.cli.flags.values import text
from briscola_client.text.language import _, ngettext, printable, render
from briscola_node.refusal import Code, Refusal

if TYPE_CHECKING:
    from briscola_node.net.checkup import Checkup, RelayCheckup
    from briscola_node.net.interfaces import Interface


@dataclass(frozen=True, kw_only=True)
class DoctorOptions(Options):
    listen: str | None
    no_discovery: bool
    internet: bool
    relay: str


def add_parser(commands: Commands) -> None:
    parser = command(commands, "doctor", _("Find out why others cannot join."), "briscola doctor")
    groups.add_network(parser)
    add = parser.add_argument
    add("--internet", action="store_true", help=_("also try the relay through which friends anywhere join"))
    add("--relay", type=text, default="", metavar="HOST:PORT", help=_("with --internet, your own relay"))
    runs(parser, DoctorOptions, run)


def run(options: DoctorOptions) -> int:
    import asyncio

    from briscola_node.net.checkup import check_relay, check_up
    from briscola_node.net.relay import checked_relay

    if options.relay and not options.internet:
        raise Refusal("A relay is for a table on the internet. Give --internet too.", Code.BAD_REQUEST)
    address = checked_relay(options.relay) if options.internet else ""
    found = asyncio.run(check_up(options.listen, not options.no_discovery))
    relay = asyncio.run(check_relay(address)) if address else None
    if options.json:
        print(json.dumps(_as_json(found) | ({"relay": _relay_as_json(relay)} if relay else {})))
        return 0
    sections = {
        _("Versions"): [", ".join(f"{name} {version}" for name, version in _versions().items())],
        _("Addresses"): _address_lines(found),
        _("Ports"): [_port_line(found), *_multicast_lines(found)],
        _("Firewall"): [
            _("A firewall cannot be tested from behind it. If others cannot connect:"),
            *firewall_steps(sys.platform, found.port),
        ],
        _("Sandbox"): [_sandbox_line()],
    }
    if relay:
        sections[_("Internet")] = _relay_lines(relay)
    print("\n\n".join("\n  ".join([title, *lines]) for title, lines in sections.items()))
    return 0


def firewall_steps(platform: str, port: int) -> list[str]:
    if platform == "win32":
        return [
            _(
                "Windows 11 marks a new network Public, and then lets nobody in. Make it Private under Settings, "
                "Network & internet, your network's properties."
            ),
            _("In Windows Security, under Allow an app through firewall, tick Python for private networks."),
        ]
    if platform == "darwin":
        return [
            _(
                "Since macOS 15, your terminal and your browser need permission. Switch them on under System Settings, "
                "Privacy & Security, Local Network."
            ),
            _("Under System Settings, Network, Firewall, Options, allow incoming connections for Python."),
        ]
    tcp = port or "PORT"
    return [
        f"ufw:        sudo ufw allow {tcp}/tcp && sudo ufw allow 5353/udp",
        f"firewalld:  sudo firewall-cmd --add-port={tcp}/tcp --add-service=mdns",
        _("For guests, also open the TCP port that their address shows."),
    ]


def _sandbox_line() -> str:
    from briscola_client.arena.sandbox import tools

    try:
        tools.tool()
    except Refusal as refusal:
        return printable(render(refusal))
    return _("The sandbox for a folder's entries works.")


def _relay_lines(relay: RelayCheckup) -> list[str]:
    if relay.trouble:
        return [
            printable(render(relay.trouble)),
            _("Some networks block the relay's port. Try another network, or name another relay with --relay."),
        ]
    return [
        _(
            "The relay at {address} works. A message went there and back in {ms} ms.",
            address=relay.address,
            ms=relay.delay_ms,
        )
    ]


def _relay_as_json(relay: RelayCheckup) -> dict[str, object]:
    why = str(relay.trouble or "")
    return {"address": relay.address, "reachable": not why, "delay_ms": relay.delay_ms, "why": why}


def _as_json(found: Checkup) -> dict[str, object]:
    return {
        "versions": _versions(),
        "addresses": [{"address": one.host, "adapter": one.name, "kind": one.kind} for one in found.interfaces],
        "chosen": found.chosen,
        "port": {"number": found.port, "state": found.port_state},
        "multicast": {"state": found.multicast, "other_tables": found.other_tables},
        "firewall": firewall_steps(sys.platform, found.port),
    }


def _versions() -> dict[str, str]:
    import platform
    from importlib.metadata import version

    from briscola_node.versions import LINK_VERSION

    return {
        "briscola": version("briscola"),
        "protocol": str(LINK_VERSION),
        "python": platform.python_version(),
        "grpcio": version("grpcio"),
        "zeroconf": version("zeroconf"),
        "system": platform.platform(terse=True),
    }


def _address_lines(found: Checkup) -> list[str]:
    width = max((len(one.host) for one in found.interfaces), default=0)
    lines = [
        f"{'*' if one.host == found.chosen else ' '} {one.host:{width}}  {_kind(one)} ({printable(one.name)})"
        for one in found.interfaces
    ]
    if not any(one.host == found.chosen for one in found.interfaces):
        return [
            *lines,
            _("Only this computer can reach {address}. Check the Wi-Fi, the cable and --listen.", address=found.chosen),
        ]
    lines.append(_("Invites and QR codes lead to {address}.", address=found.chosen))
    if sum(one.up for one in found.interfaces) > 1:
        lines.append(_("If the others are on another of these networks, choose its address in the lobby."))
    return lines


def _kind(interface: Interface) -> str:
    return {
        "router": _("a network with a router"),
        "no_router": _("a network with no router"),
        "own": _("this computer's own network, as for virtual machines or a hotspot"),
        "self_assigned": _("a network that gave this computer no address"),
        "tunnel": _("a VPN"),
        "down": _("unplugged or switched off"),
    }[interface.kind]


def _port_line(found: Checkup) -> str:
    if not found.port:
        return _("Any free TCP port will be taken.")
    return {
        "free": _("TCP {port} is free for a table.", port=found.port),
        "node": _("A Briscola node answers on TCP {port}.", port=found.port),
        "taken": _("Another program has TCP {port}. Choose a port with --listen, and open that one.", port=found.port),
    }[found.port_state]


def _multicast_lines(found: Checkup) -> list[str]:
    if found.multicast == "skipped":
        return [_("Multicast was not tried: discovery is off, or there is no local network.")]
    if found.multicast == "blocked":
        return [_("Multicast (UDP 5353) is blocked on this computer, so tables are not found. Invites do not need it.")]
    if found.other_tables:
        heard = ngettext(
            "{n} table was heard from another computer.",
            "{n} tables were heard from other computers.",
            found.other_tables,
        )
    else:
        heard = _("No other computer's table was heard. If one is open, the network drops multicast: use its invite.")
    return [_("Multicast (UDP 5353) works on this computer."), heard]
