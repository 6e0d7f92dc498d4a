"""An invite: one word that says where a table is, and pins its host's certificate.

In base 32: a header byte, the port, the addresses, the start of the certificate's hash, the start of the table's id,
a private table's secret, and a checksum. The header is the format (2 bits), whether the table is private (1), a spare
bit, and the numbers of IPv4 and IPv6 addresses (2 each).
"""

from __future__ import annotations

import base64
import binascii
import re
from dataclasses import dataclass
from hashlib import sha256
from ipaddress import ip_address

from briscola_node.net.addresses import join_address, split_address
from briscola_node.refusal import Refusal

FORMAT = 1
PIN_SIZE, TAG_SIZE, SECRET_SIZE = 12, 2, 8
_COMMAND = r"(?i)briscola\S*\s+(?:join|watch)\s"
_WRAPPING = " \t\r\n\ufeff\u200b\"'`<>()«»“”‘’„"


@dataclass(frozen=True, slots=True)
class Invite:
    """With no pin it stands for a bare address, and the first certificate seen is trusted."""

    addresses: tuple[str, ...]
    pin: bytes = b""
    tag: bytes = b""
    secret: bytes = b""

    def __str__(self) -> str:
        hosts = [ip_address(split_address(address)[0].partition("%")[0]) for address in self.addresses]
        four = [host.packed for host in hosts if host.version == 4][:3]
        six = [] if four else [host.packed for host in hosts][:2]  # They would double the word's length.
        header = FORMAT << 6 | bool(self.secret) << 5 | len(four) << 2 | len(six)
        port = split_address(self.addresses[0])[1].to_bytes(2, "big")
        body = b"".join([bytes([header]), port, *four, *six, self.pin[:PIN_SIZE], self.tag[:TAG_SIZE], self.secret])
        return _spell(body + _checksum(body))


def read_invite(typed: str) -> Invite:
    """An invite or an address, as pasted: with spaces, quotes, punctuation, or the command in front of it."""
    text = re.split(_COMMAND, typed[:1000])[-1].strip(_WRAPPING).rstrip(_WRAPPING + ".,;")
    # The word whole; else in pieces, as a chat program or a narrow window may break it.
    for word in (*re.findall("[a-z2-7]+", text.lower()), re.sub("[^a-z0-9]", "", text.lower())):
        if body := _unspell(word):
            if body[0] >> 6 != FORMAT:
                raise Refusal("That invite comes from a newer Briscola. Update this one.")
            return _unpack(body)
    if ":" not in text and "." not in text and text != "localhost":
        raise _mistyped()
    host, port = split_address(text)
    if not host or not port:
        raise Refusal('"{address}" is not an address. Write HOST:PORT.', address=text)
    return Invite((join_address(host, port),))


def _unspell(word: str) -> bytes:
    """The invite's body, if the word is long enough to be one and its checksum holds."""
    try:
        body = base64.b32decode(word + "=" * (-len(word) % 8), casefold=True)[:-2]
    except binascii.Error:
        return b""
    return body if len(body) > PIN_SIZE and _spell(body + _checksum(body)) == word else b""


def _unpack(body: bytes) -> Invite:
    sizes = [4] * (body[0] >> 2 & 3) + [16] * (body[0] & 3)
    if not sizes or len(body) != 3 + sum(sizes) + PIN_SIZE + TAG_SIZE + (SECRET_SIZE if body[0] & 32 else 0):
        raise _mistyped()
    port, rest, addresses = int.from_bytes(body[1:3], "big"), body[3:], []
    for size in sizes:
        addresses.append(join_address(str(ip_address(rest[:size])), port))
        rest = rest[size:]
    return Invite(tuple(addresses), rest[:PIN_SIZE], rest[PIN_SIZE:][:TAG_SIZE], rest[PIN_SIZE + TAG_SIZE :])


def _mistyped() -> Refusal:
    return Refusal("That invite is mistyped or cut short. Copy it again, or give the host's address as HOST:PORT.")


def _checksum(body: bytes) -> bytes:
    return sha256(body).digest()[:2]


def _spell(data: bytes) -> str:
    return base64.b32encode(data).decode().rstrip("=").lower()
