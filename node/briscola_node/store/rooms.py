"""Rooms and levels: who may enter, and what each place pays. The figures are in rooms.toml."""

import math
import tomllib
from collections.abc import Sequence
from pathlib import Path

from briscola.v1.game_pb2 import Settings, Stakes
from briscola.v1.profile_pb2 import ModeStakes
from briscola_node.refusal import Code, Refusal

_FIGURES = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
STARTING_CHIPS: int = _FIGURES["starting_chips"]
_LEVEL_STEP: int = _FIGURES["level_step"]
ROOMS: tuple[str, ...] = tuple(_FIGURES["rooms"])
# Each mode's name, with its number of seats.
MODES = {"two": 2, "three": 3, "four": 4, "couples": 4, "six": 6, "chiamata": 5}
# The modes that are played in rooms, and which of a room's figures each takes. Teams count as two sides.
_FIGURES_OF = {"two": "two", "three": "three", "four": "four", "couples": "two", "six": "two"}


def points_for(level: int) -> int:
    """The points at which a level begins."""
    return _LEVEL_STEP * level * (level - 1) // 2


def level_at(points: int) -> int:
    return (1 + math.isqrt(1 + 8 * (points // _LEVEL_STEP))) // 2


def mode(settings: Settings) -> str:
    if settings.couples and settings.seats != 6:
        return "couples"
    return {3: "three", 4: "four", 5: "chiamata", 6: "six"}.get(settings.seats, "two")


def stakes_for(settings: Settings) -> Stakes:
    """The figures of the settings' room. They are all zero at a friendly table."""
    if not settings.room:
        return Stakes()
    if settings.room not in ROOMS:
        raise Refusal(
            "There is no room called {room}. The rooms are {rooms}.",
            Code.BAD_SETTINGS,
            room=ascii(settings.room[:20]),
            rooms=", ".join(ROOMS),
        )
    if mode(settings) not in _FIGURES_OF:
        raise Refusal("Chiamata is played at friendly tables only, not in a room.", Code.BAD_SETTINGS)
    room = _FIGURES["rooms"][settings.room]
    return Stakes(level=room["level"], stake=room["stake"], **room[_FIGURES_OF[mode(settings)]])


def stakes_by_mode(room: str) -> list[ModeStakes]:
    return [
        ModeStakes(mode=name, stakes=stakes_for(Settings(room=room, seats=MODES[name], couples=name == "couples")))
        for name in _FIGURES_OF
    ]


def rooms_between(old_level: int, new_level: int) -> list[str]:
    """The rooms that open on the way from one level to another."""
    return [name for name in ROOMS if old_level < _FIGURES["rooms"][name]["level"] <= new_level]


def obstacle(room: str, points: int, chips: int, held: int) -> Refusal | None:
    """What keeps a player out of a room. `held` is the part of `chips` that is staked elsewhere."""
    figures = _FIGURES["rooms"][room]
    level, stake, free = figures["level"], figures["stake"], max(0, chips - held)
    values = {"room": room.capitalize(), "level": level, "stake": stake, "chips": free, "held": held}
    values["points"] = points_for(level) - points
    if points < points_for(level):
        if free < stake:
            return Refusal(
                "{room} opens at level {level}, after {points} more experience. "
                "Its stake is {stake} chips; you have {chips}.",
                Code.ROOM_LOCKED,
                **values,
            )
        return Refusal("{room} opens at level {level}, after {points} more experience.", Code.ROOM_LOCKED, **values)
    # So that nobody is shut out, the first room admits a player who lacks its stake, to one table at a time.
    if free >= stake or (room == ROOMS[0] and not held):
        return None
    if held:
        return Refusal(
            "The stake in {room} is {stake} chips. You have {chips} free, and {held} staked on unfinished matches.",
            Code.ROOM_LOCKED,
            **values,
        )
    return Refusal(
        "The stake in {room} is {stake} chips, and you have {chips}. Passport is always open.",
        Code.ROOM_LOCKED,
        **values,
    )


def payout(stakes: Stakes, standings: Sequence[Sequence[int]], seat: int) -> tuple[int, int]:
    """A seat's prize and points. `standings` is the sides, best first, without those that forfeited."""
    for place, side in enumerate(standings):
        if seat in side:
            unclaimed = sum(stakes.prizes[len(standings) :]) if place == 0 else 0
            return stakes.prizes[place] + unclaimed, stakes.points[place]
    return 0, 0
