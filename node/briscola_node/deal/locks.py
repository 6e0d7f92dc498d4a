"""All that one seat does to one round's deck, derived from its seed."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256

from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from briscola_node.deal.group import Group, Key, Point, compose, invert, key_from

SEED_SIZE = 32


def binding(match_id: bytes, round: int, seat: int) -> bytes:
    """Ties a seed to its place, so that nobody can copy another's commitment."""
    return match_id + round.to_bytes(4, "big") + bytes([seat])


def seed_hash(bound: bytes, seed: bytes) -> bytes:
    return sha256(b"briscola/1/seed\0" + bound + seed).digest()


def lot_hash(bound: bytes, lot: bytes) -> bytes:
    return sha256(b"briscola/1/lot\0" + bound + lot).digest()


def seat_by_lot(lots: Sequence[bytes]) -> int:
    """The seat that leads first. Every seat is equally likely, as long as at least one of the lots is random."""
    return int.from_bytes(sha256(b"briscola/1/hand\0" + b"".join(lots)).digest(), "big") % len(lots)


def expand(seed: bytes, bound: bytes, label: bytes, count: int, size: int) -> list[bytes]:
    """`count` secrets of `size` bytes, for one purpose."""
    stream = HKDF(SHA256(), count * size, salt=bound, info=b"briscola/1/" + label).derive(seed)
    return [stream[start : start + size] for start in range(0, len(stream), size)]


@dataclass(frozen=True, slots=True, repr=False)
class Locks:
    """One seat's secrets for one round: its lot, its shuffle's order, and its keys."""

    lot: bytes
    order: tuple[int, ...]
    deck_key: Key
    position_keys: tuple[Key, ...]
    relock_keys: tuple[Key, ...]  # Each takes the deck key off and puts a position's key on.

    @classmethod
    def derive(cls, seed: bytes, bound: bytes, cards: int) -> Locks:
        deck_key, *position_keys = map(key_from, expand(seed, bound, b"keys", cards + 1, 64))
        # Sorting by random tags is unbiased: 192-bit tags do not tie.
        order = sorted(range(cards), key=expand(seed, bound, b"order", cards, 24).__getitem__)
        unlock = invert(deck_key)
        relock_keys = tuple(compose(unlock, key) for key in position_keys)
        (lot,) = expand(seed, bound, b"lot", 1, 32)
        return cls(lot, tuple(order), deck_key, tuple(position_keys), relock_keys)

    def shuffle(self, group: Group, deck: Sequence[Point]) -> tuple[Point, ...]:
        """Permute the deck, and lock every card with one key."""
        return tuple(group.lock_each([deck[place] for place in self.order], [self.deck_key] * len(deck)))

    def shuffle_last(self, group: Group, deck: Sequence[Point]) -> tuple[Point, ...]:
        """Both passes in one, for a seat after which nobody shuffles: permute, and lock with one key a position."""
        return tuple(group.lock_each([deck[place] for place in self.order], self.position_keys))

    def relock(self, group: Group, deck: Sequence[Point]) -> tuple[Point, ...]:
        """Swap the deck key for one key a position."""
        return tuple(group.lock_each(deck, self.relock_keys))
