"""A caller's chance of keeping its promise, from its own hand: a logistic model of rounds that the net played."""

import numpy as np

from briscola_client.bots.expert.cards import BITS, Array
from briscola_client.bots.expert.net import shipped
from briscola_node.rules.auction import BIDS, LEAST_PROMISE

# For each of BIDS: the strength of the card that it calls, and the points that it promises.
CALLED = np.maximum(9 - np.arange(len(BIDS)), 0)
PROMISED = LEAST_PROMISE + np.maximum(np.arange(len(BIDS)) - 9, 0)


def hand_columns(trumps: Array, plain: Array, place: Array) -> Array:
    """From the mask of trumps, the plain cards' count of each rank, and the caller's place after the hand."""
    held = BITS[trumps]
    return np.concatenate(
        [held, held.sum(-1, keepdims=True) ** 2 / 8, plain[..., 5:], place[..., None] == np.arange(1, 5)], -1
    )


def call_columns(called: Array, promised: Array) -> Array:
    return np.column_stack([called[:, None] == np.arange(10), (promised - LEAST_PROMISE) / 10])


def caller_chances(suits: Array, place: Array, bids: int = len(BIDS)) -> tuple[Array, Array]:
    """[hand, suit, bid]: the chance with each of the first `bids`, and whether the caller would play alone.

    The model has one layer, with an output for a caller that has a partner and another for one that has none.
    """
    ((weights, _),) = shipped("calls")
    ranks = BITS[suits]
    hands = hand_columns(suits, ranks.sum(1, keepdims=True) - ranks, place[:, None].repeat(4, 1))
    by_hand = hands @ weights[: hands.shape[2]]
    by_call = call_columns(CALLED[:bids], PROMISED[:bids]) @ weights[hands.shape[2] :]
    alone = ranks[:, :, CALLED[:bids]] == 1
    logits = np.where(alone, by_hand[:, :, 1:] + by_call[:, 1], by_hand[:, :, :1] + by_call[:, 0])
    return 1 / (1 + np.exp(-logits)), alone
