"""How each command gets its seat."""

from __future__ import annotations

from briscola.v1.game_pb2 import Settings
from briscola_client.cli.exercises import ExerciseOptions, sit_at_exercise
from briscola_client.cli.options import (
    HostOptions,
    JoinOptions,
    MatchOptions,
    PlayOptions,
    ResumeOptions,
    ScreenOptions,
    WatchOptions,
)
from briscola_client.cli.practice import HomePlayer
from briscola_client.cli.tables import choose_table
from briscola_client.player import Player, Seat


async def sit_down(player: HomePlayer, options: ScreenOptions, name: str) -> Seat | None:
    """The home screen has no seat yet."""
    match options:
        case PlayOptions():
            return await player.practise(name, _settings(options), options.against)
        case HostOptions():
            return await host(player, options, name)
        case JoinOptions():
            return await join(player, options, name, options.invite or await choose_table(player, options))
        case WatchOptions():
            return await player.join_table(options.invite or await choose_table(player, options), name, watch=True)
        case ResumeOptions():
            return await player.resume(address=options.address)
        case ExerciseOptions():
            return await sit_at_exercise(player, options, name)
    return None


async def host(player: Player, options: HostOptions, name: str, invite: str = "") -> Seat:
    return await player.create_table(
        name,
        _settings(options),
        private=options.private,
        no_seat=options.no_seat,
        bots=[options.against] * min(options.bots, 1000),
        seat=options.seat and options.seat - 1,
        invite=invite,
        public_address=options.public_address,
    )


async def join(player: Player, options: JoinOptions, name: str, invite: str) -> Seat:
    return await player.join_table(invite, name, seat=options.seat and options.seat - 1, partner=options.partner)


def _settings(options: MatchOptions) -> Settings:
    return Settings(
        seats=options.seats,
        couples=options.couples,
        signals=options.signals,
        rounds=options.rounds,
        rules=options.rules,
        turn_time_ms=options.turn_time_ms,
        grace_ms=options.grace_ms,
        room=options.room,
    )
