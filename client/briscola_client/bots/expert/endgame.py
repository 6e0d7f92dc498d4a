"""Two seats' last three tricks, solved exactly: with the stock gone, both hands are known."""

import numpy as np

from briscola_client.bots.expert.cards import EMPTY, VALUE, Array, beats, cards_in
from briscola_client.bots.expert.worlds import Worlds

# Winning comes first. Points only choose among cards that win equally often.
POINT_WORTH = 0.0005
_WITHOUT = {n: np.array([np.delete(np.arange(n), i) for i in range(n)]).T for n in (2, 3)}
_LEAD, _ANSWER = np.divmod(np.arange(1600), 40)
_LOST = beats(_ANSWER, _LEAD)
_POT = (VALUE[_LEAD] + VALUE[_ANSWER]).astype(np.int16)


def margins(leader: Array, follower: Array) -> Array:
    """[lead, answer, ...]: by how much the leader outscores the follower, with best play after.

    The hands are [card, ...]: numpy is many times faster with the long axis last.
    """
    leader, follower = leader.astype(np.int16, copy=False), follower.astype(np.int16, copy=False)
    trick = 40 * leader[:, None] + follower[None]
    lost, gain = _LOST.take(trick), _POT.take(trick)
    if (size := len(leader)) > 1:
        ours, theirs = leader[_WITHOUT[size]][:, :, None], follower[_WITHOUT[size]][:, None]
        swap = (theirs - ours) * lost
        gain += margins(ours + swap, theirs - swap).min(1).max(0)
    signed: Array = gain - 2 * gain * lost
    return signed


def settle(worlds: Worlds) -> None:
    """Just after the last draw, give each seat the points that it ends with."""
    rows, leader = worlds.rows, worlds.mover
    leading, following = (np.sort(worlds.hands[rows, side]) for side in (leader, 1 - leader))
    endings = np.hstack([leading, following]) @ 40 ** np.arange(6)
    _, examples, groups = np.unique(endings, return_index=True, return_inverse=True)
    margin = margins(leading[examples].T, following[examples].T).min(1).max(0)[groups]
    left = 120 - worlds.points[:, 0] - worlds.points[:, 1]
    worlds.points[rows, leader] += (left + margin) // 2
    worlds.points[rows, 1 - leader] += (left - margin) // 2


def best_cards(worlds: Worlds) -> Array:
    """For each world, the card with which its mover takes the most points."""
    rows, size = worlds.rows, worlds.tricks_left
    own = np.sort(worlds.held())[:, -size:]
    # An empty slot sorts first. If the other seat has led, its card goes back into that slot.
    theirs = np.sort(worlds.hands[rows, 1 - worlds.mover])[:, -size:]
    if worlds.played:
        theirs[:, 0] = worlds.best
        slots = margins(theirs.T, own.T)[0].argmin(0)
    else:
        slots = margins(own.T, theirs.T).min(1).argmax(0)
    cards: Array = own[rows, slots]
    return cards


def outcomes(world: Worlds) -> tuple[Array, Array]:
    """The mover's cards, and [card, answer]: by how much it ends ahead. A follower's card has one such margin."""
    seat, theirs = int(world.mover[0]), cards_in(world.unseen()[0])
    hand = world.hands[0, seat][world.hands[0, seat] != EMPTY]
    ahead = world.points[0, seat] - world.points[0, 1 - seat]
    if world.played:
        return hand, ahead - margins(np.array([*world.best, *theirs]), hand)[:1].T
    return hand, ahead + margins(hand, np.array(theirs))


def share_for(world: Worlds, margin: Array) -> Array:
    """The mover's result if it ends the round `margin` points ahead."""
    tie = float(world.first == world.mover[0]) if world.spanish else 0.5
    return np.where(margin == 0, tie, margin > 0)


def best_card(world: Worlds) -> int:
    hand, ends = outcomes(world)
    worth = share_for(world, ends) + POINT_WORTH * ends
    # Among leads that are as good against the best answer, give the other seat room to go wrong.
    return int(hand[(worth.min(1) + 0.1 * worth.mean(1)).argmax()])
