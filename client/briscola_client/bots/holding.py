"""A seat's cards between its turns, which is when a bot at a real table signals them."""

from briscola.v1.events_pb2 import Event, Turn


class Holding:
    """Follows a seat's events, to know which cards it holds.

    It knows none until the seat's first turn. A bot that joins a match late is first told of every past draw, and must
    not signal those.
    """

    def __init__(self) -> None:
        self.cards: list[str] = []
        self._turn = Turn()
        self._stock = 0

    @property
    def trump(self) -> str:
        return self._turn.trump

    @property
    def is_worth_signalling(self) -> bool:
        """Not once the stock is empty, since partners then see each other's cards."""
        return self._turn.signals and self._stock > 0 and len(self.cards) == 3

    def follow(self, event: Event) -> None:
        match event.WhichOneof("kind"):
            case "turn":
                self._turn, self.cards = event.turn, list(event.turn.cards)
            case "round_started":
                self._turn, self.cards = Turn(), []
            case "played" if event.played.card in self.cards:
                self.cards.remove(event.played.card)
            case "switched" if event.switched.gave in self.cards:
                self.cards[self.cards.index(event.switched.gave)] = event.switched.took
            case "stock_drawn":
                self._stock = event.stock_drawn.stock
            case "drew":
                self.cards.append(event.drew.card)
