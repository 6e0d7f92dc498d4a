"""What a home remembers of its player's choices, in preferences.json. People edit this file by hand."""

import contextlib
import json
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Any

from briscola_client.language import LANGUAGES
from briscola_node.files import unreadable, write_whole
from briscola_node.limits import NAME_CHARACTERS
from briscola_node.names import tidy
from briscola_node.refusal import Code, Refusal
from briscola_node.store.home import PREFERENCES

FILE = PREFERENCES
VERSION = 1
# The decks that the page can show.
DECKS = ("spanish", "neapolitan")


@dataclass(frozen=True, slots=True)
class Preferences:
    # An empty name, language or deck has not been chosen yet.
    name: str = ""
    language: str = ""
    switch_at_once: bool = False
    deck: str = ""


def load(home: Path) -> Preferences:
    """Whatever is missing or wrong takes its default: no preference is worth refusing a game for. See `problem`."""
    try:
        return Preferences(**{name: value for name, value in _chosen(home).items() if _fits(name, value)})
    except Refusal:
        return Preferences()


def problem(home: Path) -> Refusal | None:
    """Why `load` passes over the file or a part of it, for a command to tell the player once."""
    try:
        wrong = [name for name, value in _chosen(home).items() if not _fits(name, value)]
    except Refusal as refusal:
        return refusal
    if not wrong:
        return None
    return Refusal(
        "{path} has a value for {names} that Briscola cannot use, so the default applies.",
        Code.DAMAGED,
        path=home / FILE,
        names=", ".join(wrong),
    )


def save(home: Path, preferences: Preferences) -> None:
    """Replace the file in one step, keeping whatever a later version added to it. One with a mistake is left alone."""
    stored = {"version": VERSION, **_read(home), **asdict(preferences)}
    with contextlib.suppress(OSError):  # The write then says what is wrong.
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
    write_whole(home / FILE, json.dumps(stored, indent=2).encode() + b"\n")


def _chosen(home: Path) -> dict[str, Any]:
    """The stored values of the preferences that this version knows."""
    stored = _read(home)
    for name in ("language", "deck"):
        if isinstance(word := stored.get(name), str):
            stored[name] = word.strip().lower()
    return {field.name: stored[field.name] for field in fields(Preferences) if stored.get(field.name) is not None}


def _fits(name: str, value: object) -> bool:
    if name == "language":
        return value in ("", *LANGUAGES)
    if name == "deck":
        return value in ("", *DECKS)
    if name == "name" and isinstance(value, str):
        return len(tidy(value)) <= NAME_CHARACTERS
    return type(value) is type(getattr(Preferences(), name))


def _read(home: Path) -> dict[str, object]:
    path, line = home / FILE, 1
    try:
        stored = json.loads(path.read_bytes() or b"{}")
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except OSError as error:
        raise unreadable(path, error) from None
    except UnicodeError:
        raise Refusal(
            "{path} is not UTF-8 text, so your preferences are not used or saved. Save it as UTF-8, or delete it.",
            Code.DAMAGED,
            path=path,
        ) from None
    except (ValueError, RecursionError) as error:
        stored, line = None, getattr(error, "lineno", 1)
    if not isinstance(stored, dict):
        raise Refusal(
            "{path} has a mistake near line {line}, so your preferences are not used or saved. Mend it, or delete it.",
            Code.DAMAGED,
            path=path,
            line=line,
        )
    return stored
