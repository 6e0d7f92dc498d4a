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


def matches(given: str, secret: str) -> bool:
    return bool(secret) and secrets.compare_digest(given.encode(errors="replace"), secret.encode())


class Door:
    """Its key, which the QR code carries, is good for a place at the owner's table, now or when one is opened.

    A guest is known by a token, and is in one of three states: unknown to the guestbook, *waiting* for a table, or at
    one.
    """

    def __init__(self, player: Player, book: Guestbook, owner: Place, on_change: Callable[[], None]) -> None:
        self._player = player
        self._book = book
        self._owner = owner
        self._on_change = on_change
        self._places: dict[str, Place] = {}
        self._pages: dict[str, int] = {}

    @property
    def places(self) -> list[Place]:
        return list(self._places.values())

    def is_key(self, key: str) -> bool:
        return matches(key, self._book.key)

    def knows(self, token: str) -> bool:
        return token in self._book.entries or token in self._places

    def is_waiting(self, token: str) -> bool:
        return token in self._book.entries and not self.place_of(token).seat

    @property
    def waiting(self) -> list[str]:
        """The names of the guests who have their page open, and no table yet."""
        return [self._book.entries[token].name for token in self._pages if self.is_waiting(token)]

    def place_of(self, token: str) -> Place:
        if token not in self._places:
            self._places[token] = Place(lambda: self._changed(token))
        return self._places[token]

    async def page_opened(self, token: str) -> None:
        self._pages[token] = self._pages.get(token, 0) + 1
        await self._bring(token)
        self._on_change()

    async def page_closed(self, token: str) -> None:
        self._pages[token] -= 1
        if not self._pages[token]:
            del self._pages[token]
            if token not in self._book.entries and (place := self._places.pop(token, None)):
                await place.stop()
        self._on_change()

    async def sit(self, token: str, name: str) -> None:
        """Take a place at the owner's table or, if none is open, wait for the next."""
        name, place = checked_name(name), self.place_of(token)
        async with place.moving:
            if place.busy:
                raise Refusal("Leave your table first.", Code.ALREADY_SEATED)
            if self._owner.seat and self._owner.takes_guests:
                seat = await self._owner.seat.add_guest(name)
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
        """Nobody is to be left in a lobby that will never start. A match in play goes on."""
        await self._stand_where(lambda place: place.in_lobby)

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
        await asyncio.gather(*(place.stop() for place in self.places))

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
            if entry is None or place.seat:
                return
            if entry.ticket:
                with contextlib.suppress(Refusal):
                    return await place.sit(Seat(self._player.service, Ticket(token=entry.ticket)))
            if entry.name and token in self._pages and self._owner.seat and self._owner.takes_guests:
                with contextlib.suppress(Refusal):
                    await place.sit(await self._owner.seat.add_guest(entry.name))

    def _changed(self, token: str) -> None:
        place, entry = self._places.get(token), self._book.entries.get(token)
        if place and place.seat and entry:
            # Somebody who was sent away must ask again, and is not brought to the next table.
            self._book.write(token, None if place.removed else Entry(entry.name, place.seat.token))
        self._on_change()
