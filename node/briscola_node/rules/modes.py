"""The ways to play: seats, sides, rule set and length."""

from dataclasses import dataclass

from briscola_node.rules.cards import CARDS, Card
from briscola_node.rules.errors import ImpossibleRules

MAX_ROUNDS = 50


@dataclass(frozen=True, slots=True)
class Rules:
    seats: int = 2
    couples: bool = False
    rounds: int = 1
    name: str = "spanish"

    def __post_init__(self) -> None:
        if self.seats not in (2, 3, 4):
            raise ImpossibleRules("A table has 2, 3 or 4 seats, not {seats}.", seats=self.seats)
        if self.couples and self.seats != 4:
            raise ImpossibleRules("Couples need 4 seats, not {seats}.", seats=self.seats)
        if not 1 <= self.rounds <= MAX_ROUNDS:
            raise ImpossibleRules(
                "A match is to 1 to {most} rounds, not {rounds}.", most=MAX_ROUNDS, rounds=self.rounds
            )
        if self.name not in ("spanish", "italian"):
            raise ImpossibleRules("The rules are spanish or italian, not {rules}.", rules=ascii(self.name[:20]))

    @property
    def deck(self) -> tuple[Card, ...]:
        if self.seats != 3:
            return CARDS
        left_out = ("2o", "2c", "2e", "2b") if self.name == "spanish" else ("2b",)
        return tuple(card for card in CARDS if card not in left_out)

    def side(self, seat: int) -> tuple[int, ...]:
        """The seats that win or lose with this one, ascending."""
        return (seat % 2, seat % 2 + 2) if self.couples else (seat,)

    def seats_from(self, first: int) -> tuple[int, ...]:
        """Every seat, in playing order."""
        return (*range(first, self.seats), *range(first))

    def sides_from(self, first: int) -> tuple[tuple[int, ...], ...]:
        """Every side, in the order that breaks ties when `first` is the hand."""
        return tuple(dict.fromkeys(map(self.side, self.seats_from(first))))
