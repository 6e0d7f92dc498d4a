"""A LAN made of Linux network namespaces. It has no way out, so multicast is safe in it.

    with Lan() as lan:
        ana, bo = lan.host(), lan.host()
        process = ana.popen(["briscola", "host"], stdout=subprocess.PIPE)
        lan.cut([ana], [bo])
        lan.heal()

Making a Lan skips the test, with the reason, where namespaces cannot be made.
"""

import os
import secrets
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

# Every home has the same private network, as most real ones do.
HOME_IP = "192.168.1.20"


def _run(*command, script=None):
    done = subprocess.run(command, input=script, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"{' '.join(command)}: {done.stderr.strip()}")


class Host:
    """One machine. It has `ip` and `ip6` on eth0, answers to `name` on every host, and has no default route."""

    def __init__(self, lan, number):
        self.lan = lan
        self.namespace = f"{lan.switch}-{number}"
        self.port = f"port{number}"
        self.name = f"host{number}.test"
        self.ip = f"10.77.0.{number}"
        self.ip6 = f"fd77::{number}"
        self.router = None

    def command(self, command):
        """The command line that runs `command` here. It ends in an exec, so signals reach the command itself."""
        # `ip netns exec` gives the command a mount namespace of its own.
        own_hosts_file = ["sh", "-c", 'mount --bind "$0" /etc/hosts && exec "$@"', str(self.lan.hosts_file)]
        return ["ip", "netns", "exec", self.namespace, *own_hosts_file, *map(str, command)]

    def popen(self, command, **options):
        """Start a process here. It is killed with the Lan."""
        process = subprocess.Popen(self.command(command), **options)
        self.lan.processes.append(process)
        return process

    def run(self, command, timeout=60, **options):
        if "input" not in options:
            options.setdefault("stdin", subprocess.DEVNULL)
        return subprocess.run(self.command(command), capture_output=True, encoding="utf-8", timeout=timeout, **options)

    def configure(self, *lines):
        """Run lines of `ip -batch` here."""
        _run("ip", "-n", self.namespace, "-batch", "-", script="\n".join(lines) + "\n")

    def add_interface(self, name, address, *, up=True):
        """Another interface, which leads nowhere: a container bridge, a VPN or an unplugged cable."""
        ups = [f"link set {name} up", f"link set {name}-end up"] if up else []
        self.configure(f"link add name {name} type veth peer name {name}-end", f"addr add {address} dev {name}", *ups)

    def move(self, ip):
        """Take another IPv4 address in 10.77.0.0/24 and lose the old ones, as a laptop that rejoins the Wi-Fi."""
        self.configure("addr flush dev eth0 scope global", f"addr add {ip}/24 dev eth0")
        hosts = self.lan.hosts_file.read_text()
        self.lan.hosts_file.write_text(hosts.replace(f"{self.ip} {self.name}", f"{ip} {self.name}"))
        self.ip = ip

    def add_tunnel(self, name, address, peer=None):
        """A VPN's point-to-point device. What goes into it comes out of the peer's, if there is a peer."""
        script = Path(__file__).parent / "lan" / "tunnel.py"
        carrier = self.popen([sys.executable, script, name, *([peer.ip] if peer else [])], stdout=subprocess.PIPE)
        with carrier.stdout:
            assert carrier.stdout.readline(), "no tun device can be made"
        self.configure(f"addr add {address} dev {name}", f"link set {name} up mtu 1400")

    def forward(self, public_port, port):
        """On a home's router: pass a TCP port on to the computer behind it."""
        self.nft(f'add rule ip router arriving iif "eth0" tcp dport {public_port} dnat to {HOME_IP}:{port}')

    def nft(self, *lines):
        _run("ip", "netns", "exec", self.namespace, "nft", "-f", "-", script="\n".join(lines) + "\n")

    def refuse_inbound(self, *, mdns=True):
        """A laptop's firewall: only answers to its own calls come in and, if `mdns`, whatever is for port 5353."""
        rules = ['iif "lo" accept', "ct state established,related accept", "meta l4proto { igmp, ipv6-icmp } accept"]
        rules += ["udp dport 5353 accept"] if mdns else []
        chain = "chain inbound { type filter hook input priority 0; policy drop; " + "; ".join(rules) + "; }"
        self.nft("table inet wall {", chain, "}")


class Lan:
    """Hosts on one bridge. Faults drop packets silently in the bridge, as a network does."""

    def __init__(self):
        if sys.platform != "linux" or os.geteuid() != 0:
            pytest.skip("network namespaces need root on Linux")
        if missing := [tool for tool in ("ip", "nft", "mount") if not shutil.which(tool)]:
            pytest.skip(f"network namespaces need {' and '.join(missing)}")
        self.switch = f"briscola-{secrets.token_hex(4)}"
        self.hosts = []
        self.processes = []
        self._namespaces = []
        self._folder = tempfile.TemporaryDirectory(prefix="briscola-lan-")
        self.hosts_file = Path(self._folder.name, "hosts")
        self.hosts_file.write_text("127.0.0.1 localhost\n::1 localhost\n")
        try:
            self._add_namespace(self.switch)
            _run("ip", "-n", self.switch, "link", "add", "name", "lan", "up", "type", "bridge", "mcast_snooping", "0")
            self._nft(
                "add table bridge faults", "add chain bridge faults drops { type filter hook forward priority 0; }"
            )
        except RuntimeError as error:
            self.close()
            pytest.skip(f"network namespaces do not work here: {error}")

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.close()

    def host(self, *, ipv4=True, ipv6=True):
        host = Host(self, len(self.hosts) + 1)
        self.hosts.append(host)
        self._add_namespace(host.namespace)
        # Without duplicate detection, IPv6 addresses work at once.
        settings = f"cd /proc/sys/net/ipv6/conf/default; echo 0 > accept_dad; echo {int(not ipv6)} > disable_ipv6"
        _run("ip", "netns", "exec", host.namespace, "sh", "-ec", settings)
        cable = f"link add name {host.port} up master lan type veth peer name eth0 netns {host.namespace}"
        _run("ip", "-n", self.switch, *cable.split())
        addresses = [f"{host.ip}/24"] * ipv4 + [f"{host.ip6}/64"] * ipv6
        host.configure("link set lo up", "link set eth0 up", *(f"addr add {address} dev eth0" for address in addresses))
        with self.hosts_file.open("a") as file:
            file.writelines(f"{address.partition('/')[0]} {host.name}\n" for address in addresses)
        return host

    def home(self):
        """A computer behind a NAT router of its own, which is its `router`. The bridge then stands for the internet."""
        router = self.host(ipv6=False)
        computer = Host(self, f"{len(self.hosts)}-home")
        computer.router, computer.ip = router, HOME_IP
        self._add_namespace(computer.namespace)
        cable = f"link add name inside up type veth peer name eth0 netns {computer.namespace}"
        router.configure(cable, "addr add 192.168.1.1/24 dev inside")
        computer.configure(
            "link set lo up", "link set eth0 up", f"addr add {HOME_IP}/24 dev eth0", "route add default via 192.168.1.1"
        )
        router.run(["sh", "-c", "echo 1 > /proc/sys/net/ipv4/ip_forward"], check=True)
        router.nft(
            "add table ip router",
            "add chain ip router arriving { type nat hook prerouting priority -100; }",
            "add chain ip router leaving { type nat hook postrouting priority 100; }",
            'add rule ip router leaving oif "eth0" masquerade',
        )
        return computer

    def pass_only_tunnels(self, host):
        """Put a host far away: of IP, only the packets of `add_tunnel` get to it or from it."""
        for end in ("iifname", "oifname"):
            self._nft(f'add rule bridge faults drops {end} "{host.port}" udp dport 51820 accept')
            self._drop(f'{end} "{host.port}" ether type {{ ip, ip6 }}')

    def cut(self, these, those=None):
        """Drop everything between these hosts and those (by default, all the others), both ways."""
        those = those or [host for host in self.hosts if host not in these]
        pairs = [pair for this in these for that in those for pair in ((this, that), (that, this))]
        self._drop(*(f'iifname "{sender.port}" oifname "{receiver.port}"' for sender, receiver in pairs))

    def block_multicast(self):
        """Drop multicast DNS, but not what it takes to find a neighbour by its address."""
        self._drop("ip daddr 224.0.0.0/4", "ip6 daddr ff02::fb")

    def heal(self):
        """Undo `cut` and `block_multicast`."""
        self._nft("flush chain bridge faults drops")

    def close(self):
        for process in self.processes:
            process.kill()
            process.wait()
        while self._namespaces:
            _run("ip", "netns", "delete", self._namespaces.pop())
        self._folder.cleanup()

    def _add_namespace(self, name):
        _run("ip", "netns", "add", name)
        self._namespaces.append(name)

    def _drop(self, *matches):
        self._nft(*(f"add rule bridge faults drops {match} drop" for match in matches))

    def _nft(self, *lines):
        _run("ip", "netns", "exec", self.switch, "nft", "-f", "-", script="\n".join(lines) + "\n")
