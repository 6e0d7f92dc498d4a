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
from briscola_client.cli import jsonlines
from briscola_client.cli.options import HomeScreenOptions, HostOptions, ResumeOptions, ScreenOptions
from briscola_client.cli.page_backups import PageBackups
from briscola_client.player import Player, Seat
from briscola_client.streams import stdin
from briscola_client.text.language import _
from briscola_node.net.addresses import guest_hosts, split_address
from briscola_node.refusal import Code, Refusal

_BROWSER_START_S = 5.0


def has_terminal(options: ScreenOptions) -> bool:
    """Whether the drawn table can be shown."""
    capable = os.environ.get("TERM") != "dumb" and "utf" in (sys.stdout.encoding or "").lower()
    keyboard = bool(sys.stdin) and sys.stdin.isatty() and not stdin.in_background()
    return not (options.json or options.plain) and capable and keyboard and sys.stdout.isatty()


def load(options: ScreenOptions) -> None:
    """Import the screen before the node starts. That takes seconds on a slow disk, and would silence a running node."""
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
    """Textual puts a Windows console's mode back as it exits, when its last codes may still be in our backlog."""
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
            if await _in_browser(player, seat, options, name, backups):
                return  # To leave the seat would be to go home. Stopping the node keeps it.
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
    """Where a bot's faults and remarks go. A drawn table owns the screen, so there the last of them wait."""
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

    A seat that is left gets no more events, so reading them here never waits.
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


async def _in_browser(
    player: Player, seat: Seat | None, options: ScreenOptions, name: str, backups: PageBackups | None
) -> bool:
    """Returns whether the person is still at a lasting table."""
    from briscola_client import web

    host = split_address(options.listen)[0] if options.listen else ""
    async with web.serve(
        player,
        seat,
        home=options.home,
        name=name,
        guests=options.guests,
        listen_host=host,
        lan_hosts=await asyncio.to_thread(guest_hosts, host),
        remember=True,
        backups=backups,
    ) as served:
        if options.json and seat:
            printing = asyncio.create_task(jsonlines.follow(seat, served.url, served.guest_url))
            try:
                await served.finished()
                await asyncio.wait([printing], timeout=0.5)  # The last lines may still be on their way.
            finally:
                printing.cancel()
            return served.at_lasting_table
        if options.json:
            jsonlines.write({"web": {"url": served.url, "guest_url": served.guest_url}})
        else:
            print(_("Your table is at {url}", url=served.url))
            if seat and isinstance(options, HostOptions):
                print(_("Other computers join with: {command}", command=f"briscola join {seat.invite}"))
            if served.guest_url:
                print(_("Phones on this network scan this code, or open {url}", url=served.guest_url))
                print(web.qr_text(served.guest_url))
            print(_("Keep this running while you play. Ctrl-C leaves."), flush=True)
            if not (backups and backups.imported):  # After an import, the open tab comes back by itself.
                open_browser(served.url)
        await served.finished(patient=True)
        return served.at_lasting_table


def open_running_page(options: ScreenOptions) -> bool:
    """If another Briscola serves this home's page, show that. Refusal if this command asks for a table of its own."""
    from briscola_client import web

    if not (url := web.running_page(options.home)):
        return False
    if not isinstance(options, HomeScreenOptions | ResumeOptions):
        raise Refusal(
            "Briscola is already running for this home. Go on in its page, or give another --home: {url}",
            Code.HOME_IN_USE,
            url=url,
        )
    if options.json:
        jsonlines.write({"web": {"url": url, "guest_url": "", "running": True}})
    else:
        print(_("Briscola is already running. Your table is at {url}", url=url), flush=True)
        open_browser(url, wait=True)
    return True


def open_browser(url: str, *, wait: bool = False) -> None:
    """A command that is about to exit must `wait`, or the browser may never be started."""
    # Without a desktop, webbrowser would start a text browser in this very terminal.
    desktop = sys.platform in ("darwin", "win32") or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    if desktop and sys.stdout.isatty():
        import threading
        import webbrowser

        from briscola_client.web import with_ticket

        # Other users of this computer can see the browser's command line.
        opening = threading.Thread(target=webbrowser.open, args=[with_ticket(url)], daemon=True)
        opening.start()
        opening.join(_BROWSER_START_S if wait else 0)
