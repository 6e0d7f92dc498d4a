"""Simulate average players, to see how many matches it takes them to reach each room.

An average player is as likely to finish in one place as in another, and always plays in the best room that admits it.
The figures come from rooms.toml: change them there, and run this again.
"""

import argparse
import random
import statistics

from briscola.v1.game_pb2 import Settings
from briscola_node.store.rooms import ROOMS, STARTING_CHIPS, obstacle, stakes_for

# An evening is about eight matches.
AIMS = {"tourist": 8, "luxury": 200}
GIVE_UP = 2000


def career(seats: int, chance: random.Random) -> dict[str, int]:
    """The matches that one player has played when each room first admits it; GIVE_UP if it never does."""
    figures = {room: stakes_for(Settings(seats=seats, room=room)) for room in ROOMS}
    chips, points, reached = STARTING_CHIPS, 0, dict.fromkeys(ROOMS, GIVE_UP)
    for played in range(GIVE_UP):
        best = next(room for room in reversed(ROOMS) if obstacle(room, points, chips, held=0) is None)
        for room in ROOMS[: ROOMS.index(best) + 1]:
            reached[room] = min(reached[room], played)
        if best == ROOMS[-1]:
            break
        stakes, place = figures[best], chance.randrange(seats)
        chips = max(0, chips - stakes.stake + stakes.prizes[place])
        points += stakes.points[place]
    return reached


def pace(seats: int, players: int, seed: int) -> dict[str, list[float]]:
    """For each room, the quartiles of the matches that it takes."""
    chance = random.Random(seed)
    careers = [career(seats, chance) for _ in range(players)]
    return {room: statistics.quantiles([reached[room] for reached in careers], n=4) for room in ROOMS[1:]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--players", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    print("Matches until a room first admits a player: median (quartiles)")
    print(f"{'seats':<6}" + "".join(f"{room:>18}" for room in ROOMS[1:]))
    for seats in (2, 3, 4):
        quartiles = pace(seats, max(2, args.players), args.seed).values()
        print(f"{seats:<6}" + "".join(f"{f'{mid:.0f} ({low:.0f}-{high:.0f})':>18}" for low, mid, high in quartiles))
    print(f"{'aim':<6}" + "".join(f"{AIMS.get(room, ''):>18}" for room in ROOMS[1:]))


if __name__ == "__main__":
    main()
