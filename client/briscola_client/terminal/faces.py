"""Faces in a few characters: one for each built-in bot, and one for each gesture between partners."""

from __future__ import annotations

from briscola_client.terminal import cards
from briscola_client.view.cast import Character

# For each group of bots: the sides of the head, four pairs of eyes and three mouths, which make twelve faces.
_FEATURES = {
    "easy": ("()", ("^^", "**", "''", "@@"), "ouw"),
    "medium": ("[]", ("oo", "°°", "^^", "--"), "_.~"),
    "hard": ("{}", ("òó", "¬¬", "><", "=="), "_.-"),
}

# Each with the rank of trumps that it stands for, if it is one card.
_GESTURES = {
    "ace": ("(o3o)", "A"),
    "three": ("(o~o)", "3"),
    "king": ("(°_°)", "K"),
    "queen": ("(o_o)/", "Q"),
    "jack": ("(oPo)", "J"),
    "trump": ("(o_-)", ""),
    "load": ("((o.o))", ""),
    "nothing": ("(-_-)", ""),
    "play_load": ("(v_v)", ""),
    "play_trump": ("(o_o)!", ""),
    "play_low": ("(<_>)", ""),
}


def of_bot(bot: Character) -> str:
    sides, pairs, mouths = _FEATURES[bot.group]
    eyes, mouth = pairs[bot.number % len(pairs)], mouths[bot.number % len(mouths)]
    return sides[0] + eyes[0] + mouth + eyes[1] + sides[1]


def gesture(word: str, trump: str = "") -> str:
    """With the card that it means, if trumps are given. The whole meaning is told in words beside the table."""
    face, rank = _GESTURES.get(word, ("(o_o)", ""))
    return f"{face} {cards.index(rank)}{cards.SIGNS[trump[1]]}" if rank and trump else face
