"""How each command gets its seat."""

from __future__ import annotations

import sys

from briscola.v1.evening_pb2 import TableOptions
from briscola.v1.game_pb2 import Settings
from briscola_client.bots.spec import built_in_name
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
from briscola_node.game.settings import with_defaults
from briscola_node.refusal import Code, Refusal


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
            invite = options.invite or await choose_table(player, options)
            return await player.join_table(invite, name, watch=True, lasting=stays(options))
        case ResumeOptions():
            return await player.resume(address=options.address, lasting=stays(options))
        case ExerciseOptions():
            return await sit_at_exercise(player, options, name)
    return None


def stays(options: ScreenOptions) -> bool:
    """Whether the command stays at its table from match to match. A person's does, and a script's must ask to."""
    keyboard = bool(sys.stdin) and sys.stdin.isatty()
    return options.lasting or (not options.json and (options.in_browser or keyboard))


async def host(player: HomePlayer, options: HostOptions, name: str) -> Seat:
    if options.games is not None:
        raise Refusal("--games is for --league.", Code.BAD_REQUEST)
    series = options.matches is not None
    settings = _settings(options)
    if options.stand_in:
        settings.stand_in = options.stand_in
    bots, is_built_in = min(options.bots, 1000), built_in_name(options.against)
    if not is_built_in and bots > (room := with_defaults(settings).seats - (not options.no_seat)):
        raise Refusal("This table has room for {most} bots, not {bots}.", Code.TABLE_FULL, most=room, bots=bots)
    table = await player.create_table(
        name,
        settings,
        private=options.private,
        no_seat=options.no_seat,
        bots=[options.against] * bots if is_built_in else [],
        seat=options.seat and options.seat - 1,
        public_address=options.public_address,
        lasting=series or stays(options),
        options=TableOptions(start="full", rotation="take_turns") if series else None,
    )
    if bots and not is_built_in:
        await player.opponents.seat(table, options.against, bots)
    return table


async def host_league(player: Player, options: HostOptions, name: str) -> Seat:
    return await player.create_table(
        name,
        _settings(options),
        private=options.private,
        no_seat=True,
        public_address=options.public_address,
        lasting=True,
        options=TableOptions(start="league"),
    )


async def join(player: Player, options: JoinOptions, name: str, invite: str, accepted_room: str | None = None) -> Seat:
    series, wanted = options.matches is not None, options.seat and options.seat - 1
    lasting = series or stays(options)
    seat = await player.join_table(
        invite, name, seat=wanted, partner=options.partner, lasting=lasting, accepted_room=accepted_room
    )
    if not series and (await seat.view()).evening.options.start == "league":
        await seat.leave()
        raise Refusal(
            "That table is a league of bots. To enter it, add --bot BOT --matches 0. To follow it: briscola watch",
            Code.NOT_ALLOWED,
        )
    return seat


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
