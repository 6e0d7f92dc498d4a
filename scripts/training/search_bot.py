"""A baseline for two seats: try each card in 1,000 deals of the unseen cards, and let `greedy` play them out.

    briscola arena expert scripts/training/search_bot.py --rules italian

It needs numba, from the `train` extra. Its rollouts know nothing of the trump switch.
"""

import random
from functools import cmp_to_key

import numpy as np
from numba import njit

from briscola.v1.events_pb2 import Turn
from briscola.v1.game_pb2 import SeatCard
from briscola_client.bots import greedy
from briscola_client.bots.expert.cards import VALUE, Array, beats, cards_in, number
from briscola_client.bots.expert.public import own_world
from briscola_node.rules import CARDS

SAMPLES = 1000
NONE = 40  # In place of a card.


def greedy_ranks(led: int) -> list[int]:
    """Each card's place in greedy's order of preference, with coins as trumps."""
    view = Turn(trump="Ao", trick=[SeatCard(card=card) for card in CARDS[led : led + 1]])

    def compare(one: str, other: str) -> int:
        view.legal[:] = one, other
        return -1 if greedy.choose(view) == one else 1

    order = sorted(CARDS, key=cmp_to_key(compare))
    return [*map(order.index, CARDS), NONE]


RANKS = np.array([greedy_ranks(led) for led in range(NONE + 1)])
TAKES = beats(np.arange(40), np.arange(40)[:, None])


# Given their signatures, these compile as the file loads, and not on the first move's clock.
@njit("i8(i8[::1], i8, i8, i8, i8, i8)", cache=True)
def play_out(cards: Array, led: int, slot: int, ours: int, theirs: int, enough: int) -> int:
    """Our lead in points after we play `slot` and greedy does the rest, until a seat has `enough`.

    `cards` is our three slots, their three, and the stock in drawing order. It is used up.
    """
    seat, top, spent = 0, 6, 3
    for place in range(3, 6):
        if cards[place] == NONE:
            spent = place
    while True:
        card, cards[slot] = cards[slot], NONE
        if led == NONE:
            led, seat, spent = card, 1 - seat, slot
        else:
            if not TAKES[led, card]:
                seat, slot, spent = 1 - seat, spent, slot
            ours += (VALUE[led] + VALUE[card]) * (1 - seat)
            theirs += (VALUE[led] + VALUE[card]) * seat
            if ours + theirs == 120 or max(ours, theirs) >= enough:
                return ours - theirs
            if top < len(cards):
                cards[slot], cards[spent] = cards[top], cards[top + 1]
                top += 2
            led = NONE
        slot = 3 * seat
        for place in (slot + 1, slot + 2):
            slot = place if RANKS[led, cards[place]] < RANKS[led, cards[slot]] else slot


@njit("i8[::1](i8[::1], i8[::1], i8, i8, i8, i8, i8)", cache=True)
def wins_by_slot(cards: Array, hidden: Array, slots: int, led: int, ours: int, theirs: int, seed: int) -> Array:
    """Wins less losses, over deals that shuffle the `hidden` places of `cards`."""
    np.random.seed(seed)
    wins, spare = np.zeros(slots, np.int64), cards.copy()
    for _ in range(SAMPLES):
        for i in range(1, len(hidden)):
            here, there = hidden[i], hidden[int(np.random.random() * (i + 1))]
            cards[here], cards[there] = cards[there], cards[here]
        for slot in range(slots):
            for place in range(len(cards)):
                spare[place] = cards[place]
            wins[slot] += np.sign(play_out(spare, led, slot, ours, theirs, 61))
    return wins


def choose(view: Turn) -> str:
    if view.seats != 2:
        raise ValueError("this bot plays two seats only")
    if len(view.legal) == 1 or view.legal != view.cards or max(view.points) > 60:
        return greedy.choose(view)
    world, size = own_world(view), len(view.cards)
    known = [number(held.card, view.trump) for held in view.known if held.seat != view.seat]
    hidden = [*range(3 + len(known), 3 + size - len(view.trick)), *range(6, 5 + view.stock)]
    cards = np.full(6 + view.stock, NONE)
    cards[:size], cards[3 : 3 + len(known)] = world.hands[0, view.seat, :size], known
    cards[hidden] = [card for card in cards_in(world.unseen()[0]) if card not in known]
    if view.stock:
        cards[-1] = number(view.trump, view.trump)
    led = world.best[0] if view.trick else NONE
    points = view.points[view.seat], view.points[1 - view.seat]
    wins = wins_by_slot(cards, np.array(hidden, np.int64), size, led, *points, random.getrandbits(31))
    return view.cards[wins.argmax()]
