"""A baseline for two seats: try each card in 1,000 deals of the unseen cards, and let `greedy` play them out.

    briscola arena expert scripts/training/search_bot.py --rules italian

It needs numba, from the `train` extra.
"""

import random

import numpy as np
from numba import njit
from simulator import (
    BEST,
    COLUMNS,
    DECK,
    FIRST,
    HANDS,
    LEADER,
    MOVER,
    PLAYED,
    POINTS,
    POT,
    SEATS,
    SPANISH,
    STOCK,
    TAKER,
    draw,
    lay,
    share,
)
from styles import STEADY, scripted_slot

from briscola_client.bots.expert.cards import cards_in, number
from briscola_client.bots.expert.worlds import own_world
from briscola_client.bots.greedy import cheap_move

SAMPLES = 1000


@njit(cache=True)
def wins_by_slot(root, unseen, free_slots, slots, style, seed):
    np.random.seed(seed)
    wins, seat = np.zeros(slots), root[MOVER]
    dealt, game = root.copy(), root.copy()
    for _ in range(SAMPLES):
        np.random.shuffle(unseen)
        for i, card in enumerate(unseen):
            dealt[free_slots[i]] = card
        for slot in range(slots):
            game[:] = dealt
            lay(game, slot)
            draw(game)
            # Once a seat has 61 points, the rest changes nothing.
            while max(game[POINTS], game[POINTS + 1]) <= 60 and game[POINTS] + game[POINTS + 1] < 120:
                lay(game, scripted_slot(game, style))
                draw(game)
            wins[slot] += share(game, seat)
    return wins


def choose(view):
    if view.seats != 2:
        raise ValueError("this bot plays two seats only")
    if len(view.legal) == 1 or view.legal != view.cards or max(view.points) > 60:
        return cheap_move(view)
    world, other = own_world(view), 1 - view.seat
    known = [number(held.card, view.trump) for held in view.known if held.seat == other]
    world.hands[0, other, : len(known)] = known
    root = np.zeros(COLUMNS, np.int32)
    root[HANDS : HANDS + 6], root[POINTS : POINTS + 2] = world.hands.ravel(), view.points
    root[[SEATS, SPANISH, FIRST, STOCK, DECK]] = 2, world.spanish, view.hand, view.stock, number(view.trump, view.trump)
    root[[MOVER, PLAYED, BEST, TAKER, POT]] = view.seat, world.played, world.best[0], world.taker[0], world.pot[0]
    root[LEADER] = other if view.trick else view.seat
    unseen = [card for card in cards_in(world.unseen()[0]) if card not in known]
    their_slots = range(HANDS + 3 * other + len(known), HANDS + 3 * other + len(view.cards) - len(view.trick))
    free_slots = np.array([*their_slots, *range(DECK + 1, DECK + view.stock)], int)
    wins = wins_by_slot(root, np.array(unseen, int), free_slots, len(view.cards), STEADY, random.getrandbits(31))
    return view.cards[wins.argmax()]
