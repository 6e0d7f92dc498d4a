"""The judge: a net that sees every hand between two tricks, before the draw, and gives each side's chance.

A search asks it about the deals that it imagines, in place of playing them out. That is quicker, and leaves out the
luck of all the later draws. There is one judge for each mode, trained by `scripts/training/train_judge.py`.
"""

import numpy as np

from briscola_client.bots.expert.cards import BIT, COUNT, GRADE, SUIT, VALUE, WORTH, Array, by_suit, mask_of
from briscola_client.bots.expert.features import ONE_HOT, PLAIN_SUIT, SCORE, SUIT_BITS
from briscola_client.bots.expert.net import run, shipped, softmax
from briscola_client.bots.expert.worlds import Worlds


def _card_table() -> Array:
    """[grade * 1024 + the cards of its suit that are still in play]: what a card is, and how it stands among them."""
    grade, mask = np.indices((20, 1024)).reshape(2, -1)
    strength, trump, plain = grade % 10, grade >= 10, grade < 10
    higher, lower = mask >> strength + 1 << strength + 1, mask & (1 << strength) - 1
    columns = [
        ONE_HOT[grade],
        *(trump & (COUNT[higher] == count) for count in range(3)),
        trump * WORTH[lower] / 16,
        plain * WORTH[lower] / 16,
        plain * WORTH[higher] / 16,
        plain * (higher == 0) * VALUE[strength] / 8,
        plain * COUNT[lower] * VALUE[strength] / 40,
    ]
    return np.vstack([np.column_stack(columns), np.zeros((1024, 28))], dtype=np.float32)


_CARD = _card_table()


def judge_name(seats: int, couples: bool) -> str:
    return f"judge-{'couples' if couples and seats == 4 else seats}"


def judged(worlds: Worlds) -> Array:
    """[world, side]: the chance of winning the round."""
    from_leader = softmax(run(shipped(judge_name(worlds.seats, worlds.couples)), evidence(worlds)))
    chances: Array = from_leader[worlds.rows[:, None], (np.arange(worlds.sides) - worlds.mover[:, None]) % worlds.sides]
    return chances


def evidence(worlds: Worlds) -> Array:
    """The judge's inputs. Seats and sides count from the next trick's leader, as its outputs do."""
    rows, count = worlds.rows[:, None], len(worlds.mover)
    around = (worlds.mover[:, None] + np.arange(worlds.seats)) % worlds.seats
    hands = worlds.hands[rows, around]
    cards = _CARD.take(GRADE[hands] * 1024 + by_suit(~worlds.gone).take(rows[:, :, None] * 4 + SUIT[hands]), 0)
    face_down = by_suit(~(worlds.gone | BIT[worlds.stock[:, 0]] | mask_of(hands).sum(1)))
    plain = PLAIN_SUIT.take(face_down, 0)
    totals = worlds.totals()[rows, around[:, : worlds.sides] % worlds.sides]
    taken, draws = totals.sum(1, keepdims=True), worlds.stock.shape[1] // worlds.seats
    columns = [
        cards[:, :, 0] + cards[:, :, 1] + cards[:, :, 2],
        SUIT_BITS[face_down[:, 0]],
        (plain[:, 1] + plain[:, 2] + plain[:, 3]) / 2,
        ONE_HOT[worlds.stock[:, 0], :10],
        np.broadcast_to([*ONE_HOT[min(draws, 8) - 1, :8], draws / 8, worlds.spanish], (count, 10)),
        SCORE[totals],
        (totals - taken / worlds.sides) / np.sqrt(130 - taken) / 2,
        (around[:, : worlds.sides] % worlds.sides == worlds.first % worlds.sides) * worlds.spanish,
    ]
    return np.concatenate([column.reshape(count, -1) for column in columns], 1, dtype=np.float32)
