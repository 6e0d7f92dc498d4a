"""One end of a toy VPN, which carries a tun device's packets over UDP: tunnel.py DEVICE [PEER]."""

import contextlib
import fcntl
import os
import select
import socket
import struct
import sys

TUNSETIFF, TUN_WITHOUT_HEADER, PORT = 0x400454CA, 0x1001, 51820


def main(device, peer=None):
    tun = os.open("/dev/net/tun", os.O_RDWR)
    fcntl.ioctl(tun, TUNSETIFF, struct.pack("16sH", device.encode(), TUN_WITHOUT_HEADER))
    outside = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
    outside.bind(("", PORT if peer else 0))
    print("ready", flush=True)
    while True:
        for ready in select.select([tun, outside], [], [])[0]:
            with contextlib.suppress(OSError):  # A packet is lost, as on any network.
                if ready is outside:
                    os.write(tun, outside.recv(2048))
                elif (packet := os.read(tun, 2048)) and peer:
                    outside.sendto(packet, (peer, PORT))


if __name__ == "__main__":
    main(*sys.argv[1:])
