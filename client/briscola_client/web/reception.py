"""The way in for guests: which phone holds which seat, and how guests follow the node's owner from table to table."""

from __future__ import annotations

import asyncio
import contextlib
from collections.abc import AsyncIterator, Awaitable, Callable

from briscola.v1.player_pb2 import Ticket
from briscola_client.player import Player, Refusal, Seat
from briscola_client.web.guard import is_secret
from briscola_client.web.guestbook import Entry, Guestbook
from briscola_client.web.viewpoint import Viewpoint
from briscola_node.names import checked_name
from briscola_node.refusal import Code

# A page that is reloading is back within this time, and nobody need hear that it was away.
AWAY_AFTER_S = 3.0
_OWNER = ""  # In place of a token. No guest's is empty.


async def _after_reloading(tell_presence: Callable[[], Awaitable[None]]) -> None:
    await asyncio.sleep(AWAY_AFTER_S)
    await tell_presence()


class Reception:
    """Its key, which the QR code carries, lets a guest sit at the owner's table, now or when one is opened.

    A guest is known by a token, and is in one of three states: unknown to the guestbook, *waiting* for a table, or at
    one. After a restart, a waiting guest may have a seat *kept* at a table that the owner has yet to go back to.
    A television is a guest with no name.
    """

    def __init__(self, player: Player, book: Guestbook, owner: Viewpoint, on_change: Callable[[], None]) -> None:
        self._player = player
        self._book = book
        self._owner = owner
        self._on_change = on_change
        self._viewpoints: dict[str, Viewpoint] = {}
        self._pages: dict[str, int] = {}
        self._owners_pages = 0
        self._kept: dict[str, str] = {}  # By ticket, for the tables that are stored: "match" or "table".
        self._going_away: dict[str, asyncio.Task[None]] = {}

    @property
    def viewpoints(self) -> list[Viewpoint]:
        return list(self._viewpoints.values())

    def is_key(self, key: str) -> bool:
        return is_secret(key, self._book.key)

    def knows(self, token: str) -> bool:
        return token in self._book.entries or token in self._viewpoints

    def is_waiting(self, token: str) -> bool:
        entry = self._book.entries.get(token)
        return entry is not None and entry.name is not None and not self.viewpoint_of(token).seat

    def kept_for(self, token: str) -> str:
        """Whether a guest with no table has a seat kept in a "match", or a place at a "table". Usually neither."""
        entry = self._book.entries.get(token)
        return self._kept.get(entry.ticket, "") if entry and not self.viewpoint_of(token).seat else ""

    @property
    def waiting(self) -> list[str]:
        """The names of the guests who have their page open, and no table yet."""
        names = [self._book.entries[token].name for token in self._pages if self.is_waiting(token)]
        return [name for name in names if name]

    @property
    def seated(self) -> int:
        """How many guests are at a table or on its bench."""
        entries = self._book.entries.items()
        return sum(
            bool(entry.name) and token in self._viewpoints and self._viewpoints[token].busy for token, entry in entries
        )

    def viewpoint_of(self, token: str) -> Viewpoint:
        if token not in self._viewpoints:
            self._viewpoints[token] = Viewpoint(lambda: self._changed(token))
        return self._viewpoints[token]

    async def page_opened(self, token: str) -> None:
        self._pages[token] = self._pages.get(token, 0) + 1
        if going := self._going_away.pop(token, None):
            going.cancel()
        await self._bring(token)
        self._on_change()

    async def page_closed(self, token: str) -> None:
        self._pages[token] -= 1
        if not self._pages[token]:
            del self._pages[token]
            if token not in self._book.entries and (viewpoint := self._viewpoints.pop(token, None)):
                await viewpoint.stop()
            else:
                self._going_away[token] = asyncio.create_task(_after_reloading(lambda: self._tell_presence(token)))
        self._on_change()

    @contextlib.asynccontextmanager
    async def owners_page(self) -> AsyncIterator[None]:
        """An owner who closes the last tab is shown as away, like a guest."""
        self._owners_pages += 1
        try:
            if going := self._going_away.pop(_OWNER, None):
                going.cancel()
                await self._tell_owners_presence()
            yield
        finally:
            self._owners_pages -= 1
            if not self._owners_pages:
                self._going_away[_OWNER] = asyncio.create_task(_after_reloading(self._tell_owners_presence))

    async def _tell_owners_presence(self) -> None:
        # A tournament calls nobody who is away, and its player may have left a program to play with the tab closed.
        if self._owner.view.evening.table.options.start == "host":
            await self._owner.set_away(not self._owners_pages)

    async def sit(self, token: str, name: str, *, watch: bool) -> None:
        """Sit at the owner's table or, if none is open, wait for the next."""
        name, viewpoint = "" if watch else checked_name(name), self.viewpoint_of(token)
        async with viewpoint.moving:
            if viewpoint.busy:
                raise Refusal("Leave your table first.", Code.ALREADY_SEATED)
            if self._owner.seat and self._owner.takes_guests:
                seat = await self._owner.seat.add_guest(name, watch=watch)
                await viewpoint.leave()
                self._book.write(token, Entry(name, seat.token))
                await viewpoint.sit(seat)
            else:
                ticket = self._kept_ticket(token)
                await viewpoint.leave()
                self._book.write(token, Entry(name, ticket))
                self._on_change()

    async def leave(self, token: str) -> None:
        viewpoint = self.viewpoint_of(token)
        async with viewpoint.moving:
            # A stored table cannot be told that its guest has gone. Without the ticket, nobody could ever tell it.
            ticket = self._kept_ticket(token)
            await viewpoint.leave()
            self._book.write(token, Entry(None, ticket) if ticket else None)
            self._on_change()

    async def owner_left(self) -> None:
        """Take the guests from the table too, since nobody would be there to start a match for them.

        They stay if they are in the middle of a match or a tournament, or if a player at another node is there to host.
        """
        evening = self._owner.view.evening
        closes = evening.board is not None and evening.board.organiser and not evening.board.under_way
        if closes or not any(person.kind == "player" and not person.local for person in evening.present):
            await self._stand_where(lambda viewpoint: viewpoint.busy and not viewpoint.must_stay)

    async def owner_sat(self) -> None:
        """The guests come along, or find the seats that they had before a restart."""
        if self._owner.takes_guests:
            await self._stand_where(
                lambda viewpoint: not viewpoint.must_stay and not viewpoint.shares_table_with(self._owner)
            )
        for token in list(self._book.entries):  # One by one, so that they sit in the order in which they came.
            await self._bring(token)

    async def close(self) -> None:
        """Send every guest away."""
        for token in list(self._viewpoints):
            await self.leave(token)
        self._book.close()

    async def stop(self) -> None:
        for going in self._going_away.values():
            going.cancel()
        await asyncio.gather(
            *(viewpoint.stop() for viewpoint in self.viewpoints), *self._going_away.values(), return_exceptions=True
        )

    def _kept_ticket(self, token: str) -> str:
        return self._book.entries[token].ticket if self.kept_for(token) else ""

    async def _stand_where(self, wanted: Callable[[Viewpoint], bool]) -> None:
        for token, viewpoint in list(self._viewpoints.items()):
            async with viewpoint.moving:
                if viewpoint.seat and wanted(viewpoint) and (entry := self._book.entries.get(token)):
                    await viewpoint.leave()
                    self._book.write(token, Entry(entry.name))

    async def _bring(self, token: str) -> None:
        """Seat a waiting guest, if there is a table. Otherwise they go on waiting, and keep any ticket."""
        viewpoint = self.viewpoint_of(token)
        async with viewpoint.moving:
            entry = self._book.entries.get(token)
            if entry and entry.ticket and not viewpoint.seat:
                try:
                    await viewpoint.sit(Seat(self._player.service, Ticket(token=entry.ticket)))
                except Refusal:
                    self._kept = {
                        client.ticket.token: "match" if stored.match_id else "table"
                        for stored in await self._player.open_tables()
                        for client in stored.clients
                    }
            table = self._owner.seat if self._owner.takes_guests else None
            if table and entry and token in self._pages and self.is_waiting(token):
                with contextlib.suppress(Refusal):
                    await viewpoint.sit(await table.add_guest(entry.name or "", watch=not entry.name))
        await self._tell_presence(token)

    async def _tell_presence(self, token: str) -> None:
        if viewpoint := self._viewpoints.get(token):
            await viewpoint.set_away(token not in self._pages)

    def _changed(self, token: str) -> None:
        viewpoint, entry = self._viewpoints.get(token), self._book.entries.get(token)
        if viewpoint and viewpoint.seat and entry:
            # Somebody who was sent away must ask again, and is not brought to the next table.
            self._book.write(token, None if viewpoint.removed else Entry(entry.name, viewpoint.seat.token))
        self._on_change()
