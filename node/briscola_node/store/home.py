"""The folder where a node keeps everything. One node holds it at a time, so that none can sign twice."""

from __future__ import annotations

import contextlib
import os
import secrets
import sys
from collections.abc import Iterator
from pathlib import Path

from briscola_node.refusal import Refusal

TOKEN_FILE = "player.token"


def default_home() -> Path:
    if chosen := os.environ.get("BRISCOLA_HOME"):
        return Path(chosen)
    import platformdirs

    return platformdirs.user_data_path("briscola", appauthor=False)


def record_path(home: Path, match_id: bytes) -> Path:
    return home / "records" / f"{match_id.hex()}.briscola"


def unreadable(path: Path, error: OSError) -> Refusal:
    return Refusal("{path} cannot be read: {cause}.", path=path, cause=error.strerror or error)


def unwritable(path: Path, error: OSError) -> Refusal:
    return Refusal("{path} cannot be written: {cause}.", path=path, cause=error.strerror or error)


@contextlib.contextmanager
def hold_home(home: Path) -> Iterator[None]:
    import filelock

    lock = filelock.FileLock(home / "lock", blocking=False, thread_local=False)
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock.acquire()
    except filelock.Timeout:
        raise Refusal(
            "Another Briscola is using the home {home}. Close it, or give another --home.", home=home
        ) from None
    except OSError as error:
        raise Refusal(
            "The home {home} cannot be written: {cause}. Give another --home.", home=home, cause=error.strerror or error
        ) from None
    try:
        yield
    finally:
        lock.release()


def write_whole(path: Path, data: bytes) -> None:
    """After a power cut the file is either whole or as it was. Only its owner may read it."""
    draft = path.with_name(f".{path.name}.draft")
    try:
        path.parent.mkdir(mode=0o700, exist_ok=True)
        with open(draft, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
        if sys.platform != "win32":
            folder = os.open(path.parent, os.O_RDONLY)
            try:
                os.fsync(folder)
            finally:
                os.close(folder)
    except OSError as error:
        with contextlib.suppress(OSError):
            draft.unlink()
        raise unwritable(path, error) from None


def new_token() -> str:
    return secrets.token_hex(16)


def owner_token(home: Path) -> str:
    """The token that opens tables at this home's node. Deleting the file makes a new one."""
    path = home / TOKEN_FILE
    with contextlib.suppress(OSError, UnicodeError):
        if len(token := path.read_text(encoding="utf-8-sig").strip()) >= 16:
            return token
    write_whole(path, (token := new_token()).encode() + b"\n")
    return token
