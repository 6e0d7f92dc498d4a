"""The words in which a game asks for things, and is answered."""

from enum import Enum, auto
from typing import NamedTuple

from briscola_node.rules import Card


class Need(Enum):
    """What must happen before a game can go on."""

    DECK = auto()  # A freshly shuffled deck.
    CARDS = auto()  # Some of its positions, handed out.
    DECISION = auto()  # A move from each of the deciders.
    AUDIT = auto()  # Word that the round's deal was fair, so that the round can count.
    NOTHING = auto()  # The match is over.


class Decision(Enum):
    """What the deciders are asked. Clients see these values."""

    CARD = "card"
    SWITCH = "switch"  # A trick's winner switches the face-up card, or lets the draw begin.
    ANSWER = "answer"  # To the offer of a draw.


class Move(NamedTuple):
    """One seat's decision."""

    seat: int
    verb: str  # "play", or one of the words that a player types, such as "switch" or "accept".
    card: Card = ""  # The card that the move shows, if it shows one.
    position: int | None = None  # Where that card lies in the deck, if it was face down until now.


def face_down(position: int) -> str:
    """What stands in a round for the card at a position of the deck, until that card is shown."""
    return f"?{position}"


def position_of(card: str) -> int | None:
    """None for a card that is known to all."""
    return int(card[1:]) if card[0] == "?" else None
