"""The guests' places, kept in guests.json so that phones find their seats again after the node restarts."""

from __future__ import annotations

import asyncio
import contextlib
import json
import secrets
from collections.abc import Callable
from pathlib import Path

from briscola.v1.player_pb2 import Ticket
from briscola_client.player import Player, Refusal, Seat
from briscola_client.web.place import Place
from briscola_node.files import write_whole

FILE = "guests.json"
VERSION = 1
# Several tables' worth. Older tickets are for matches long over.
MOST_TICKETS = 32


class Guestbook:
    """Knows which seat each guest's page holds.

    A page has a token of its own, which lasts through rematches. The node's ticket for its seat never leaves here.
    """

    def __init__(self, player: Player, home: Path, on_change: Callable[[], None]) -> None:
        self.places: dict[str, Place] = {}
        self._player = player
        self._path = home / FILE
        self._on_change = on_change
        self._finding = asyncio.Lock()
        self.port, self._tickets = _read(self._path)

    async def find(self, token: str) -> Place | None:
        async with self._finding:
            if token not in self.places and token in self._tickets:
                place = Place(self._changed)
                with contextlib.suppress(Refusal):
                    await place.sit(Seat(self._player.service, Ticket(token=self._tickets[token])))
                    self.places[token] = place
            return self.places.get(token)

    def blank(self) -> tuple[str, Place]:
        """A token and a place for a newcomer. They count for nothing until put in `places`."""
        return secrets.token_urlsafe(24), Place(self._changed)

    def keep_port(self, port: int) -> None:
        self.port = port
        self.save()

    def save(self) -> None:
        for token, place in list(self.places.items()):
            self._tickets.pop(token, None)
            if place.seat:
                self._tickets[token] = place.seat.token
            elif not place.moving.locked():
                del self.places[token]
        stored = {"version": VERSION, "port": self.port, "tickets": dict(list(self._tickets.items())[-MOST_TICKETS:])}
        # Without the file, guests lose only the way back after a restart: no reason to stop their match.
        with contextlib.suppress(Refusal):
            write_whole(self._path, json.dumps(stored).encode())

    def _changed(self) -> None:
        self.save()
        self._on_change()


def _read(path: Path) -> tuple[int, dict[str, str]]:
    try:
        stored = json.loads(path.read_bytes())
    except (OSError, ValueError, RecursionError):
        return 0, {}
    match stored:
        case {"version": 1, "port": int(port), "tickets": dict(tickets)} if 0 <= port < 65536:
            return port, {token: ticket for token, ticket in tickets.items() if isinstance(ticket, str)}
    return 0, {}
