"""Keeps a key or click that was meant for a pause from playing a card that its player has not seen."""

from __future__ import annotations

from textual.message import Message

# Presses of one key that come closer together than this are one gesture: a double press, or the key held down.
GESTURE_S = 0.7


class Gate:
    """Knows since when the open turn has been on the screen, and so which presses can be meant for it."""

    def __init__(self) -> None:
        self._turn: int | None = None
        self._shown_s = 0.0
        self._too_early = ("", 0.0)

    def show(self, turn: int | None) -> None:
        """Say which turn the screen is showing, if any."""
        if turn != self._turn:
            # A message is stamped by the clock that stamps keys and clicks, which differs from system to system.
            self._turn, self._shown_s = turn, Message().time

    def admits(self, key: str, at_s: float) -> bool:
        """Whether this press was made with the turn in sight, and does not merely repeat one that was not."""
        early_key, early_s = self._too_early
        if self._turn is None or at_s < self._shown_s or (key == early_key and at_s - early_s < GESTURE_S):
            self._too_early = key, at_s
            return False
        return True
