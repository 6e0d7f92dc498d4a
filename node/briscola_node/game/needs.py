"""The words in which a game asks for things, and is answered."""

from enum import Enum, auto
from typing import NamedTuple

from briscola_node.rules import POINTS, Card, parse_bid, parse_card
from briscola_node.rules.auction import AUCTION_WORDS

# What a seat may say at any time. The match deals with these, and the game never gets them.
AT_ANY_TIME = ("resign", "pause", "go_on")
# The moves that are neither a card nor part of an auction.
WORDS = ("switch", "draw", "accept", "decline", "offer_draw", *AT_ANY_TIME)


class Need(Enum):
    """What must happen before a game can go on."""

    DECK = auto()  # A freshly shuffled deck.
    CARDS = auto()  # Some of its positions, handed out.
    SHOWING = auto()  # Each seat's cards, shown to its partners alone.
    DECISION = auto()  # A move from each of the deciders.
    AUDIT = auto()  # Word that the round's deal was fair, so that the round can count.
    NOTHING = auto()  # The match is over.


class Decision(Enum):
    """What the deciders are asked. Clients see these values."""

    CARD = "card"
    SWITCH = "switch"  # A trick's winner switches the face-up card, or lets the draw begin.
    ANSWER = "answer"  # To the offer of a draw.
    BID = "bid"
    CALL = "call"  # The auction's winner names the suit.


class Move(NamedTuple):
    """One seat's decision."""

    seat: int
    verb: str  # "play", or one of the words that a player types, such as "switch" or "bid:K".
    card: Card = ""  # The card that the move shows, if it shows one.
    position: int | None = None  # Where that card lies in the deck, if it was face down until now.


class Signal(NamedTuple):
    """A sign to a seat's partners. It is no move, and changes nothing in the game."""

    seat: int
    word: str
    trick: int  # The number of tricks that had been taken when it came.


class Carried(NamedTuple):
    """The score with which a match begins when it continues another."""

    number: int  # The number of the round to be dealt.
    hand: int | None  # The seat that leads it, or None if that is still to be drawn by lot.
    rounds_won: tuple[int, ...]
    totals: tuple[int, ...] = ()  # In Chiamata.


def parse_move(word: str) -> str:
    """The move that a player typed, as the game writes it. Raises MalformedMove if it is none in any position."""
    if word in POINTS:
        return word
    plain = "_".join(word.lower().replace("-", " ").split())
    return plain if plain in WORDS else parse_bid(word) or parse_card(word)


def said(seat: int, word: str) -> Move | None:
    """A pass, bid or call that another node sent. None unless it is written exactly as the game writes it."""
    return Move(seat, word) if word in AUCTION_WORDS else None


def face_down(position: int) -> str:
    """What stands in a round for the card at a position of the deck, until that card is shown."""
    return f"?{position}"


def position_of(card: str) -> int | None:
    """The deck position of a face-down card, such as 7 for "?7". None for a card that is known to all."""
    return int(card[1:]) if card[0] == "?" else None
