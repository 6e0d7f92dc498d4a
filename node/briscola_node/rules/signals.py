"""What partners may tell each other, where the table plays with signals. A signal may be untrue."""

import re

from briscola_node.rules.errors import MalformedMove

SIGNALS = {
    "ace": "I have the Ace of trumps",
    "three": "I have the Three of trumps",
    "king": "I have the King of trumps",
    "queen": "I have the Queen of trumps",
    "jack": "I have the Jack of trumps",
    "trump": "I have a small trump",
    "load": "I have an Ace or a Three that is no trump",
    "nothing": "I have nothing",
    "play_load": "Play an Ace or a Three",
    "play_trump": "Play a trump",
    "play_low": "Play low",
}


def parse_signal(word: str) -> str:
    """The signal that a word names, in any letter case, and with a space or a hyphen for its underscore."""
    signal = re.sub(r"[\s-]+", "_", word.strip().lower())
    if signal not in SIGNALS:
        raise MalformedMove(
            '"{word}" is not a signal. The signals are: {signals}.',
            word=ascii(word[:20])[1:-1],
            signals=", ".join(SIGNALS),
        )
    return signal
