"""Reading and writing a file safely, and saying why that cannot be done. The clients' own files use this too."""

import contextlib
import errno
import os
import sys
import time
from pathlib import Path

from briscola_node.refusal import Code, Refusal

# The limit on a file of settings or keys. The largest real one is several times smaller.
SMALL_FILE_BYTES = 256 * 1024
_PATIENCE_S = 2.0
_RETRY_S = 0.02


class TooLarge(OSError):
    """The file holds more than any sound file of its kind."""

    def __init__(self, limit: int) -> None:
        super().__init__(errno.EFBIG, os.strerror(errno.EFBIG))
        self.limit = limit


def unreadable(path: Path, error: OSError) -> Refusal:
    if isinstance(error, TooLarge):
        kib = -(-error.limit // 1024)
        limit = f"{kib} KiB" if kib % 1024 else f"{kib // 1024} MiB"
        return Refusal("{path} is too large: the limit is {limit}.", Code.FILE_ERROR, path=path, limit=limit)
    return Refusal("{path} cannot be read: {cause}.", Code.FILE_ERROR, path=path, cause=error.strerror or error)


def unwritable(path: Path, error: OSError) -> Refusal:
    return Refusal("{path} cannot be written: {cause}.", Code.FILE_ERROR, path=path, cause=error.strerror or error)


def read_whole(path: Path, limit: int = SMALL_FILE_BYTES) -> bytes:
    """Like Path.read_bytes, but a file of more than `limit` bytes is an OSError too, which `unreadable` puts in words.

    It counts what it reads and does not ask for the size, because a pipe or a device has none.
    """
    with path.open("rb") as file:
        data = file.read(limit + 1)
    if len(data) > limit:
        raise TooLarge(limit)
    return data


def write_whole(path: Path, data: bytes) -> None:
    """After a power cut the file is either whole or as it was. Only its owner may read it."""
    draft = path.with_name(f".{path.name}.draft")
    try:
        path.parent.mkdir(mode=0o700, exist_ok=True)
        with open(draft, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(data)
            file.flush()
            sync(file.fileno())
        move(draft, path)
        if sys.platform != "win32":
            folder = os.open(path.parent, os.O_RDONLY)
            try:
                sync(folder)
            finally:
                os.close(folder)
    except OSError as error:
        with contextlib.suppress(OSError):
            draft.unlink()
        raise unwritable(path, error) from None


def move(source: Path, target: Path) -> None:
    """Replace the target. Windows refuses while another program, such as a virus scanner, has either file open."""
    give_up_at = time.monotonic() + _PATIENCE_S
    while True:
        try:
            source.replace(target)
            return
        except PermissionError:
            if time.monotonic() > give_up_at:
                raise
        time.sleep(_RETRY_S)


def sync(descriptor: int) -> None:
    """Wait until what was written is on the disk."""
    if sys.platform == "darwin":  # There a plain fsync stops at the drive's cache.
        import fcntl

        with contextlib.suppress(OSError):  # Some file systems, such as a network's, have only the plain kind.
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
    os.fsync(descriptor)
