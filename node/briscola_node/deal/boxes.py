"""Secrets between seats, in NaCl's boxes: X25519, XSalsa20 and Poly1305."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property
from hashlib import sha256

from nacl import bindings
from nacl.exceptions import CryptoError
from nacl.public import Box, PrivateKey, PublicKey
from nacl.secret import SecretBox

from briscola_node.deal.group import SIZE, Key, split
from briscola_node.deal.locks import Locks, expand

NONCE_SIZE = Box.NONCE_SIZE
# Every word is padded to this, so that the size of a box tells nothing of the word in it.
_WORD_SIZE = 16
WORD_BOX_SIZE = NONCE_SIZE + SecretBox.MACBYTES + _WORD_SIZE


class BoxKey:
    """A seat's encryption key for one match."""

    def __init__(self, seed: bytes) -> None:
        self._seed = seed

    @cached_property
    def _private(self) -> PrivateKey:
        return PrivateKey.from_seed(self._seed)

    @property
    def public(self) -> bytes:
        return bytes(self._private.public_key)

    def seal_word(self, word: str, reader: bytes, nonce: bytes) -> bytes:
        padded = bindings.sodium_pad(word.encode(), _WORD_SIZE)
        return bytes(Box(self._private, PublicKey(reader)).encrypt(padded, nonce))

    def unseal_word(self, box: bytes, other: bytes) -> str | None:
        """`other` is the key of the seat that sealed the word for us, or for which we sealed it."""
        try:
            padded = Box(self._private, PublicKey(other)).decrypt(box)
            return bindings.sodium_unpad(padded, _WORD_SIZE).decode(errors="replace")
        except CryptoError:
            return None

    def unseal_keys(self, sealed: bytes, positions: Sequence[int], place: int) -> tuple[Key, ...] | None:
        """The keys in our box of what `seal_keys` made. `place` is ours among the readers."""
        size = _box_size(len(positions))
        box = sealed[SIZE + place * size :][:size]
        try:
            return split(Box(self._private, PublicKey(sealed[:SIZE])).decrypt(box, _nonce(positions)))
        except CryptoError:
            return None


def is_box_key(key: bytes) -> bool:
    """libsodium refuses the few keys with which every sender would share the same secret."""
    try:
        Box(PrivateKey(bytes(SIZE)), PublicKey(key))
    except CryptoError:
        return False
    return True


def seal_keys(seed: bytes, bound: bytes, locks: Locks, positions: Sequence[int], readers: Iterable[bytes]) -> bytes:
    """A seat's keys to some positions, in a box for each reader.

    All of it follows from the round's seed and the readers' public keys, so that the audit can make it again.
    """
    (secret,) = expand(seed, bound, b"confide", 1, SIZE)
    sender, keys = PrivateKey.from_seed(secret), b"".join(locks.position_keys[position] for position in positions)
    boxes = (Box(sender, PublicKey(reader)).encrypt(keys, _nonce(positions)).ciphertext for reader in readers)
    return bytes(sender.public_key) + b"".join(boxes)


def sealed_size(positions: int, readers: int) -> int:
    return SIZE + readers * _box_size(positions)


def _box_size(positions: int) -> int:
    return SecretBox.MACBYTES + positions * SIZE


def _nonce(positions: Sequence[int]) -> bytes:
    """The sender's key is new in each round, and the positions fix the text. So no nonce serves two texts."""
    return sha256(b"briscola/1/confide\0" + bytes(positions)).digest()[:NONCE_SIZE]
