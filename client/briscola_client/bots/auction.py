"""How `greedy` and `easy` bid in Chiamata: by counting the trumps that they and a partner would be sure to hold."""

from collections.abc import Sequence

from briscola.v1.events_pb2 import Turn
from briscola_node.rules import Card
from briscola_node.rules.auction import AUCTION_WORDS, CALLS

# Any other trump counts 2.
_HIGH_TRUMPS = {"A": 5, "3": 4, "K": 3}


def is_open(view: Turn) -> bool:
    """Whether a bid or a call is due."""
    return view.legal[0] in AUCTION_WORDS


def word_for(view: Turn, enough: int) -> str:
    """The strongest call, or the bid that leads to it; a pass if its strength is not `enough`. It promises only 61."""
    if view.legal[0] in CALLS:
        rank = [bid.rank for bid in view.auction if bid.rank][-1]
        return max(CALLS, key=lambda call: _strength(view.cards, rank + call[-1]))
    ranks = {word: word[-1] for word in view.legal if word.count(":") == 1}
    strengths = {word: max(_strength(view.cards, rank + call[-1]) for call in CALLS) for word, rank in ranks.items()}
    if "pass" in view.legal and max(strengths.values(), default=0) < enough:
        return "pass"
    return max(strengths, key=strengths.__getitem__)


def _strength(cards: Sequence[Card], called: Card) -> int:
    if called in cards:
        return 0  # It would play alone.
    return sum(_HIGH_TRUMPS.get(card[0], 2) for card in (*cards, called) if card[1] == called[1])
