"""The rules of Briscola as immutable values. A move returns a new round, and nothing here does I/O.

>>> rules = Rules(seats=2)
>>> round = Round.deal(rules, rules.deck, hand=0)
>>> while not round.over:
...     round = round.move(round.legal[0])
>>> sum(round.points)
120

Chiamata is played in the same way, with `ChiamataRound` and `ScoreSheet` in place of `Round` and `Match`.
"""

from briscola_node.rules.auction import Auction, Bid, parse_bid
from briscola_node.rules.cards import CARDS, POINTS, STRENGTH, Card, card_name, cheapest, parse_card
from briscola_node.rules.chiamata import ChiamataRound
from briscola_node.rules.errors import IllegalMove, ImpossibleRules, MalformedMove
from briscola_node.rules.match import Match
from briscola_node.rules.modes import Rules
from briscola_node.rules.round import Round
from briscola_node.rules.score_sheet import ScoreSheet
from briscola_node.rules.signals import SIGNALS, parse_signal
from briscola_node.rules.trick import Play, beats, trick_winner

__all__ = [
    "CARDS",
    "POINTS",
    "SIGNALS",
    "STRENGTH",
    "Auction",
    "Bid",
    "Card",
    "ChiamataRound",
    "IllegalMove",
    "ImpossibleRules",
    "MalformedMove",
    "Match",
    "Play",
    "Round",
    "Rules",
    "ScoreSheet",
    "beats",
    "card_name",
    "cheapest",
    "parse_bid",
    "parse_card",
    "parse_signal",
    "trick_winner",
]
