"""Whether a visit is somebody's first, and so gets the offer of the guided round."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from briscola_client import preferences
from briscola_node.refusal import Refusal


def is_first_visit(home: Path, *, has_played: bool) -> bool:
    chosen = preferences.load(home)
    return not (chosen.name or chosen.welcomed or has_played)


def note_welcomed(home: Path) -> None:
    with suppress(Refusal):  # The offer then comes once more, which does no harm.
        preferences.save(home, replace(preferences.load(home), welcomed=True))
