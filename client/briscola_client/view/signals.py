"""The signals between partners: each one's traditional gesture and its meaning, in the current language."""

from __future__ import annotations

from typing import NamedTuple

from briscola_client.text.howto import GESTURES
from briscola_client.text.language import N_, _
from briscola_client.view.table import TableView


class Signal(NamedTuple):
    word: str
    gesture: str
    meaning: str


_SIGNALS = {gesture.signal: (gesture.looks, gesture.meaning) for gesture in GESTURES}
WORDS = tuple(_SIGNALS)


def signal(word: str) -> Signal:
    """A word from a later release is shown as it is, with no gesture of its own."""
    gesture, meaning = _SIGNALS.get(word, (N_("makes a sign"), ""))
    return Signal(word, _(gesture), _(meaning) if meaning else ascii(word))


def allowed(view: TableView) -> list[Signal]:
    """What the viewer may send now."""
    return [signal(word) for word in view.signals_allowed] if view.in_play else []


def signal_line(view: TableView, seat: int, word: str) -> str:
    _word, gesture, meaning = signal(word)
    if seat == view.seat:
        return _("You signal: {meaning}.", meaning=meaning)
    return _("{name} {gesture}: {meaning}.", name=view.name(seat), gesture=gesture, meaning=meaning)
