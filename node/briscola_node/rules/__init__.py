"""The rules of Briscola as immutable values. A move returns a new round, and nothing here does I/O.

>>> rules = Rules(seats=2)
>>> round = Round.deal(rules, rules.deck, hand=0)
>>> while not round.over:
...     round = round.move(round.legal[0])
>>> sum(round.points)
120
"""

from briscola_node.rules.cards import CARDS, POINTS, STRENGTH, Card, card_name, cheapest, parse_card
from briscola_node.rules.errors import IllegalMove, ImpossibleRules, MalformedMove
from briscola_node.rules.match import Match
from briscola_node.rules.modes import Rules
from briscola_node.rules.round import Round
from briscola_node.rules.trick import Play, beats, trick_winner

__all__ = [
    "CARDS",
    "POINTS",
    "STRENGTH",
    "Card",
    "IllegalMove",
    "ImpossibleRules",
    "MalformedMove",
    "Match",
    "Play",
    "Round",
    "Rules",
    "beats",
    "card_name",
    "cheapest",
    "parse_card",
    "trick_winner",
]
