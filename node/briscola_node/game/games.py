"""The two games, which have the same methods, and which of them a match plays."""

from typing import TypeAlias

from briscola_node.game.briscola import Briscola
from briscola_node.game.chiamata import Chiamata
from briscola_node.game.needs import Carried
from briscola_node.rules import Rules

Game: TypeAlias = Briscola | Chiamata


def start_game(rules: Rules, carried: Carried | None = None) -> Game:
    """A match that continues another is given the score that it has `carried` over."""
    return Chiamata.start(rules, carried) if rules.chiamata else Briscola.start(rules, carried)
