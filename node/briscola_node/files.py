"""Reading and writing a file safely, and saying why that cannot be done. The clients' own files use this too."""

import contextlib
import errno
import os
import sys
from pathlib import Path

from briscola_node.refusal import Code, Refusal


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


def read_whole(path: Path, limit: int) -> bytes:
    """Like Path.read_bytes, but a file of more than `limit` bytes is one more OSError, for `unreadable` to put in words.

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
