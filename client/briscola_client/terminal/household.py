"""What every screen shares: the node, and what is remembered about its player."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path

from briscola_client import preferences
from briscola_client.player import Player, Refusal
from briscola_client.text.language import get_language, set_language
from briscola_client.view.form import Form


class Household:
    def __init__(self, player: Player, home: Path, name: str, pace: float) -> None:
        self.player = player
        self.home = home
        self.name = name
        self.preferences = preferences.load(home)
        self._pace = pace

    @property
    def pace(self) -> float:
        """Multiplies every pause at the table."""
        return self._pace * preferences.SPEEDS[self.preferences.speed]

    def introduce(self, name: str, language: str) -> None:
        # The language is saved only if the user changed it. Otherwise Briscola goes on following the system's.
        kept = language if language != get_language() else self.preferences.language
        self.name = name
        set_language(language)
        self.prefer(name=name, language=kept)

    def prefer(self, **changes: object) -> None:
        """Change some preferences. They hold for this run even if they cannot be saved, which raises Refusal."""
        self.preferences = preferences.changed(self.preferences, changes)
        preferences.save(self.home, preferences.changed(preferences.load(self.home), changes))

    def remember(self, form: Form) -> None:
        """Start the next form from this one's answers."""
        with suppress(Refusal):  # The preferences file has a mistake, and the user was told so at the start.
            self.prefer(last_match=form.remembered())
