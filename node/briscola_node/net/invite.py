"""An invite: one word that says where a table is, and pins its host's certificate.

In base 32: a header byte, the port, the addresses, the start of the certificate's hash, the start of the table's id,
a private table's secret, and a checksum. The header is the format (2 bits), whether the table is private (1),
whether it has a relay (1), and the numbers of IPv4 and IPv6 addresses (2 each).

That part holds only numbers, and one port. Names, and addresses with another port, follow a "9", which base 32 does
not use: their text and its checksum, in base 32 again. A relay's address comes first there, with "*" for the public
relay.
"""

from __future__ import annotations

import base64
import binascii
import re
from dataclasses import dataclass, replace
from hashlib import sha256
from ipaddress import ip_address

from briscola_node.net.addresses import (
    PUBLIC_RELAY,
    join_address,
    not_an_address,
    numeric,
    remote_address,
    split_address,
)
from briscola_node.refusal import Code, Refusal

FORMAT = 1
PIN_SIZE, TAG_SIZE, SECRET_SIZE = 12, 2, 8
_MORE, _MOST_OTHERS, _PUBLIC = "9", 3, "*"
_PRIVATE, _RELAYED = 32, 16
_COMMAND = r"(?i)briscola\S*\s+(?:join|watch)\s"
_WRAPPING = " \t\r\n\ufeff\u200b\"'`<>()«»“”‘’„"


@dataclass(frozen=True, slots=True)
class Invite:
    """The way to a table: its node's addresses, the start of its certificate's hash, and the start of the table's id.

    With no pin it stands for a bare address, and the first certificate seen is trusted.
    """

    addresses: tuple[str, ...]
    pin: bytes = b""
    tag: bytes = b""
    secret: bytes = b""
    match_id: bytes = b""  # Which of the table's matches is meant. It is no part of the word.
    relay: str = ""  # HOST:PORT of the relay through which the node can be reached too.

    def __str__(self) -> str:
        places = [(numeric(host.partition("%")[0]), port) for host, port in map(split_address, self.addresses)]
        port = next(port for ip, port in places if ip)
        hosts = [ip for ip, its_port in places if ip and its_port == port]
        four = [host.packed for host in hosts if host.version == 4][:3]
        # An IPv6 address doubles the word's length, so beside IPv4 there is one only if it leads.
        six = [host.packed for host in hosts[: 1 if four else 2] if host.version == 6]
        header = FORMAT << 6 | bool(self.secret) * _PRIVATE | bool(self.relay) * _RELAYED | len(four) << 2 | len(six)
        ids = self.pin[:PIN_SIZE] + self.tag[:TAG_SIZE] + self.secret
        word = _spell(b"".join([bytes([header]), port.to_bytes(2, "big"), *four, *six, ids]))
        others = [
            text for text, (ip, its_port) in zip(self.addresses, places, strict=True) if not ip or its_port != port
        ]
        more = " ".join([_PUBLIC if self.relay == PUBLIC_RELAY else self.relay, *others[:_MOST_OTHERS]]).strip()
        return word + _MORE + _spell(more.encode()) if more else word

    def with_each_address_first(self) -> list[Invite]:
        """The same invite, once for each of its addresses. Putting one first ensures that the word has room for it."""
        return [replace(self, addresses=tuple(dict.fromkeys((first, *self.addresses)))) for first in self.addresses]


def read_invite(typed: str) -> Invite:
    """An invite or an address, as pasted: with spaces, quotes, punctuation, or the command in front of it."""
    text = re.split(_COMMAND, typed[:1000])[-1].strip(_WRAPPING).rstrip(_WRAPPING + ".,;")
    # A chat program or a narrow window may have broken the word in pieces, or put other words around it.
    for candidate in (re.sub("[^a-z0-9]", "", text.lower()), *re.findall(f"[a-z2-7{_MORE}]+", text.lower())):
        word, _, more = candidate.partition(_MORE)
        if len(body := _unspell(word)) > PIN_SIZE:
            if body[0] >> 6 != FORMAT:
                raise Refusal("That invite comes from a newer Briscola. Update this one.", Code.NEEDS_UPDATE)
            if (others := _unspell(more).decode(errors="replace").split()) or not more:
                return _unpack(body, others)
    if ":" not in text and "." not in text and text != "localhost":
        raise _mistyped()
    host, port = split_address(text)
    if not host or not port:
        raise not_an_address(text)
    return Invite((join_address(host, port),))


def _unspell(word: str) -> bytes:
    """What the word spells, if its checksum holds."""
    try:
        body = base64.b32decode(word + "=" * (-len(word) % 8), casefold=True)[:-2]
    except binascii.Error:
        return b""
    return body if _spell(body) == word else b""


def _unpack(body: bytes, others: list[str]) -> Invite:
    sizes = [4] * (body[0] >> 2 & 3) + [16] * (body[0] & 3)
    if not sizes or len(body) != 3 + sum(sizes) + PIN_SIZE + TAG_SIZE + (SECRET_SIZE if body[0] & _PRIVATE else 0):
        raise _mistyped()
    relay = ""
    if body[0] & _RELAYED:
        if not (others and body[0] & _PRIVATE):  # Nodes find each other at a relay by the table's secret.
            raise _mistyped()
        relay, *others = others
        relay = PUBLIC_RELAY if relay == _PUBLIC else remote_address(relay, 0)
    port, rest, addresses = int.from_bytes(body[1:3], "big"), body[3:], []
    for size in sizes:
        addresses.append(join_address(str(ip_address(rest[:size])), port))
        rest = rest[size:]
    addresses += (join_address(*split_address(address)) for address in others[:_MOST_OTHERS])
    pin, tag, secret = rest[:PIN_SIZE], rest[PIN_SIZE:][:TAG_SIZE], rest[PIN_SIZE + TAG_SIZE :]
    return Invite(tuple(addresses), pin, tag, secret, relay=relay)


def _mistyped() -> Refusal:
    return Refusal(
        "That invite is mistyped or cut short. Copy it again, or give the host's address as HOST:PORT.",
        Code.BAD_ADDRESS,
    )


def _spell(body: bytes) -> str:
    return base64.b32encode(body + sha256(body).digest()[:2]).decode().rstrip("=").lower()
