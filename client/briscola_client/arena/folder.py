"""The names in a contest's folder."""

import os
from pathlib import Path

SETTINGS, GAMES = "contest.json", "games.jsonl"
PAGE, FIGURES, SHEET, ENTRY_PAGES = "report.html", "report.json", "standings.csv", "reports"
NAMES = (SETTINGS, GAMES, PAGE, FIGURES, SHEET, ENTRY_PAGES)


def holds_contest(folder: Path) -> bool:
    return all(os.path.isfile(folder / name) for name in (SETTINGS, GAMES))  # noqa: PTH113 - It never raises.
