"""Two seats' last three tricks, solved exactly: with the stock gone, both hands are known."""

import numpy as np

from briscola_client.bots.expert.cards import EMPTY, VALUE, Array, beats, cards_in
from briscola_client.bots.expert.worlds import Worlds

# Winning comes first. Points only choose among cards that win equally often.
POINT_WORTH = 0.0005
_WITHOUT = {n: np.array([np.delete(np.arange(n), i) for i in range(n)]) for n in (2, 3)}
_BEATS = beats(np.arange(40)[:, None], np.arange(40))


def margins(leader: Array, follower: Array) -> Array:
    """[..., lead, answer]: by how much the leader outscores the follower, with best play after."""
    lead, answer = leader[..., :, None], follower[..., None, :]
    lost, gain = _BEATS[answer, lead], VALUE[lead] + VALUE[answer]
    if (size := leader.shape[-1]) > 1:
        ours = leader[..., _WITHOUT[size]][..., :, None, :]
        theirs = follower[..., _WITHOUT[size]][..., None, :, :]
        swap = lost[..., None]
        gain += margins(np.where(swap, theirs, ours), np.where(swap, ours, theirs)).min(-1).max(-1)
    return np.where(lost, -gain, gain)


def worth(worlds: Worlds, seat: int, margin: Array) -> Array:
    """What ending the round `margin` points ahead is worth to `seat`."""
    tie = float(worlds.first == seat) if worlds.spanish else 0.5
    value: Array = np.where(margin == 0, tie, margin > 0) + POINT_WORTH * margin
    return value


def final_worth(worlds: Worlds, seat: int) -> Array:
    """What each world is worth to `seat`, just after the last draw."""
    rows, leader = worlds.rows, worlds.mover
    to_come = margins(worlds.hands[rows, leader], worlds.hands[rows, 1 - leader]).min(2).max(1)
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
