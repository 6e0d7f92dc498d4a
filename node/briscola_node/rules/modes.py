"""The ways to play: seats, sides, rule set and length."""

from dataclasses import dataclass

from briscola_node.rules.cards import CARDS, Card
from briscola_node.rules.errors import ImpossibleRules

MAX_ROUNDS = 50
NAMES = ("spanish", "italian", "chiamata")
_WITHOUT_ONE_TWO = tuple(card for card in CARDS if card != "2b")
_WITHOUT_TWOS = tuple(card for card in CARDS if card[0] != "2")


@dataclass(frozen=True, slots=True)
class Rules:
    seats: int = 2
    couples: bool = False  # Two teams, the even seats against the odd. Six seats always play so.
    rounds: int = 1  # That a side must win; in Chiamata, that are played.
    name: str = "spanish"
    signals: bool = False

    def __post_init__(self) -> None:
        if self.name not in NAMES:
            raise ImpossibleRules(
                "The rules are spanish, italian or chiamata, not {rules}.", rules=ascii(self.name[:20])
            )
        if self.chiamata:
            self._check_chiamata()
        else:
            self._check_briscola()
        if not 1 <= self.rounds <= MAX_ROUNDS:
            raise ImpossibleRules(
                "A match is to 1 to {most} rounds, not {rounds}.", most=MAX_ROUNDS, rounds=self.rounds
            )
        if self.seats == 6:
            object.__setattr__(self, "couples", True)

    def _check_chiamata(self) -> None:
        if self.couples or self.signals:
            raise ImpossibleRules("Chiamata has no couples and no signals: the caller's partner is a secret.")
        if self.seats != 5:
            raise ImpossibleRules("Chiamata needs 5 seats, not {seats}.", seats=self.seats)

    def _check_briscola(self) -> None:
        if self.seats not in range(2, 7):
            raise ImpossibleRules("A table has 2 to 6 seats, not {seats}.", seats=self.seats)
        if self.couples and self.seats not in (4, 6):
            raise ImpossibleRules("Couples need 4 seats, not {seats}.", seats=self.seats)
        if self.seats == 5:
            raise ImpossibleRules("Five seats can play only Chiamata. Choose the rules chiamata.")
        if self.signals and not (self.couples or self.seats == 6):
            raise ImpossibleRules("Signals are for partners: choose couples or six seats.")

    @property
    def chiamata(self) -> bool:
        return self.name == "chiamata"

    @property
    def deck(self) -> tuple[Card, ...]:
        if self.seats not in (3, 6):
            return CARDS
        return _WITHOUT_ONE_TWO if (self.seats, self.name) == (3, "italian") else _WITHOUT_TWOS

    def side(self, seat: int) -> tuple[int, ...]:
        """The seats that win or lose the match with this one, ascending."""
        return tuple(range(seat % 2, self.seats, 2)) if self.couples else (seat,)

    def partners(self, seat: int) -> tuple[int, ...]:
        """The other seats of its side."""
        return tuple(other for other in self.side(seat) if other != seat)

    def seats_from(self, first: int) -> tuple[int, ...]:
        """Every seat, in playing order."""
        return (*range(first, self.seats), *range(first))

    def sides_from(self, first: int) -> tuple[tuple[int, ...], ...]:
        """Every side, in the order that breaks ties when `first` is the hand."""
        return tuple(map(self.side, self.seats_from(first)[: 2 if self.couples else None]))
