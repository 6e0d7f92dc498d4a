"""The built-in bots as company: the levels that menus offer, and the name and face that each bot has at a table.

A node signs a bot in under its kind and a number, such as "Greedy bot 2", and no two people at a table have one such
name. The character follows from that name alone. So it is the same on every screen, and again in a replay.
"""

from __future__ import annotations

import re
from typing import NamedTuple

from briscola_client.text.language import N_, _, printable

# The bot that plays for a person who asks for one, and that is offered for the seat of a player who is lost.
STAND_IN = "expert"
# The bot that gets a free seat, unless the user names another.
USUAL_BOT = "greedy"
_OFFERED = {"easy": N_("Easy"), "greedy": N_("Medium"), "expert": N_("Hard")}

# Children, adults and old hands. Six letters is the most that fits beside a face on the terminal's narrowest plate.
NAMES = {
    "easy": ("Nico", "Lola", "Pepe", "Mimi", "Teo", "Lina", "Gigi", "Pili", "Tito", "Nina", "Beppe", "Cuca"),
    "medium": ("Rosa", "Marco", "Irene", "Diego", "Gina", "Paolo", "Eva", "Bruno", "Marta", "Luca", "Carla", "Hugo"),
    "hard": ("Ettore", "Amparo", "Ramiro", "Ada", "Cosimo", "Pilar", "Ugo", "Olga", "Fausto", "Ida", "Tullio", "Delia"),
}
# Two kinds of bot share each list of names, and each has six of them: one for every seat of the largest table.
_EACH = 6
_KINDS = {
    "Easy": ("easy", 0, N_("Easy")),
    "Random": ("easy", _EACH, N_("Random")),
    "Greedy": ("medium", 0, N_("Medium")),
    "Medium": ("medium", _EACH, N_("Medium")),
    "Expert": ("hard", 0, N_("Hard")),
    "Hard": ("hard", _EACH, N_("Hard")),
}
_SIGNED = re.compile(rf"({'|'.join(_KINDS)}) bot(?: ([2-9]|[1-9][0-9]))?")


class Character(NamedTuple):
    name: str
    # In the current language.
    level: str
    # Its list in NAMES and its number there, which together choose its face.
    group: str
    number: int

    @property
    def with_level(self) -> str:
        return f"{self.name} ({self.level})"


def character(signed: str, kind: str = "") -> Character | None:
    """The built-in bot that has this name at its table. A person or a program keeps whatever name it was given.

    `kind` is as in an Occupant, and empty where the node does not say.
    """
    if kind not in ("", "bot") or not (found := _SIGNED.fullmatch(signed)):
        return None
    group, first, level = _KINDS[found[1]]
    lap, number = divmod(int(found[2] or 1) - 1, _EACH)
    name = NAMES[group][first + number]
    return Character(f"{name} {lap + 1}" if lap else name, _(level), group, first + number)


def introduced(signed: str, kind: str = "") -> str:
    """Anybody's name, safe to print. A built-in bot's has its level after it."""
    return bot.with_level if (bot := character(signed, kind)) else printable(signed)


def levels() -> dict[str, str]:
    """The bots that menus offer, weakest first, each with the name of its level."""
    return {bot: _(level) for bot, level in _OFFERED.items()}
