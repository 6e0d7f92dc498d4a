"""What every screen shares: the node, and what is remembered about its player."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path

from briscola_client import preferences
from briscola_client.language import get_language, set_language
from briscola_client.player import Player


@dataclass
class Household:
    player: Player
    home: Path
    name: str
    # Multiplies every pause at the table.
    pace: float
    switch_at_once: bool

    def introduce(self, name: str, language: str) -> None:
        """Change the name and the language. They hold for this run even if they cannot be saved."""
        stored = preferences.load(self.home)
        # A language that merely came from the locale goes on following it.
        kept = language if language != get_language() else stored.language
        self.name = name
        set_language(language)
        preferences.save(self.home, replace(stored, name=name, language=kept))

    def remember_switch(self, at_once: bool) -> None:
        self.switch_at_once = at_once
        preferences.save(self.home, replace(preferences.load(self.home), switch_at_once=at_once))
