"""Cheap arithmetic and signatures, so that a run costs what the protocol's logic costs. None of it is secure."""

from contextlib import contextmanager
from functools import lru_cache
from hashlib import blake2b, sha256

import pytest
from nacl.exceptions import CryptoError

from briscola_node import signing
from briscola_node.deal.group import ORDER, BadPoint, Group
from briscola_node.deal.locks import Locks
from briscola_node.match.state import State
from briscola_node.rules import CARDS


class CheapGroup(Group):
    """Numbers modulo the curve's order: locks commute as on the curve, but hide nothing from a division."""

    def point(self, card):
        return sha256(card.encode()).digest()[:31] + b"\0"

    def lock(self, point, key):
        number = int.from_bytes(point, "little")
        if not 0 < number < ORDER:
            raise BadPoint
        return (number * int.from_bytes(key, "little") % ORDER).to_bytes(32, "little")

    def open(self, point, key):
        number = int.from_bytes(point, "little")
        if not 0 < number < ORDER:
            return None
        plain = number * pow(int.from_bytes(key, "little"), -1, ORDER) % ORDER
        return self._cards.get(plain.to_bytes(32, "little"))


class CheapSignatures:
    """Stands for nacl.bindings. The public key is the secret, which no simulated cheat makes use of."""

    crypto_sign_BYTES = 64

    @staticmethod
    def crypto_sign_seed_keypair(seed):
        return (sha256(seed).digest(),) * 2

    @staticmethod
    def crypto_sign(message, key):
        return blake2b(key + message).digest()

    @staticmethod
    def crypto_sign_open(signed, key):
        if blake2b(key + signed[64:]).digest() != signed[:64]:
            raise CryptoError


CHEAP_GROUP = CheapGroup(CARDS)


@contextmanager
def cheapened():
    """Cheap signatures, and each pure and costly function worked out once for all the nodes of a run."""
    states, after = {}, State.after

    def after_once(state, step, actions):
        # An action names its match and its whole history, so it stands for the state that it was made in.
        asked = tuple([action.SerializeToString() for action in actions])
        if asked not in states:
            states[asked] = after(state, step, actions)
        return states[asked]

    fouls, foul = {}, State.foul

    def foul_once(state, action):
        asked = action.SerializeToString()
        if asked not in fouls:
            fouls[asked] = foul(state, action)
        return fouls[asked]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(signing, "bindings", CheapSignatures)
        patch.setattr(State, "after", after_once)
        patch.setattr(State, "foul", foul_once)
        patch.setattr(Locks, "derive", staticmethod(lru_cache(None)(Locks.derive)))
        patch.setattr(Locks, "shuffle", lru_cache(None)(Locks.shuffle))
        patch.setattr(Locks, "shuffle_last", lru_cache(None)(Locks.shuffle_last))
        patch.setattr(Locks, "relock", lru_cache(None)(Locks.relock))
        yield
