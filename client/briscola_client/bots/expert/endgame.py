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


def worth(worlds: Worlds, seat: int, margin: Array) -> Array:
    """What ending the round `margin` points ahead is worth to `seat`."""
    tie = float(worlds.first == seat) if worlds.spanish else 0.5
    value: Array = np.where(margin == 0, tie, margin > 0) + POINT_WORTH * margin
    return value


def final_worth(worlds: Worlds, seat: int) -> Array:
    """What each world is worth to `seat`, just after the last draw."""
    rows, leader = worlds.rows, worlds.mover
    leading, following = (np.sort(worlds.hands[rows, side]) for side in (leader, 1 - leader))
    endings = np.hstack([leading, following]) @ 40 ** np.arange(6)
    _, examples, groups = np.unique(endings, return_index=True, return_inverse=True)
    to_come = margins(leading[examples].T, following[examples].T).min(1).max(0)[groups]
    ahead = worlds.points[:, seat] - worlds.points[:, 1 - seat]
    return worth(worlds, seat, ahead + np.where(leader == seat, to_come, -to_come))


def best_card(world: Worlds) -> int:
    seat = int(world.mover[0])
    hand, theirs = world.hands[0, seat], cards_in(world.unseen()[0])
    hand = hand[hand != EMPTY]
    if world.played:
        return int(hand[margins(np.array([*world.best, *theirs]), hand)[0].argmin()])
    ahead = world.points[0, seat] - world.points[0, 1 - seat]
    outcomes = worth(world, seat, ahead + margins(hand, np.array(theirs)))
    # Among leads that are as good against the best answer, give the other seat room to go wrong.
    surest = outcomes.min(1)
    return int(hand[(surest + 0.1 * outcomes.mean(1)).argmax()])
