"""How far a guided round has got, kept in the home so that it can go on after Briscola is restarted."""

from __future__ import annotations

import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from briscola_node.files import read_whole, write_whole
from briscola_node.refusal import Refusal

FILE = "lesson.json"
VERSION = 1


def load(home: Path, game: str) -> list[str]:
    """The moves and signals so far. None are given if the file is missing, damaged, or of another lesson."""
    try:
        stored = json.loads(read_whole(home / FILE))
    except (OSError, ValueError, RecursionError):
        return []
    match stored:
        case {"version": version, "game": kept, "past": list(past)} if (version, kept) == (VERSION, game):
            return list(map(str, past))
    return []


def save(home: Path, game: str, past: Sequence[str]) -> None:
    """With no past, the bookmark is removed. If it cannot be written, the lesson only begins again next time."""
    with suppress(Refusal, OSError):
        if past:
            write_whole(home / FILE, json.dumps({"version": VERSION, "game": game, "past": list(past)}).encode())
        else:
            (home / FILE).unlink(missing_ok=True)
