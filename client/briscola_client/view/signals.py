"""The signals between partners: each one's traditional gesture and its meaning, in the current language."""

from __future__ import annotations

from typing import NamedTuple

from briscola_client.language import N_, _
from briscola_client.view.table import TableView


class Signal(NamedTuple):
    word: str
    gesture: str
    meaning: str


# The gestures are worded to follow a name, so that they also serve as captions.
_SIGNALS = {
    "ace": (N_("purses the lips"), N_("Ace of trumps")),
    "three": (N_("twists the mouth"), N_("Three of trumps")),
    "king": (N_("looks up"), N_("King of trumps")),
    "queen": (N_("lifts a shoulder"), N_("Queen of trumps")),
    "jack": (N_("shows the tongue"), N_("Jack of trumps")),
    "trump": (N_("winks"), N_("A small trump")),
    "load": (N_("puffs the cheeks"), N_("A plain Ace or Three")),
    "nothing": (N_("shuts the eyes"), N_("Nothing good")),
    "play_load": (N_("nods"), N_("Play big points")),
    "play_trump": (N_("taps the table"), N_("Play a trump")),
    "play_low": (N_("shakes the head"), N_("Play low")),
}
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
