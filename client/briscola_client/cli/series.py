"""--matches: a node that keeps playing with nobody watching."""

from __future__ import annotations

import argparse
import asyncio
import itertools
from contextlib import aclosing, suppress
from datetime import datetime

from briscola_client.bots.seat import play_seat
from briscola_client.cli import jsonlines, sitting_down
from briscola_client.cli.screens import report
from briscola_client.jsonform import as_dict
from briscola_client.language import _, listed, printable, render
from briscola_client.player import Player, Seat
from briscola_node.net.invite import read_invite
from briscola_node.net.tls import Unreached
from briscola_node.refusal import Refusal

RETRY_S = 0.5
# How the refusals begin that the host's next table will mend.
_PASSING = (
    "That table is no longer open",
    "That table is full",
    "The table is full",
    "That node has too many callers",
    "What listens at",
    "The host ",
    "A node with your identity",
    "You have a seat in that match",
    "{name} has",
)


async def play_series(player: Player, args: argparse.Namespace) -> None:
    where = " ".join(getattr(args, "where", ()))
    if where:
        read_invite(where)  # A mistyped one would be waited for, for ever.
    elif args.command == "join" and args.no_discovery:
        await player.tables()  # Refuses, with the reason.
    invite = ""
    for number in itertools.count(1) if args.matches == 0 else range(1, args.matches + 1):
        while True:
            if args.command == "host":
                seat = await sitting_down.host(player, args, invite)
                if not invite and not args.json:
                    print(_("Other computers join with: {command}", command=f"briscola join {seat.invite}"), flush=True)
                invite = seat.invite
            else:
                seat = await _find_seat(player, args, where)
            if await _play(seat, args, number):
                break


async def _find_seat(player: Player, args: argparse.Namespace, where: str) -> Seat:
    said: set[str] = set()
    while True:
        for invite in [where] if where else [table.invite for table in await player.tables() if not table.started]:
            try:
                return await sitting_down.join(player, args, invite)
            except Refusal as refusal:
                if where and not (isinstance(refusal, Unreached) or refusal.template.startswith(_PASSING)):
                    raise
                if refusal.template not in said:
                    said.add(refusal.template)
                    report(_("{reason} Waiting for a table.", reason=render(refusal)))
        await asyncio.sleep(RETRY_S)


async def _play(seat: Seat, args: argparse.Namespace, number: int) -> bool:
    """False if the table closed before a match began."""
    bot = asyncio.create_task(play_seat(seat, args.bot, report)) if args.bot else None
    names: list[str] = []
    try:
        async with aclosing(seat.events()) as events:
            async for event in events:
                if args.json:
                    jsonlines.write(as_dict(event))
                if event.HasField("seated"):
                    names = [printable(name) for name in event.seated.names]
                elif event.HasField("closed"):
                    if not names:
                        report(_("{reason} Waiting for a table.", reason=render(event.closed.text)))
                        return False
                    raise Refusal.from_text(event.closed.text)
                elif event.HasField("match_ended") and not args.json:
                    outcome = " ".join(map(render, event.match_ended.explanation))
                    line = _("Match {number}, {names}: {outcome}", number=number, names=listed(names), outcome=outcome)
                    print(f"{datetime.now():%Y-%m-%d %H:%M:%S} {line}", flush=True)
    finally:
        if bot:
            bot.cancel()
            await asyncio.gather(bot, return_exceptions=True)
        with suppress(Refusal):
            await seat.leave()
    return True
