"""--matches: a node that keeps playing with nobody watching."""

from __future__ import annotations

import asyncio
import itertools
from contextlib import aclosing, suppress
from datetime import datetime

from briscola_client.backlog import Output
from briscola_client.bots.seat import play_seat
from briscola_client.cli import jsonlines, sitting_down
from briscola_client.cli.options import HostOptions, JoinOptions, ScreenOptions
from briscola_client.cli.screens import report
from briscola_client.jsonform import as_dict
from briscola_client.language import _, listed, printable, render
from briscola_client.player import Player, Seat
from briscola_node.net.invite import read_invite
from briscola_node.refusal import Code, Refusal

RETRY_S = 0.5
# Another node was quicker, or the host is between two tables. That is routine in a series, so nothing is said.
_ROUTINE = (Code.TABLE_FULL, Code.MATCH_STARTED, Code.TABLE_CLOSED)
# These may pass too, but whoever started the series may want to do something about them.
_WORTH_A_WORD = (
    Code.UNREACHABLE,
    Code.WRONG_NODE,
    Code.BUSY,
    Code.TOO_SLOW,
    Code.SEAT_TAKEN,
    Code.ALREADY_SEATED,
    Code.REMOVED,
)


async def play_series(player: Player, options: HostOptions | JoinOptions, name: str, output: Output) -> None:
    if isinstance(options, JoinOptions) and options.invite:
        read_invite(options.invite)  # A mistyped one would be waited for, for ever.
    elif isinstance(options, JoinOptions) and options.no_discovery:
        await player.tables()  # Refuses, with the reason.
    invite = ""
    for number in range(1, options.matches + 1) if options.matches else itertools.count(1):
        # Between matches waiting costs nothing, so a slow reader holds up the series and loses no line.
        while output.half_full:
            await asyncio.sleep(RETRY_S)
        while True:
            if isinstance(options, HostOptions):
                seat = await sitting_down.host(player, options, name, invite)
                if not invite and not options.json:
                    print(_("Other computers join with: {command}", command=f"briscola join {seat.invite}"), flush=True)
                invite = seat.invite
            else:
                seat = await _find_seat(player, options, name)
            if await _play(seat, options, number):
                break


async def _find_seat(player: Player, options: JoinOptions, name: str) -> Seat:
    said = set(_ROUTINE)
    while True:
        given = [options.invite] if options.invite else []
        for invite in given or [table.invite for table in await player.tables() if not table.started]:
            try:
                return await sitting_down.join(player, options, name, invite)
            except Refusal as refusal:
                if given and refusal.code not in (*_ROUTINE, *_WORTH_A_WORD):
                    raise
                if refusal.code not in said:
                    said.add(refusal.code)
                    _say_waiting(refusal)
        await asyncio.sleep(RETRY_S)


def _say_waiting(why: Refusal) -> None:
    # On two lines, because a reason may end in a command to copy.
    report(render(why))
    report(_("Waiting for a table."))


async def _play(seat: Seat, options: ScreenOptions, number: int) -> bool:
    """False if the table closed before a match began."""
    bot = asyncio.create_task(play_seat(seat, options.bot, report)) if options.bot else None
    names: list[str] = []
    try:
        async with aclosing(seat.events()) as events:
            async for event in events:
                if options.json:
                    jsonlines.write(as_dict(event))
                if event.HasField("seated"):
                    names = [printable(name) for name in event.seated.names]
                elif event.HasField("closed"):
                    why = Refusal.from_text(event.closed.text)
                    if names:
                        raise why
                    if why.code not in (Code.TABLE_FULL, Code.MATCH_STARTED):
                        _say_waiting(why)
                    return False
                elif event.HasField("match_ended") and not options.json:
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
