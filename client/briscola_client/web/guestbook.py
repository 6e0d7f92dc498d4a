"""The guests' link and their seats, kept in guests.json so that phones find both again after the node restarts."""

from __future__ import annotations

import contextlib
import json
import secrets
from pathlib import Path
from typing import Any, NamedTuple

from briscola_client.player import Refusal
from briscola_node.files import read_whole, write_whole

FILE = "guests.json"
VERSION = 1
# More than a table, its bench and its watchers come to.
MOST_ENTRIES = 200
# Ten of these are fifty bits, in letters and digits that can be read aloud and typed.
_KEY_LETTERS = "abcdefghijkmnpqrstuvwxyz23456789"
_KEY_LENGTH = 10


class Entry(NamedTuple):
    """A guest's name, and the node's ticket for their seat. One with no ticket is waiting for a table."""

    # Empty for a television. None if release 1.0 wrote the entry, or the guest cancelled while a seat was kept.
    # That guest must give a name again at a new table.
    name: str | None
    ticket: str = ""


class Guestbook:
    """What is remembered of an evening's guests. Each has a token of its own: the node's ticket never leaves here."""

    def __init__(self, home: Path) -> None:
        self._path = home / FILE
        self.port = 0
        # What the QR code carries. It is empty while phones are turned off.
        self.key = ""
        self.entries: dict[str, Entry] = {}
        with contextlib.suppress(OSError, ValueError, RecursionError):
            self._take(json.loads(read_whole(self._path)))

    def open(self, port: int) -> None:
        self.port = port
        self.key = self.key or "".join(secrets.choice(_KEY_LETTERS) for _letter in range(_KEY_LENGTH))
        self._save()

    def close(self) -> None:
        """The evening is over: its link and its tokens open nothing any more."""
        self.key, self.entries = "", {}
        self._save()

    def write(self, token: str, entry: Entry | None) -> None:
        if self.entries.get(token) == entry:
            return
        self.entries.pop(token, None)
        if entry:
            if len(self.entries) >= MOST_ENTRIES:
                # The oldest goes, and one that holds no seat before any that does.
                del self.entries[min(self.entries, key=lambda old: bool(self.entries[old].ticket))]
            self.entries[token] = entry
        self._save()

    def _take(self, stored: Any) -> None:
        match stored:
            case {"version": 1, "port": int(port), "tickets": dict(tickets)} if 0 <= port < 65536:
                # Release 1.0 wrote neither names nor the key.
                names, key = stored.get("names"), stored.get("key")
                self.port = port
                if isinstance(key, str) and len(key) == _KEY_LENGTH and set(key) <= set(_KEY_LETTERS):
                    self.key = key
                for token, ticket in tickets.items():
                    name = names.get(token) if isinstance(names, dict) else None
                    if isinstance(ticket, str) and isinstance(name, str | None):
                        self.entries[token] = Entry(name, ticket)

    def _save(self) -> None:
        stored = {
            "version": VERSION,
            "port": self.port,
            "key": self.key,
            "tickets": {token: entry.ticket for token, entry in self.entries.items()},
            "names": {token: entry.name for token, entry in self.entries.items()},
        }
        # Without the file, guests lose only the way back after a restart: no reason to stop their match.
        with contextlib.suppress(Refusal):
            write_whole(self._path, json.dumps(stored).encode())
