"""Deals of the cards that a seat cannot see, each as often as it explains what the other seats did."""

from collections.abc import Callable

import numpy as np

from briscola.v1.events_pb2 import Turn
from briscola_client.bots.expert.belief import Belief
from briscola_client.bots.expert.cards import BIT, Array, cards_in, mask_of
from briscola_client.bots.expert.public import Public
from briscola_client.bots.expert.worlds import Worlds

# Gives this many deals of the hidden cards.
Dealer = Callable[[int], Worlds]

# Where there are too many deals to list, they are picked from this many shuffles. With more than two seats, only
# a few shuffles explain all the others' play, and the last tricks need more of those.
SHUFFLES, LATE_SHUFFLES, LATE_TRICKS = 2048, 6144, 5


def dealer(view: Turn, world: Worlds, dice: np.random.Generator) -> Dealer:
    """Deals the hidden cards of the seat's `world`."""
    beliefs, loose = _beliefs(view, world)
    shuffles = LATE_SHUFFLES if world.seats > 2 and world.tricks_left <= LATE_TRICKS else SHUFFLES
    hands, weights = world.hands.repeat(shuffles, 0), np.ones(shuffles)

    # Few shuffles would fit a partner's signals, so its hand is drawn from a list of all that it may hold.
    # Otherwise the next seat's is, which matters most.
    unsure = [seat for seat, belief in beliefs.items() if len(belief.sure) < belief.size]
    listed = [seat for seat in unsure if beliefs[seat].has_signalled] or unsure[:1]
    used = np.zeros(shuffles, int)
    for seat in listed:
        possible = beliefs[seat].hands(loose)
        picks = pick(beliefs[seat].weights(possible), shuffles, dice)
        hands[:, seat] = possible[picks if seat == listed[0] else dice.permutation(picks)]
        weights *= mask_of(hands[:, seat]) & used == 0
        used |= mask_of(hands[:, seat])
    if not weights.any():
        # The partners cannot all hold what they signalled.
        return dealer(_without_signals(view), world, dice)

    rest = loose[(dice.random((shuffles, len(loose))) + (used[:, None] & BIT[loose] > 0)).argsort()]
    for seat, belief in beliefs.items():
        if seat not in listed:
            known, hidden = len(belief.sure), belief.size - len(belief.sure)
            hands[:, seat, :known], hands[:, seat, known : belief.size] = belief.sure, rest[:, :hidden]
            rest = rest[:, hidden:]
            weights *= belief.weights(hands[:, seat])
    face_down = rest[:, : world.stock[:, 1:].size]

    def deal(count: int) -> Worlds:
        picks = pick(weights, count, dice)
        return world.dealt(hands[picks], dice.permuted(face_down[picks], axis=1))

    return deal


def has_few_deals(world: Worlds) -> bool:
    """Whether `every_deal` can list them. Four seats with no stock have at most 1,680."""
    return world.seats <= 4 and not world.stock.size


def every_deal(view: Turn, world: Worlds) -> tuple[Worlds, Array]:
    """Each way in which the other seats may hold the last cards, and its odds."""
    beliefs, loose = _beliefs(view, world)
    hands, weights, used = world.hands, np.ones(1), np.zeros(1, int)
    for seat, belief in beliefs.items():
        possible = belief.hands(loose)
        deals, picks = np.nonzero(used[:, None] & mask_of(possible) == 0)
        hands, weights = hands[deals], weights[deals] * belief.weights(possible)[picks]
        hands[:, seat], used = possible[picks], used[deals] | mask_of(possible)[picks]
    return world.dealt(hands, np.empty((len(hands), 0))), weights / weights.sum()


def _beliefs(view: Turn, world: Worlds) -> tuple[dict[int, Belief], Array]:
    """What the seat makes of each other one, the next first; and the cards that may lie anywhere."""
    public = Public.of(view)
    others = [(view.seat + step) % view.seats for step in range(1, view.seats)]
    beliefs = {seat: Belief(view, public, seat) for seat in others}
    sure = {card for belief in beliefs.values() for card in belief.sure}
    return beliefs, np.array([card for card in cards_in(world.unseen(view.seat)[0]) if card not in sure], int)


def pick(weights: Array, count: int, dice: np.random.Generator) -> Array:
    """Indices drawn by their weights, at even steps, which leaves less to chance than separate draws would."""
    sums = weights.cumsum()
    steps: Array = (np.arange(count) + dice.random()) * (sums[-1] / count)
    return np.searchsorted(sums[:-1], steps, side="right")


def _without_signals(view: Turn) -> Turn:
    deaf = Turn()
    deaf.CopyFrom(view)
    deaf.ClearField("signalled")
    return deaf
