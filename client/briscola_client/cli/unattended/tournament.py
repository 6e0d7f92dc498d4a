"""`briscola host --tournament`: show a tournament that the node keeps, and write its report."""

from __future__ import annotations

import asyncio
from contextlib import aclosing, suppress
from pathlib import Path

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from briscola.v1.events_pb2 import Event, Standings
from briscola_client.cli.flags.options import ScreenOptions
from briscola_client.cli.screens import jsonlines
from briscola_client.cli.screens.showing import has_terminal, report, show
from briscola_client.player import Player, Seat
from briscola_client.streams.jsonform import as_dict
from briscola_client.text.language import _, render
from briscola_client.view import tournament as words
from briscola_client.view.cast import introduced
from briscola_node.refusal import Refusal
from briscola_node.table.tournament.standings import ENDED, standings

# The entrants leave as soon as they have the final standings. The keeper stays at most this long for them.
FAREWELL_S = 5.0
LOOK_AGAIN_S = 1.0


def has_screen(options: ScreenOptions) -> bool:
    """Whether somebody is there to press Start. Otherwise the tournament is only printed."""
    return options.in_browser or has_terminal(options) or (options.stays and not options.json)


async def keep(player: Player, table: Seat, options: ScreenOptions, name: str, out: Path | None) -> None:
    """A screen goes on showing the podium until it is closed. Printed lines stop when the tournament is over."""
    on_screen = has_screen(options)
    ending = asyncio.create_task(_see_to_end(table, out))
    showing = asyncio.create_task(
        show(player, table, options, name=name, notice="") if on_screen else _print_lines(table, options)
    )
    try:
        await asyncio.wait([ending, showing], return_when=asyncio.FIRST_COMPLETED)
        await asyncio.wait([showing], timeout=None if on_screen else FAREWELL_S)
        if showing.done():
            showing.result()
    finally:
        showing.cancel()
        await asyncio.gather(showing, return_exceptions=True)
        await _finish(table, options, ending, out)


async def _see_to_end(table: Seat, out: Path | None) -> Standings:
    async with aclosing(table.events(linger=True)) as events:
        async for event in events:
            if event.tournament.state in ENDED:
                break
    # The events end early if the organiser leaves the table in the page, while the tournament goes on.
    while (results := await table.tournament()).state not in ENDED:
        await asyncio.sleep(LOOK_AGAIN_S)
    if out:
        await _write_report(table, out)
    return await asyncio.to_thread(standings, results)


async def _finish(table: Seat, options: ScreenOptions, ending: asyncio.Task[Standings], out: Path | None) -> None:
    results = None
    with suppress(Refusal):  # The table has closed.
        results = await table.tournament()
    if results and results.state not in ENDED:
        ending.cancel()
        await asyncio.gather(ending, return_exceptions=True)
        if out and results.played:
            await _write_report(table, out)
        report(_("The tournament is not over. To go on, run the same command again."))
        return
    with suppress(Refusal):  # It was closed before it began.
        final = await ending
        if options.json:
            jsonlines.write(as_dict(Event(standings=final)))
        elif final.bots:
            print_standings(final)
        await table.close_table()


async def _write_report(table: Seat, out: Path) -> None:
    from briscola_client.arena.folder import PAGE
    from briscola_client.arena.tournament_report import write_tournament

    results, settings = await table.tournament(), (await table.view()).table.settings
    if not results.entrants:
        return
    try:
        await asyncio.to_thread(write_tournament, out, results, settings)
    except Refusal as refusal:  # The standings must still be printed.
        report(render(refusal))
    else:
        report(_("The report is {path}", path=out / PAGE))


async def _print_lines(table: Seat, options: ScreenOptions) -> None:
    """Returns when the tournament is over and its entrants have gone. Raises Refusal if its table closes first."""
    obeying = asyncio.create_task(jsonlines.obey(table, asyncio.Event())) if options.json else None
    lines, over, others = _Lines(), False, True
    try:
        async with aclosing(table.events(linger=True)) as events:
            async for event in events:
                if not options.json:
                    lines.print(event)
                elif event.HasField("standings"):
                    # Programs take `standings` for the final result, so those before it are printed under another key.
                    jsonlines.write({"standings_so_far": as_dict(event.standings)})
                else:
                    jsonlines.write(as_dict(event))
                if event.HasField("closed") and not over:
                    raise Refusal.from_text(event.closed.text)
                if event.HasField("evening"):
                    others = any(one.ready and not (one.local or one.away or one.left) for one in event.evening.people)
                if (over := over or event.standings.final) and not others:
                    return
    finally:
        if obeying:
            obeying.cancel()


class _Lines:
    """A tournament for a terminal that nobody types at."""

    def __init__(self) -> None:
        self._view: words.TournamentView | None = None
        self._invite = ""

    def print(self, event: Event) -> None:
        lines = []
        if event.HasField("table") and event.table.invite != self._invite:
            self._invite = event.table.invite
            command = f"briscola join {self._invite} --bot BOT --matches 0"
            lines = [_("Each entrant joins with: {command}", command=command)]
        elif event.HasField("tournament"):
            before, self._view = self._view, words.TournamentView(event.tournament)
            lines = words.news(before, self._view)
        for line in lines:
            print(line, flush=True)


def print_standings(standings: Standings) -> None:
    figures = _("Score"), _("Rating"), _("Games"), _("Forfeits"), _("Faults")
    table = Table(_("Players"), *(Column(title, justify="right") for title in figures), box=box.SIMPLE_HEAD)
    for line in standings.bots:
        rating = f"{line.rating:.0f}±{line.rating_high - line.rating:.0f}"
        counts = map(str, (line.games, line.forfeits, line.faults))
        table.add_row(Text(introduced(line.name)), f"{line.score:.1%}", rating, *counts)
    Console(highlight=False).print(table)
