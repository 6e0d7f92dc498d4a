"""The end of a round on the simulator: the tricks that need no policy, and what training rewards."""

import numpy as np

from briscola_client.env.simulator import (
    HANDS,
    LEADER,
    MOVER,
    POINTS,
    SEATS,
    VALUE,
    Array,
    beats,
    compiled,
    lay,
    rival_points,
    share,
    side_points,
)


@compiled
def lead_of_two(ours: tuple[int, int], theirs: tuple[int, int]) -> int:
    """By how many points the leader outscores the other seat in two open tricks, at best."""
    most = -120
    for i in range(2):
        least = 120
        for j in range(2):
            ours_last, theirs_last = ours[1 - i], theirs[1 - j]
            pot, last = VALUE[ours[i]] + VALUE[theirs[j]], VALUE[ours_last] + VALUE[theirs_last]
            if beats(theirs[j], ours[i]):
                least = min(least, -pot + (last if beats(ours_last, theirs_last) else -last))
            else:
                least = min(least, pot + (-last if beats(theirs_last, ours_last) else last))
        most = max(most, least)
    return most


@compiled
def lead_of_three(ours: Array, theirs: Array) -> int:
    most = -120
    for i in range(3):
        least = 120
        for j in range(3):
            ours_left, theirs_left = (ours[i - 1], ours[i - 2]), (theirs[j - 1], theirs[j - 2])
            pot = VALUE[ours[i]] + VALUE[theirs[j]]
            if beats(theirs[j], ours[i]):
                least = min(least, -pot - lead_of_two(theirs_left, ours_left))
            else:
                least = min(least, pot + lead_of_two(ours_left, theirs_left))
        most = max(most, least)
    return most


@compiled
def finish(game: Array) -> None:
    """Score what needs no policy: two seats' last three tricks, or more seats' last one."""
    if game[SEATS] == 2:
        seat = game[LEADER]
        a, b = HANDS + 3 * seat, HANDS + 3 * (1 - seat)
        left = 120 - game[POINTS] - game[POINTS + 1]
        game[POINTS + seat] += (left + lead_of_three(game[a : a + 3], game[b : b + 3])) // 2
        game[POINTS + 1 - seat] = 120 - game[POINTS + seat]
        return
    for _ in range(game[SEATS]):
        held = HANDS + 3 * game[MOVER]
        lay(game, np.argmax(game[held : held + 3]))


@compiled
def reward(game: Array, seat: int, margin_weight: float) -> float:
    margin = (side_points(game, seat) - rival_points(game, seat)) / 40
    return (1 - margin_weight) * (2 * share(game, seat) - 1) + margin_weight * margin
