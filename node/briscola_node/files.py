"""Writing a file safely, and saying why one cannot be read or written. The clients' own files use this too."""

import contextlib
import os
import sys
from pathlib import Path

from briscola_node.refusal import Code, Refusal


def unreadable(path: Path, error: OSError) -> Refusal:
    return Refusal("{path} cannot be read: {cause}.", Code.FILE_ERROR, path=path, cause=error.strerror or error)


def unwritable(path: Path, error: OSError) -> Refusal:
    return Refusal("{path} cannot be written: {cause}.", Code.FILE_ERROR, path=path, cause=error.strerror or error)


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
