"""What a home remembers of its player's choices, in preferences.json."""

import contextlib
import json
from dataclasses import asdict, dataclass
from pathlib import Path

from briscola_client.language import LANGUAGES
from briscola_node.files import write_whole

FILE = "preferences.json"
VERSION = 1


@dataclass(frozen=True, slots=True)
class Preferences:
    # An empty name or language has not been chosen yet.
    name: str = ""
    language: str = ""
    switch_at_once: bool = False


def load(home: Path) -> Preferences:
    """Whatever is missing or damaged takes its default: no preference is worth refusing a game for."""
    stored = _read(home)
    name, language = stored.get("name"), stored.get("language")
    return Preferences(
        name=name if isinstance(name, str) else "",
        language=language if isinstance(language, str) and language in LANGUAGES else "",
        switch_at_once=stored.get("switch_at_once") is True,
    )


def save(home: Path, preferences: Preferences) -> None:
    """Replace the file in one step, keeping whatever a later version added to it."""
    stored = {"version": VERSION, **_read(home), **asdict(preferences)}
    with contextlib.suppress(OSError):  # The write then says what is wrong.
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
    write_whole(home / FILE, json.dumps(stored, indent=2).encode() + b"\n")


def _read(home: Path) -> dict[str, object]:
    try:
        stored = json.loads((home / FILE).read_bytes())
    except (OSError, ValueError, RecursionError):
        return {}
    return stored if isinstance(stored, dict) else {}
