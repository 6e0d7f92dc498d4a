"""`briscola host --league`: keep a league, and show it."""

from __future__ import annotations

import asyncio
from contextlib import aclosing, suppress

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from briscola.v1.events_pb2 import Event, Standings
from briscola_client.cli.flags.options import ScreenOptions
from briscola_client.cli.screens import jsonlines
from briscola_client.cli.screens.showing import has_terminal, show
from briscola_client.league.keeper import Keeper
from briscola_client.player import Player, Seat
from briscola_client.streams.jsonform import as_dict
from briscola_client.text.language import _, printable
from briscola_node.refusal import Refusal

# The entrants leave as soon as they have the final standings. The keeper stays at most this long for them.
FAREWELL_S = 5.0


async def keep_league(
    player: Player, table: Seat, options: ScreenOptions, name: str, entrants: int, games: int
) -> None:
    keeping = asyncio.create_task(Keeper(table, entrants, games).run())
    on_screen = options.in_browser or has_terminal(options)
    # A screen goes on showing the final standings until it is closed. Printed lines stop when the league is over.
    showing = asyncio.create_task(
        show(player, table, options, name=name, notice="") if on_screen else _print_lines(table, options)
    )
    try:
        await asyncio.wait([keeping, showing], return_when=asyncio.FIRST_COMPLETED)
        if keeping.done():
            keeping.result()
            await asyncio.wait([showing], timeout=None if on_screen else FAREWELL_S)
        if showing.done():
            showing.result()
    finally:
        keeping.cancel()
        showing.cancel()
        final, _shown = await asyncio.gather(keeping, showing, return_exceptions=True)
        if isinstance(final, Standings):
            _print_standings(final, options)
        with suppress(Refusal):
            await table.close_table()


async def _print_lines(table: Seat, options: ScreenOptions) -> None:
    """Returns when the league is over and its entrants have gone."""
    arrived: set[str] = set()
    over = False
    async with aclosing(table.events(linger=True)) as events:
        async for event in events:
            if event.HasField("standings"):
                over = event.standings.final
                if options.json:
                    # Programs take `standings` for the final result, so those before it are printed under another key.
                    jsonlines.write({"standings_so_far": as_dict(event.standings)})
                elif event.standings.played:
                    print(_progress(event.standings), flush=True)
            elif options.json:
                jsonlines.write(as_dict(event))
            elif event.HasField("table"):
                command = f"briscola join {table.invite} --bot BOT --matches 0"
                print(_("Each entrant joins with: {command}", command=command), flush=True)
            if event.HasField("evening"):
                people = [one for one in event.evening.people if one.ready and not (one.local or one.away or one.left)]
                for person in people:
                    if person.id not in arrived and not options.json:
                        print(_("{name} has joined.", name=printable(person.name)), flush=True)
                    arrived.add(person.id)
                if over and not people:
                    return


def _progress(standings: Standings) -> str:
    leader = standings.bots[0]
    return _(
        "{played} of {planned} matches played. {name} leads with {score}.",
        played=standings.played,
        planned=standings.planned,
        name=printable(leader.name),
        score=f"{leader.score:.0%}",
    )


def _print_standings(standings: Standings, options: ScreenOptions) -> None:
    if options.json:
        jsonlines.write(as_dict(Event(standings=standings)))
    else:
        print_standings(standings)


def print_standings(standings: Standings) -> None:
    figures = _("Score"), _("Rating"), _("Games"), _("Forfeits"), _("Faults")
    table = Table(_("Bot"), *(Column(title, justify="right") for title in figures), box=box.SIMPLE_HEAD)
    for line in standings.bots:
        rating = f"{line.rating:.0f}±{line.rating_high - line.rating:.0f}"
        counts = map(str, (line.games, line.forfeits, line.faults))
        table.add_row(Text(printable(line.name)), f"{line.score:.1%}", rating, *counts)
    Console(highlight=False).print(table)
