"""The address of the owner's page, kept in page.json.

The port and the key are the same on every run, so a tab that was left open finds the node again. With the token, a
second `briscola --web` opens the page of the first. owner_secrets.py explains those two secrets.
"""

from __future__ import annotations

import contextlib
import json
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import filelock

from briscola_client.player import Refusal
from briscola_node.files import read_whole, write_whole

FILE = "page.json"
# Held while the page is served. It is a lock, and not a note in the file, so that it ends when the process dies.
LOCK = "page.lock"
VERSION = 1
_SHORTEST_SECRET = 24


class Bookmark(NamedTuple):
    """The key is empty in a file from before there were keys."""

    port: int
    token: str
    key: str

    @property
    def url(self) -> str:
        # After the #, a token is in no request line, log or Referer.
        return f"http://127.0.0.1:{self.port}/#{self.token}"


def read(home: Path) -> Bookmark | None:
    try:
        stored = json.loads(read_whole(home / FILE))
    except (OSError, ValueError, RecursionError):
        return None
    match stored:
        case {"version": 1, "port": int(port), "token": token} if 0 < port < 65536 and _is_secret(token):
            return Bookmark(port, token, stored["key"] if _is_secret(stored.get("key")) else "")
    return None


def _is_secret(stored: object) -> bool:
    return isinstance(stored, str) and len(stored) >= _SHORTEST_SECRET and stored.isascii() and stored.isprintable()


@contextlib.contextmanager
def published(home: Path, bookmark: Bookmark) -> Iterator[None]:
    """Say that this home's page is being served at this address."""
    lock = filelock.FileLock(home / LOCK, timeout=1, thread_local=False)
    # Without the file the page only gets a new address next time: no reason not to play.
    with contextlib.suppress(Refusal, OSError):
        write_whole(home / FILE, json.dumps({"version": VERSION, **bookmark._asdict()}).encode())
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


def running_page(home: Path) -> str:
    """The address of the page that another process is serving from this home, or nothing."""
    if (bookmark := read(home)) is None:
        return ""
    try:
        with filelock.FileLock(home / LOCK, blocking=False):
            return ""
    except filelock.Timeout:
        return bookmark.url
    except OSError:
        return ""
