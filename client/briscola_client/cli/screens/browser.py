"""Serves the page for --web, and opens the user's browser on it."""

from __future__ import annotations

import asyncio
import os
import sys
from functools import partial

from briscola_client.cli.flags.options import ScreenOptions
from briscola_client.cli.screens import jsonlines, ways_in
from briscola_client.cli.screens.page_backups import PageBackups
from briscola_client.player import Player, Seat
from briscola_client.text.language import _
from briscola_node.net.addresses import split_address
from briscola_node.net.guest_hosts import follow_guest_hosts
from briscola_node.refusal import Code, Refusal

_BROWSER_START_S = 5.0


async def serve_page(
    player: Player, seat: Seat | None, options: ScreenOptions, name: str, backups: PageBackups | None
) -> bool:
    """Serve the page until the person is done with it. Returns whether they are still at an evening's table."""
    from briscola_client import web

    host = split_address(options.listen)[0] if options.listen else ""
    async with web.serve(
        player,
        seat,
        home=options.home,
        name=name,
        guests=options.guests,
        listen_host=host,
        lan_hosts=partial(follow_guest_hosts, host, discovery=not options.no_discovery),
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
            await served.finished(patient=True)
            return served.at_lasting_table
        print(_("Your table is at {url}", url=served.url))
        async with ways_in.printed(served, seat if options.invites_others else None):
            print(_("Keep this running while you play. Ctrl-C leaves."), flush=True)
            if not (backups and backups.imported):  # After an import, the open tab comes back by itself.
                open_browser(served.url)
            await served.finished(patient=True)
        return served.at_lasting_table


def open_running_page(options: ScreenOptions) -> bool:
    """With --web, if another Briscola already serves this home's page, open that page and return True."""
    if not (url := _running_page(options)):
        return False
    if options.json:
        jsonlines.write({"web": {"url": url, "guest_url": "", "running": True}})
    else:
        print(_("Briscola is already running. Your table is at {url}", url=url), flush=True)
        open_browser(url, wait=True)
    return True


def check_no_page_is_running(options: ScreenOptions) -> None:
    """A second node cannot run on the home, so send the person to the page of the first."""
    if url := _running_page(options):
        raise Refusal(
            "Briscola is already running for this home. Go on in its page, or give another --home: {url}",
            Code.HOME_IN_USE,
            url=url,
        )


def _running_page(options: ScreenOptions) -> str:
    if not options.in_browser:
        return ""
    from briscola_client import web

    return web.running_page(options.home)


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
