"""Cards as points of the Ed25519 prime-order group. A lock is a scalar multiplication, so locks commute."""

from collections.abc import Sequence
from functools import cached_property, reduce

from nacl import bindings
from nacl.exceptions import CryptoError

from briscola_node.deal.card_points import CARD_POINTS

Point = bytes
Key = bytes

SIZE = 32
ORDER = 2**252 + 27742317777372353535851937790883648493


class BadPoint(Exception):
    """Somebody passed on bytes that are not in the group."""


def is_key(key: bytes) -> bool:
    # libsodium treats k + ORDER as k. We refuse that form, since the audit compares keys byte for byte.
    return len(key) == SIZE and 0 < int.from_bytes(key, "little") < ORDER


def key_from(material: bytes) -> Key:
    """A uniform key from 64 uniform bytes."""
    return bindings.crypto_core_ed25519_scalar_reduce(material)


def compose(*keys: Key) -> Key:
    """The one key that locks as all of these do."""
    return reduce(bindings.crypto_core_ed25519_scalar_mul, keys)


def invert(key: Key) -> Key:
    return bindings.crypto_core_ed25519_scalar_invert(key)


def split(joined: bytes) -> tuple[bytes, ...]:
    return tuple(joined[start : start + SIZE] for start in range(0, len(joined), SIZE))


class Group:
    """The costly operations, in a class so that a node can spread them over cores."""

    def __init__(self, cards: Sequence[str]) -> None:
        """`cards` names every card that any deck may hold."""
        self._names = cards

    def point(self, card: str) -> Point:
        return CARD_POINTS[card]

    def lock(self, point: Point, key: Key) -> Point:
        try:
            return bindings.crypto_scalarmult_ed25519_noclamp(key, point)
        except CryptoError:
            raise BadPoint from None

    def lock_each(self, points: Sequence[Point], keys: Sequence[Key]) -> list[Point]:
        return list(map(self.lock, points, keys))

    @cached_property
    def points(self) -> dict[str, Point]:
        return {card: self.point(card) for card in self._names}

    @cached_property
    def _cards(self) -> dict[Point, str]:
        return {point: card for card, point in self.points.items()}

    def open(self, point: Point, key: Key) -> str | None:
        """The card that `key` locked into `point`, if there is one."""
        try:
            return self._cards.get(self.lock(point, invert(key)))
        except BadPoint:
            return None
