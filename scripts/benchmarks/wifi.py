"""A match over bad Wi-Fi: network namespaces joined by a relay that delays and drops packets. Linux, as root.

Run as a script, it is that relay. It needs no netem, which some kernels lack.
"""

import contextlib
import fcntl
import os
import random
import select
import struct
import subprocess
import sys
import time
from collections import deque
from collections.abc import Iterator

from briscola_node.rules import Rules
from scripts.benchmarks.figures import Figure
from scripts.benchmarks.latency import moves_ms
from scripts.benchmarks.rig import BRISCOLA, Rig, deal_times

DELAY_S, LOSS = 0.05, 0.02  # Each way.
ROUNDS = 7
_TUNSETIFF, _IFF_TUN_NO_PI = 0x400454CA, 0x1001


def wifi() -> Iterator[Figure]:
    if sys.platform != "linux" or os.geteuid():
        print("Bad Wi-Fi is skipped: it needs Linux and root.")
        return
    for seats, reach in ((2, "1500 ms"), (4, "700 ms"), (6, "2000 ms")):
        with network(seats, LOSS) as names, Rig() as rig:
            commands = [("ip", "netns", "exec", name, *BRISCOLA) for name in names]
            words = ("host", "--seats", seats, "--rounds", 50)
            clients = [rig.start("Host", *words, command=commands[0], flags=["--no-discovery"])]
            invite = rig.wait(clients[0], "table")["invite"]
            for number, command in enumerate(commands[1:]):
                clients.append(rig.start(f"P{number}", "join", invite, command=command, flags=["--no-discovery"]))
            moves = moves_ms(rig, clients, len(Rules(seats).deck) * ROUNDS)
            false = sum(client.count(kind) for client in clients for kind in ("host_changed", "away", "match_ended"))
            yield Figure(f"bad Wi-Fi, {seats} seats: a move", moves, "ms")
            yield Figure("  a deal", deal_times(clients), "ms", reach=reach)
            yield Figure("  false elections, absences and forfeits", [false], "", reach="0")


@contextlib.contextmanager
def network(hosts: int, loss: float) -> Iterator[list[str]]:
    """The names of namespaces, which have the addresses 10.78.0.1 and on."""
    names = [f"bw{os.getpid()}h{number}" for number in range(hosts)]
    with contextlib.ExitStack() as stack:
        command = [sys.executable, "-m", __name__, str(loss), *names]
        relay = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE))
        stack.callback(relay.kill)
        assert relay.stdout
        relay.stdout.readline()
        for number, name in enumerate(names, 1):
            _ip("netns", "add", name)
            stack.callback(_ip, "netns", "delete", name)
            _ip("link", "set", name, "netns", name)
            _ip("-n", name, "address", "add", f"10.78.0.{number}/24", "dev", name)
            _ip("-n", name, "link", "set", name, "up")
            _ip("-n", name, "link", "set", "lo", "up")
        stack.callback(relay.kill)  # Again, so that it ends before its devices are deleted.
        yield names


def _ip(*words: str) -> None:
    subprocess.run(["ip", *words], check=True)


def _relay(loss: float, names: list[str]) -> None:
    devices = [os.open("/dev/net/tun", os.O_RDWR) for _ in names]
    for device, name in zip(devices, names, strict=True):
        fcntl.ioctl(device, _TUNSETIFF, struct.pack("16sH22x", name.encode(), _IFF_TUN_NO_PI))
    print(flush=True)
    dice, flying = random.Random(1), deque[tuple[float, bytes]]()
    while True:
        for device in select.select(devices, [], [], max(0, flying[0][0] - time.monotonic()) if flying else None)[0]:
            packet = os.read(device, 65536)
            # In IPv4, byte 19 is the last of the destination's address.
            if packet[0] >> 4 == 4 and 0 < packet[19] <= len(devices) and dice.random() >= loss:
                flying.append((time.monotonic() + DELAY_S, packet))
        while flying and flying[0][0] <= time.monotonic():
            packet = flying.popleft()[1]
            os.write(devices[packet[19] - 1], packet)


if __name__ == "__main__":
    _relay(float(sys.argv[1]), sys.argv[2:])
