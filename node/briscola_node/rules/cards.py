"""The forty cards. A card is a string, rank then suit: "Ao" is the Ace of coins."""

from collections.abc import Iterable

from briscola_node.rules.errors import MalformedMove

Card = str

SUITS = {"o": "coins", "c": "cups", "e": "swords", "b": "clubs"}
# Weakest first.
RANKS = {
    "2": "Two",
    "4": "Four",
    "5": "Five",
    "6": "Six",
    "7": "Seven",
    "J": "Jack",
    "Q": "Queen",
    "K": "King",
    "3": "Three",
    "A": "Ace",
}

CARDS: tuple[Card, ...] = tuple(rank + suit for suit in SUITS for rank in RANKS)
POINTS = {card: {"A": 11, "3": 10, "K": 4, "Q": 3, "J": 2}.get(card[0], 0) for card in CARDS}
STRENGTH = {card: list(RANKS).index(card[0]) for card in CARDS}
# By the suit of trumps: plain cards before trumps, then the weakest, then the first in CARDS.
_COST = {suit: {card: (card[1] == suit, STRENGTH[card], place) for place, card in enumerate(CARDS)} for suit in SUITS}


def parse_card(word: str) -> Card:
    """The card that a word names, in any letter case."""
    card = word.strip().capitalize()
    if card not in POINTS:
        raise MalformedMove('"{word}" is not a card or a move.', word=ascii(word[:20])[1:-1])
    return card


def card_name(card: Card) -> str:
    return f"{RANKS[card[0]]} of {SUITS[card[1]]}"


def cheapest(cards: Iterable[Card], trump: Card) -> Card:
    """The card that costs least to give away. It is what the turn clock plays."""
    return min(cards, key=_COST[trump[1]].__getitem__)
