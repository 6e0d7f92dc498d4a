"""Whose file it is. A learning platform puts the student's name and some numbers before the name of each upload."""

import re
import unicodedata
from pathlib import Path
from typing import NamedTuple

_PATTERNS = (
    # Moodle: Bo Lee_1234567_assignsubmission_file_, as a folder or before a file's name.
    r"(?P<name>.+?)_(?P<number>\d+)_assignsubmission_(?:file|onlinetext|comments)_?(?P<file>.*)",
    # Canvas: leebo_LATE_48213_9912345_bot-2.py, where -2 counts the uploads.
    r"(?P<name>.+?)_(?:late_)?(?P<number>\d{4,})_\d{5,}_(?P<file>.+?)(?:-\d+(?=\.\w+$))?(?P<suffix>\.\w+)?",
    # Blackboard: Homework 3_blee_attempt_2026-10-01-09-30-00_bot.py
    r".+_(?P<name>[^_]+)_attempt_\d{4}(?:-\d\d){5}_?(?P<file>.*)",
)


class Upload(NamedTuple):
    student: str
    number: str  # Tells namesakes apart.
    file: str  # The name that the student gave it.


def upload_at(path: Path) -> Upload | None:
    """None if no platform named it."""
    for pattern in _PATTERNS:
        if found := re.fullmatch(pattern, path.name, re.IGNORECASE):
            parts = found.groupdict("")
            file = parts["file"] + parts.get("suffix", "")
            return Upload(composed(parts["name"]), parts.get("number", ""), file if file.strip(".") else path.name)
    return None


def composed(name: str) -> str:
    """A Mac may store the accent of Gómez apart from its letter. It is the same student."""
    return unicodedata.normalize("NFC", name)
