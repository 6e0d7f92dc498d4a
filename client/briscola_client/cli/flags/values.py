"""Readers of a flag's value, for argparse's `type`."""

from __future__ import annotations

import argparse
import os
from contextlib import suppress
from pathlib import Path

from briscola_client.text.language import _


def text(word: str) -> str:
    """Replace the bytes that the locale could not decode with "?", because protobuf refuses a string that has them."""
    return word.encode(errors="replace").decode()


def opponent(word: str) -> str:
    from briscola_client.bots.spec import built_in_name, folder_of, main_file

    # Only a plain word that names nothing is refused here. `bots.check` looks at files and commands later.
    if built_in_name(word) or not word.isalpha() or folder_of(word) or main_file(f"{word}.py"):
        return built_in_name(word) or word
    raise argparse.ArgumentTypeError(_('"{word}" is not easy, medium, hard or random', word=word[:20]))


def whole(word: str) -> int:
    if not (word.isascii() and word.strip().isdigit() and len(word) < 10):
        raise argparse.ArgumentTypeError(_('"{word}" is not a whole number of 0 or more', word=word[:20]))
    return int(word)


def milliseconds(word: str) -> int:
    try:
        seconds = float(word.replace(",", "."))
    except ValueError:
        seconds = -1
    if not 0 <= seconds < 1_000_000:
        raise argparse.ArgumentTypeError(_('"{word}" is not a number of seconds', word=word[:20]))
    return max(round(1000 * seconds), seconds > 0)


def folder(word: str) -> Path:
    if not word:
        raise argparse.ArgumentTypeError(_("give a folder"))
    return Path(os.path.expanduser(word))  # noqa: PTH111 - Path.expanduser raises on an unknown ~name.


def typed_path(word: str) -> Path:
    with suppress(RuntimeError):
        return Path(word).expanduser()
    return Path(word)
