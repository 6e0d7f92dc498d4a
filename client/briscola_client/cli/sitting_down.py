"""How each command gets its seat."""

from __future__ import annotations

import argparse
from contextlib import AsyncExitStack, closing, suppress
from pathlib import Path

from briscola.v1.game_pb2 import Settings
from briscola_client.local import open_player
from briscola_client.player import Player, Seat
from briscola_node.refusal import Refusal
from briscola_node.store.identity import load_identity
from briscola_node.store.journal import Journal

# The home of the node that `briscola play` runs for its bots, inside the player's own.
PRACTICE = "practice"


async def sit_down(player: Player, args: argparse.Namespace, others: AsyncExitStack) -> Seat | None:
    """`others` keeps any further node running for as long as the command. The home screen has no seat yet."""
    match args.command:
        case "play":
            return await _practise(player, args, others)
        case "host":
            return await host(player, args)
        case "join" | "watch":
            from briscola_client.cli.tables import choose_table

            return await join(player, args, " ".join(args.where) or await choose_table(player, args))
        case "resume":
            practice = resumes_practice(args.home)
            seat = await player.resume(address=args.where)
            if practice:
                bots = await others.enter_async_context(open_player(args.home / PRACTICE))
                with suppress(Refusal):  # The bots had already finished.
                    await bots.resume(practice.hex(), seat.invite)
            return seat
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


def resumes_practice(home: Path) -> bytes | None:
    """The newest unfinished match, if `briscola play` began it."""
    bots = load_identity(home / PRACTICE)
    with closing(Journal(home)) as journal:
        for match in journal.unfinished()[:1] if bots else ():
            if bots and any(member.key == bots.signer.key for member in match.charter.members):
                return match.match_id
    return None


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


async def _practise(player: Player, args: argparse.Namespace, others: AsyncExitStack) -> Seat:
    """The bots sit at a node of their own, so this is the same game as on a network, and as fair."""
    settings = _settings(args)
    settings.turn_time_ms = args.turn_time or 0
    seat = await player.create_table(args.name, settings, private=True)
    bots = await others.enter_async_context(open_player(args.home / PRACTICE))
    first = await bots.join_table(seat.invite, "", bot=args.against)
    for _ in range(2, args.seats or (4 if args.couples else 2)):
        await first.add_bot(args.against)
    return seat
