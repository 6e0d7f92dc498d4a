"""The address of the owner's page, kept in page.json.

It is the same on every run, so a tab that was left open finds the node again, and a second `briscola --web` finds the
first.
"""

from __future__ import annotations

import contextlib
import json
import secrets
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import filelock

from briscola_client.player import Refusal
from briscola_node.files import write_whole

FILE = "page.json"
# Held while the page is served. The system lets go of it when the process dies, which no mark in the file would do.
LOCK = "page.lock"
VERSION = 1
_TOKEN_BYTES = 24


class Bookmark(NamedTuple):
    """Port 0 stands for any that is free."""

    port: int
    token: str

    @property
    def url(self) -> str:
        # After the #, a token is in no request line, log or Referer.
        return f"http://127.0.0.1:{self.port}/#{self.token}"


def new() -> Bookmark:
    return Bookmark(0, secrets.token_urlsafe(_TOKEN_BYTES))


def read(home: Path) -> Bookmark | None:
    try:
        stored = json.loads((home / FILE).read_bytes())
    except (OSError, ValueError, RecursionError):
        return None
    match stored:
        case {"version": 1, "port": int(port), "token": str(token)} if 0 < port < 65536:
            sound = len(token) >= _TOKEN_BYTES and token.isascii() and token.isprintable()
            return Bookmark(port, token) if sound else None
    return None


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
