"""What --web prints of how others get in. It is printed again whenever the computer's address changes."""

from __future__ import annotations

import asyncio
import contextlib
from collections.abc import AsyncIterator
from typing import TYPE_CHECKING

from briscola_client.player import Refusal, Seat
from briscola_client.text.language import _

if TYPE_CHECKING:
    from briscola_client.web import Served


@contextlib.asynccontextmanager
async def printed(served: Served, seat: Seat | None) -> AsyncIterator[None]:
    """Print the seat's invite, if one is given, and the guests' code. Keep both up to date until the block ends."""
    if seat:
        _print_invite(seat.invite)
    _print_code(served)
    tasks = [asyncio.create_task(_follow_code(served, served.guest_url))]
    tasks += [asyncio.create_task(_follow_invite(seat))] if seat else []
    try:
        yield
    finally:
        for task in tasks:
            task.cancel()


def _print_invite(invite: str) -> None:
    print(_("Other computers join with: {command}", command=f"briscola join {invite}"), flush=True)


def _print_code(served: Served) -> None:
    from briscola_client.web import qr_text

    if not served.guest_links:
        return
    if served.guest_links[0]["qr"]:
        print(_("Phones on this network scan this code, or open {url}", url=served.guest_url))
        print(qr_text(served.guest_url), flush=True)
    else:
        print(_("This computer is on no network. The code for phones appears when it joins one."), flush=True)


async def _follow_code(served: Served, last: str) -> None:
    async for url in served.follow_guest_url():
        if url != last:
            last = url
            _print_code(served)


async def _follow_invite(seat: Seat) -> None:
    last = seat.invite
    with contextlib.suppress(Refusal):  # The table has closed, which the page says.
        async with contextlib.aclosing(seat.events(linger=True)) as events:
            async for event in events:
                if event.HasField("table") and event.table.invite != last:
                    last = event.table.invite
                    _print_invite(last)
