"""The values that the coach puts in its sentences. view/coaching.py turns them into the player's language."""

from __future__ import annotations

from briscola_client.coach.sight import Sight
from briscola_client.text.language import N_
from briscola_node.rules import Card, Play, card_name


def the(card: Card) -> str:
    """A card's name as the catalogues know it."""
    return f"the {card_name(card)}"


def played(play: Play) -> str:
    """A card on the table, to be shown with the name of its player."""
    return f"{play.seat} {the(play.card)}"


def rival(sight: Sight) -> str:
    """Whoever may yet take the trick from the mover's side: a seat's number, or words for several seats."""
    if len(sight.rivals) == 1:
        return str(sight.rivals[0])
    return N_("an opponent") if all(map(sight.is_opponent, sight.rivals)) else N_("another player")


def odds(chance: float) -> int:
    """In percent. Only what is certain is rounded to 0 or to 100."""
    return round(100 * chance) if chance in (0, 1) else min(99, max(1, round(100 * chance)))
