"""Keeps a key, a click or a typed line from answering a turn that its player has not seen.

People press keys to skip a pause, and the next turn may appear just then. So an input counts only for the turn that
was on the screen when it was made. The page's gate.js applies the same rule in the browser, with the same GESTURE_S.
"""

from __future__ import annotations

from briscola_client.view.table import TableView

# Presses of one key that come closer together than this are one gesture: a double press, or the key held down.
GESTURE_S = 0.7

# The match's id and the turn's, since each match at a table numbers its turns anew.
TurnKey = tuple[str, int]


def turn_key(view: TableView) -> TurnKey | None:
    return (view.match_id, view.turn.id) if view.turn else None


class Gate:
    """Knows since when the open turn has been on the screen, and so which presses can be meant for it."""

    def __init__(self) -> None:
        self._turn: TurnKey | None = None
        self._shown_s = 0.0
        self._too_early = ("", 0.0)

    def show(self, turn: TurnKey | None, now_s: float) -> None:
        """Say which turn the screen is showing, if any. `now_s` is by the clock that stamps the presses."""
        if turn != self._turn:
            self._turn, self._shown_s = turn, now_s

    def admits(self, key: str, at_s: float) -> bool:
        """Whether this press was made with the turn in sight, and does not merely repeat one that was not."""
        early_key, early_s = self._too_early
        if self._turn is None or at_s < self._shown_s or (key == early_key and at_s - early_s < GESTURE_S):
            self._too_early = key, at_s
            return False
        return True
