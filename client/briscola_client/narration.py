"""Moved: see phrases.py and view/narration.py."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from briscola.v1.game_pb2 import Settings
from briscola_client.language import _, listed
from briscola_client.phrases import listing_line, mode_name, points_phrase, seconds_phrase, settlement_lines, terms

__all__ = ["Narrator", "listing_line", "mode_name", "points_phrase", "seconds_phrase", "settlement_lines", "terms"]


class Narrator:
    def __init__(self) -> None:
        self.names: dict[int, str] = {}
        self.settings = Settings()

    def name(self, seat: int) -> str:
        return self.names.get(seat) or _("Seat {seat}", seat=seat + 1)

    def named(self, seats: Iterable[int]) -> str:
        return listed(map(self.name, seats))

    @property
    def sides(self) -> list[tuple[int, ...]]:
        return [(0, 2), (1, 3)] if self.settings.couples else [(seat,) for seat in sorted(self.names)]

    def score(self, points: Sequence[int]) -> str:
        """Points given by seat, added up by side: "Ana and Cy (70), Bo and Di (50)". A name may end in a number."""
        return ", ".join(f"{self.named(side)} ({sum(points[seat] for seat in side)})" for side in self.sides)

    def standing(self, rounds_won: Sequence[int]) -> str:
        score = ", ".join(f"{self.named(side)} ({rounds_won[side[0]]})" for side in self.sides)
        return _("Rounds won: {score}.", score=score)
