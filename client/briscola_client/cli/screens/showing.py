"""Chooses what shows the table: JSON lines, a browser, the terminal, or plain lines."""

from __future__ import annotations

import asyncio
import os
import sys
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack, aclosing, contextmanager
from importlib import import_module

from briscola.v1.player_pb2 import Ticket
from briscola_client.cli.flags.options import ScreenOptions
from briscola_client.cli.screens import browser, jsonlines
from briscola_client.cli.screens.page_backups import PageBackups
from briscola_client.player import Player, Seat
from briscola_client.streams import stdin
from briscola_node.refusal import Refusal


def has_terminal(options: ScreenOptions) -> bool:
    """Whether the drawn table can be shown."""
    capable = os.environ.get("TERM") != "dumb" and "utf" in (sys.stdout.encoding or "").lower()
    keyboard = bool(sys.stdin) and sys.stdin.isatty() and not stdin.in_background()
    return not (options.json or options.plain) and capable and keyboard and sys.stdout.isatty()


def load(options: ScreenOptions) -> None:
    """Import the screen before the node starts. On a slow disk that takes seconds, in which a node could not answer."""
    if options.in_browser:
        import_module("briscola_client.web")
    elif has_terminal(options):
        import_module("briscola_client.terminal.app")
        _keep_escape_codes_working()
    elif not options.json:
        from briscola_client.plain.console import needs_editor

        if needs_editor():
            import_module("briscola_client.plain.editor")


def _keep_escape_codes_working() -> None:
    """Turn on escape codes in a Windows console, before Textual does.

    As it exits, Textual restores the mode that it found. Its last escape codes may still be in our backlog by then, and
    a console with them turned off would print them as text.
    """
    if sys.platform == "win32":
        from textual.drivers import win32

        win32.set_console_mode(
            sys.stdout, win32.get_console_mode(sys.stdout) | win32.ENABLE_VIRTUAL_TERMINAL_PROCESSING
        )


async def show(
    player: Player,
    seat: Seat | None,
    options: ScreenOptions,
    *,
    name: str,
    notice: str,
    backups: PageBackups | None = None,
) -> None:
    """Returns when the user is done. Raises Refusal if the table closed with no result."""
    drawn = not options.in_browser and has_terminal(options)
    reports = ExitStack()
    tasks: list[asyncio.Task[None]] = []
    if seat and options.bot:
        seat = BotSeat(seat, options.bot, reports.enter_context(bots_reports(options)), tasks)
    try:
        if options.in_browser:
            if await browser.serve_page(player, seat, options, name, backups):
                return  # Leaving would give up the place at the table. If the node just stops, it can be resumed.
        elif drawn:
            from briscola_client import terminal

            await terminal.run(
                player,
                seat,
                home=options.home,
                name=name,
                decides=not options.bot,
                notice=notice,
            )
        elif seat and options.json:
            await jsonlines.follow(seat)
        elif seat:
            from briscola_client import plain

            await plain.follow(seat, decides=not options.bot)
        if seat:
            await _raise_if_closed(seat)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        reports.close()


@contextmanager
def bots_reports(options: ScreenOptions) -> Iterator[Callable[[str], None]]:
    """Gives the function that reports a bot's faults and remarks.

    Printing would spoil the drawn terminal table, so under it the last few are kept, and printed when it closes.
    """
    held: deque[str] = deque(maxlen=20)
    try:
        yield held.append if not options.in_browser and has_terminal(options) else report
    finally:
        for line in held:
            report(line)


def report(line: str) -> None:
    print(line, file=sys.stderr, flush=True)


class BotSeat(Seat):
    """A seat that a bot plays, at rematches too."""

    def __init__(self, seat: Seat, spec: str, report: Callable[[str], None], tasks: list[asyncio.Task[None]]) -> None:
        from briscola_client.bots.seat import play_every_match

        super().__init__(seat.service, Ticket(token=seat.token, invite=seat.invite))
        self._playing = spec, report, tasks
        tasks.append(asyncio.create_task(play_every_match(seat, spec, report)))

    async def rematch(self) -> Seat:
        return BotSeat(await super().rematch(), *self._playing)


async def _raise_if_closed(seat: Seat) -> None:
    """Leave the seat, and raise the reason if its table closed with no result.

    Once the seat is left its events end, so the loop below reads the past ones and never waits for more.
    """
    closed = None
    try:
        await seat.leave()
        async with aclosing(seat.events()) as events:
            async for event in events:
                closed = event.closed.text if event.HasField("closed") else None
    except Refusal:
        return  # After many rematches, the node has forgotten this first seat.
    if closed:
        raise Refusal.from_text(closed)
