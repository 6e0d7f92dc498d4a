"""What a home remembers of its player's choices, in preferences.json. People edit this file by hand."""

import contextlib
import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields, replace
from pathlib import Path
from typing import Any

from briscola_client.text.language import LANGUAGES
from briscola_node.files import read_whole, unreadable, write_whole
from briscola_node.limits import NAME_CHARACTERS
from briscola_node.names import tidy
from briscola_node.refusal import Code, Refusal
from briscola_node.store.home import PREFERENCES

FILE = PREFERENCES
VERSION = 1
# The decks that the page can show.
DECKS = ("spanish", "neapolitan")
# By speed of play, what a screen multiplies its pauses by.
SPEEDS = {"slow": 1.6, "normal": 1.0, "fast": 0.5}
_CHOICES = {"language": ("", *LANGUAGES), "deck": ("", *DECKS), "speed": tuple(SPEEDS)}


@dataclass(frozen=True, slots=True)
class LastMatch:
    """What the form for a new table starts from. The node checks these when a table is opened, as it does any."""

    seats: int = 2
    couples: bool = False
    rounds: int = 1
    rules: str = "spanish"
    signals: bool = False
    room: str = ""
    # The clock of the last table that was hosted, and the level of the last match against bots.
    turn_time_ms: int = 60_000
    bot: str = "easy"


@dataclass(frozen=True, slots=True)
class Preferences:
    # An empty name, language or deck has not been chosen yet.
    name: str = ""
    language: str = ""
    switch_at_once: bool = False
    deck: str = ""
    speed: str = "normal"
    # Points are then shown only when a round ends, as at a real table.
    hide_score: bool = False
    # No sound and no vibration.
    muted: bool = False
    # The aids: each card's points, a mark on trumps, and which trumps, Aces and Threes have been played.
    show_points: bool = False
    mark_trumps: bool = False
    show_gone: bool = False
    # Whether the first visit's offer of a guided round has been answered.
    welcomed: bool = False
    # Whether the page has taken the player through an auction of Chiamata, explaining each bid.
    knows_auction: bool = False
    last_match: LastMatch = LastMatch()


def load(home: Path) -> Preferences:
    """Whatever is missing or wrong takes its default: no preference is worth refusing a game for. See `problem`."""
    try:
        return changed(Preferences(), {name: value for name, value in _chosen(home).items() if _fits(name, value)})
    except Refusal:
        return Preferences()


def changed(preferences: Preferences, changes: Mapping[str, Any]) -> Preferences:
    """With these values, given as in the file. Of `last_match`, what is left out stays as it is."""
    if not all(_fits(name, value) for name, value in changes.items()):
        raise Refusal("That is not a preference that Briscola can remember.", Code.BAD_REQUEST)
    last_match = replace(preferences.last_match, **_known(LastMatch, changes.get("last_match", {})))
    return replace(preferences, **{**changes, "last_match": last_match})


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
    for name in _CHOICES:
        if isinstance(word := stored.get(name), str):
            stored[name] = word.strip().lower()
    return _known(Preferences, stored)


def _known(kind: type[Preferences | LastMatch], stored: Mapping[str, Any]) -> dict[str, Any]:
    return {field.name: stored[field.name] for field in fields(kind) if stored.get(field.name) is not None}


def _fits(name: str, value: object) -> bool:
    if name in _CHOICES:
        return value in _CHOICES[name]
    if name == "name":
        return isinstance(value, str) and len(tidy(value)) <= NAME_CHARACTERS
    if name == "last_match":
        return isinstance(value, dict) and all(
            type(part) is type(getattr(LastMatch(), setting)) and len(str(part)) <= NAME_CHARACTERS
            for setting, part in _known(LastMatch, value).items()
        )
    return isinstance(value, bool) and isinstance(asdict(Preferences()).get(name), bool)


def _read(home: Path) -> dict[str, object]:
    path, line = home / FILE, 1
    try:
        stored = json.loads(read_whole(path) or b"{}")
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
