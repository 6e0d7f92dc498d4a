"""Ed25519 signatures over exact bytes, each kind of message under its own domain."""

from __future__ import annotations

import hmac
from typing import Literal, TypeVar

from google.protobuf.message import DecodeError, Message
from nacl import bindings
from nacl.exceptions import CryptoError

from briscola.v1.transcript_pb2 import Signed

Domain = Literal[
    "charter",
    "action",
    "stop",
    "missing",
    "pause",
    "handover",
    "signal",
    "record",
    "vote",
    "chat",
    "whereabouts",
    "server",
    "caller",
]
M = TypeVar("M", bound=Message)

KEY_SIZE = 32


def _tagged(domain: Domain, payload: bytes) -> bytes:
    return b"briscola/1/" + domain.encode() + b"\0" + payload


class Signer:
    def __init__(self, seed: bytes) -> None:
        self._seed = seed
        self.key, self._secret = bindings.crypto_sign_seed_keypair(seed)

    def signature(self, domain: Domain, payload: bytes) -> bytes:
        return bindings.crypto_sign(_tagged(domain, payload), self._secret)[: bindings.crypto_sign_BYTES]

    def sign(self, domain: Domain, message: Message) -> Signed:
        payload = message.SerializeToString()
        return Signed(payload=payload, signature=self.signature(domain, payload))

    def for_seat(self, nonce: bytes) -> Signer:
        """A node's key for one seat in one match. It follows from the charter, so there is nothing to store."""
        return Signer(hmac.digest(self._seed, b"briscola/1/seat\0" + nonce, "sha256"))

    def box_seed(self, match_id: bytes) -> bytes:
        """What a seat's encryption key for one match is made from. No round's seed gives it away."""
        return hmac.digest(self._seed, b"briscola/1/box\0" + match_id, "sha256")


def verifies(key: bytes, domain: Domain, payload: bytes, signature: bytes) -> bool:
    if len(key) != KEY_SIZE or len(signature) != bindings.crypto_sign_BYTES:
        return False
    try:
        bindings.crypto_sign_open(signature + _tagged(domain, payload), key)
    except CryptoError:
        return False
    return True


def signed_by(key: bytes, domain: Domain, signed: Signed) -> bool:
    return verifies(key, domain, signed.payload, signed.signature)


def parse(kind: type[M], payload: bytes, limit: int) -> M | None:
    """Read bytes that nobody has vouched for yet."""
    if len(payload) > limit:
        return None
    try:
        return kind.FromString(payload)
    except DecodeError:
        return None


def bare(signed: Signed) -> Signed:
    """A copy fit to keep: without unknown fields, and without a hold on the message that it came in."""
    return Signed(payload=signed.payload, signature=signed.signature)
