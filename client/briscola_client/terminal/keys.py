"""Every key at a table, with what it does. The rules page lists these, and a test holds the manual to them."""

from __future__ import annotations

from briscola_client.text.language import N_

SIGNALS = {
    "a": "ace",
    "t": "three",
    "k": "king",
    "u": "queen",
    "j": "jack",
    "z": "trump",
    "w": "load",
    "x": "nothing",
    "7": "play_load",
    "8": "play_trump",
    "9": "play_low",
}
# The moves that a key may stand for. "s" is for sí and sì.
ANSWERS = {"y": ("switch", "accept"), "s": ("switch", "accept"), "n": ("draw", "decline", "pass")}
# How far a key moves through the bids or calls on offer.
STEPS = {"left": -1, "right": 1, "onward": 1, "down": -5, "up": 5}

LISTED = (
    ("1 2 3", N_("Play that card. A click does the same.")),
    ("Enter", N_("Skip a pause")),
    ("c", N_("Chat")),
    ("v", N_("The last trick, and the cards that are gone")),
    ("g", N_("The signals, and a key for each")),
    ("h", N_("A hint, against bots with no chips at stake")),
    ("d", N_("Offer a draw")),
    ("b", N_("Let a bot play for me")),
    ("p", N_("Pause the match")),
    ("e", N_("The people, and the evening's score")),
    ("l", N_("Moves and chat so far")),
    ("o", N_("Options")),
    ("m", N_("Menu")),
    ("q", N_("Resign, or leave and resume later")),
)
