"""The way in for guests: which phone holds which seat, and how they follow their host from table to table."""

from __future__ import annotations

import asyncio
import contextlib
import secrets
from collections.abc import Callable

from briscola.v1.player_pb2 import Ticket
from briscola_client.player import Player, Refusal, Seat
from briscola_client.web.guestbook import Entry, Guestbook
from briscola_client.web.place import Place
from briscola_node.names import checked_name
from briscola_node.refusal import Code

# A page that is reloading is back within this time, and nobody need hear that it was away.
AWAY_AFTER_S = 3.0


def matches(given: str, secret: str) -> bool:
    return bool(secret) and secrets.compare_digest(given.encode(errors="replace"), secret.encode())


class Door:
    """Its key, which the QR code carries, is good for a place at the owner's table, now or when one is opened.

    A guest is known by a token, and is in one of three states: unknown to the guestbook, *waiting* for a table, or at
    one. A television is a guest with no name.
    """

    def __init__(self, player: Player, book: Guestbook, owner: Place, on_change: Callable[[], None]) -> None:
        self._player = player
        self._book = book
        self._owner = owner
        self._on_change = on_change
        self._places: dict[str, Place] = {}
        self._pages: dict[str, int] = {}
        self._going_away: dict[str, asyncio.Task[None]] = {}

    @property
    def places(self) -> list[Place]:
        return list(self._places.values())

    def is_key(self, key: str) -> bool:
        return matches(key, self._book.key)

    def knows(self, token: str) -> bool:
        return token in self._book.entries or token in self._places

    def is_waiting(self, token: str) -> bool:
        entry = self._book.entries.get(token)
        return entry is not None and entry.name is not None and not self.place_of(token).seat

    @property
    def waiting(self) -> list[str]:
        """The names of the guests who have their page open, and no table yet."""
        names = [self._book.entries[token].name for token in self._pages if self.is_waiting(token)]
        return [name for name in names if name]

    @property
    def seated(self) -> int:
        """How many guests are at a table or on its bench."""
        entries = self._book.entries.items()
        return sum(bool(entry.name) and token in self._places and self._places[token].busy for token, entry in entries)

    def place_of(self, token: str) -> Place:
        if token not in self._places:
            self._places[token] = Place(lambda: self._changed(token))
        return self._places[token]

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
            if token not in self._book.entries and (place := self._places.pop(token, None)):
                await place.stop()
            else:
                self._going_away[token] = asyncio.create_task(self._tell_presence(token, AWAY_AFTER_S))
        self._on_change()

    async def sit(self, token: str, name: str, *, watch: bool) -> None:
        """Take a place at the owner's table or, if none is open, wait for the next."""
        name, place = "" if watch else checked_name(name), self.place_of(token)
        async with place.moving:
            if place.busy:
                raise Refusal("Leave your table first.", Code.ALREADY_SEATED)
            if self._owner.seat and self._owner.takes_guests:
                seat = await self._owner.seat.add_guest(name, watch=watch)
                await place.leave()
                self._book.write(token, Entry(name, seat.token))
                await place.sit(seat)
            else:
                await place.leave()
                self._book.write(token, Entry(name))
                self._on_change()

    async def leave(self, token: str) -> None:
        place = self.place_of(token)
        async with place.moving:
            await place.leave()
            self._book.write(token, None)
            self._on_change()

    async def host_left(self) -> None:
        """Nobody is left where no match can start. One that is in play goes on, as does another player's table."""
        evening = self._owner.view.evening
        if not any(person.kind == "player" and not person.local for person in evening.present):
            await self._stand_where(lambda place: place.busy and not place.in_match)

    async def host_sat(self) -> None:
        """The guests come along, or find the seats that they had before a restart."""
        if self._owner.takes_guests:
            await self._stand_where(lambda place: not place.in_match and not place.shares_table_with(self._owner))
        for token in list(self._book.entries):  # One by one, so that they sit in the order in which they came.
            await self._bring(token)

    async def close(self) -> None:
        """Send every guest away."""
        for token in list(self._places):
            await self.leave(token)
        self._book.close()

    async def stop(self) -> None:
        for going in self._going_away.values():
            going.cancel()
        await asyncio.gather(
            *(place.stop() for place in self.places), *self._going_away.values(), return_exceptions=True
        )

    async def _stand_where(self, wanted: Callable[[Place], bool]) -> None:
        for token, place in list(self._places.items()):
            async with place.moving:
                if place.seat and wanted(place) and (entry := self._book.entries.get(token)):
                    await place.leave()
                    self._book.write(token, Entry(entry.name))

    async def _bring(self, token: str) -> None:
        """Seat a waiting guest, if there is a place. Otherwise they go on waiting, and keep any ticket."""
        place = self.place_of(token)
        async with place.moving:
            entry = self._book.entries.get(token)
            if entry and entry.ticket and not place.seat:
                with contextlib.suppress(Refusal):
                    await place.sit(Seat(self._player.service, Ticket(token=entry.ticket)))
            table = self._owner.seat if self._owner.takes_guests else None
            if table and entry and token in self._pages and self.is_waiting(token):
                with contextlib.suppress(Refusal):
                    await place.sit(await table.add_guest(entry.name or "", watch=not entry.name))
        await self._tell_presence(token)

    async def _tell_presence(self, token: str, after_s: float = 0) -> None:
        await asyncio.sleep(after_s)
        if (place := self._places.get(token)) and place.seat and place.view.evening.lasts:
            with contextlib.suppress(Refusal):  # The table has closed.
                await place.seat.set_away(token not in self._pages)

    def _changed(self, token: str) -> None:
        place, entry = self._places.get(token), self._book.entries.get(token)
        if place and place.seat and entry:
            # Somebody who was sent away must ask again, and is not brought to the next table.
            self._book.write(token, None if place.removed else Entry(entry.name, place.seat.token))
        self._on_change()
