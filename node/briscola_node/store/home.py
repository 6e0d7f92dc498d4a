"""The folder where a node keeps everything.

One node holds it at a time. Two would each make moves for the same seat, and that is proof of cheating.
"""

from __future__ import annotations

import contextlib
import getpass
import itertools
import json
import os
import secrets
from collections.abc import Iterator
from pathlib import Path

from briscola_node.files import move, read_whole, unwritable, write_whole
from briscola_node.limits import MESSAGE_BYTES, NAME_CHARACTERS
from briscola_node.names import checked_name
from briscola_node.refusal import Code, Refusal

TOKEN_FILE = "player.token"
PREFERENCES = "preferences.json"
RECORDS = "records"
INTERRUPTED = "interrupted"
COMPARED = "compared"
SUFFIX = ".briscola"
# The journal and the ledger, with the files that each keeps beside it.
_DATABASES = ("journal.sqlite*", "journal.marks", "ledger.sqlite*")


def default_home() -> Path:
    if chosen := os.environ.get("BRISCOLA_HOME"):
        return Path(chosen)
    import platformdirs

    return platformdirs.user_data_path("briscola", appauthor=False)


def record_path(home: Path, match_id: bytes) -> Path:
    return home / RECORDS / f"{match_id.hex()}{SUFFIX}"


def interrupted_path(home: Path, match_id: bytes) -> Path:
    return home / INTERRUPTED / f"{match_id.hex()}{SUFFIX}"


def is_record_name(name: str) -> bool:
    """Hidden files are left out: macOS puts one beside each file that it copies to a stick."""
    return name.endswith(SUFFIX) and not name.startswith(".") and name.isprintable()


def has_been_used(home: Path) -> bool:
    """Whether some identity has had a journal or a ledger here."""
    return any(any(home.glob(pattern)) for pattern in _DATABASES)


def set_aside(home: Path, *also: str) -> Path:
    """Move the matches, and the files named, to a new folder in the home. That folder works as a home itself."""
    aside = next(path for number in itertools.count(1) if not (path := home / f"replaced-{number}").exists())
    try:
        aside.mkdir(mode=0o700)
        for pattern in (RECORDS, INTERRUPTED, COMPARED, *_DATABASES, *also):
            for path in sorted(home.glob(pattern)):
                move(path, aside / path.name)
    except OSError as error:
        raise unwritable(aside, error) from None
    return aside


@contextlib.contextmanager
def hold_home(home: Path) -> Iterator[None]:
    import filelock

    lock = filelock.FileLock(home / "lock", blocking=False, thread_local=False)
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock.acquire()
    except filelock.Timeout:
        raise Refusal(
            "Another Briscola is using the home {home}. Close it, or give another --home.", Code.HOME_IN_USE, home=home
        ) from None
    except OSError as error:
        raise Refusal(
            "The home {home} cannot be written: {cause}. Give another --home.",
            Code.FILE_ERROR,
            home=home,
            cause=error.strerror or error,
        ) from None
    try:
        yield
    finally:
        lock.release()


def new_token() -> str:
    return secrets.token_hex(16)


def owner_token(home: Path) -> str:
    """The token that opens tables at this home's node. Deleting the file makes a new one."""
    path = home / TOKEN_FILE
    with contextlib.suppress(OSError, UnicodeError):
        if len(token := read_whole(path).decode("utf-8-sig").strip()) >= 16:
            return token
    write_whole(path, (token := new_token()).encode() + b"\n")
    return token


def default_name(home: Path, otherwise: str = "Player") -> str:
    """The name that the home's screens have saved, or else the user's login. It reads a file, and so blocks."""
    with contextlib.suppress(OSError, ValueError, RecursionError, Refusal), (home / PREFERENCES).open("rb") as file:
        saved = json.loads(file.read(MESSAGE_BYTES))
        if isinstance(saved, dict) and isinstance(saved.get("name"), str):
            return checked_name(saved["name"])
    with contextlib.suppress(OSError, KeyError, ImportError, Refusal):
        return checked_name(getpass.getuser().capitalize()[:NAME_CHARACTERS])
    return otherwise
