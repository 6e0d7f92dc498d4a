"""How each command gets its seat."""

from __future__ import annotations

import argparse

from briscola.v1.game_pb2 import Settings
from briscola_client.cli.practice import HomePlayer
from briscola_client.player import Player, Seat


async def sit_down(player: HomePlayer, args: argparse.Namespace) -> Seat | None:
    """The home screen has no seat yet."""
    match args.command:
        case "play":
            args.turn_time = args.turn_time or 0
            return await player.practise(args.name, _settings(args), args.against)
        case "host":
            return await host(player, args)
        case "join" | "watch":
            from briscola_client.cli.tables import choose_table

            return await join(player, args, " ".join(args.where) or await choose_table(player, args))
        case "resume":
            return await player.resume(address=args.where)
    return None


async def host(player: Player, args: argparse.Namespace, invite: str = "") -> Seat:
    return await player.create_table(
        args.name,
        _settings(args),
        private=args.private,
        no_seat=args.no_seat,
        bots=[args.against] * min(args.bots, 1000),
        seat=args.seat and args.seat - 1,
        invite=invite,
    )


async def join(player: Player, args: argparse.Namespace, where: str) -> Seat:
    if args.command == "watch":
        return await player.join_table(where, args.name, watch=True)
    return await player.join_table(where, args.name, seat=args.seat and args.seat - 1, partner=args.partner)


def _settings(args: argparse.Namespace) -> Settings:
    return Settings(
        seats=args.seats,
        couples=args.couples,
        rounds=args.rounds,
        rules=args.rules,
        turn_time_ms=args.turn_time,
        grace_ms=args.grace,
        room=args.room,
    )
