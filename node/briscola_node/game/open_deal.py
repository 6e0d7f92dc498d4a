"""A round played from a deck that lies open to whoever runs it, as in the arena."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from briscola.v1.events_pb2 import Turn
from briscola_node.game import events
from briscola_node.game.briscola import Briscola
from briscola_node.game.events import Show
from briscola_node.game.needs import Move, Need
from briscola_node.game.view import turn_view
from briscola_node.rules import Card, Rules


class OpenDeal:
    """Runs the same game as a node does, and gives it its cards from a list. Call `answer` until `turn` is None."""

    def __init__(self, rules: Rules, deck: Sequence[Card], tell: Callable[[Show], None], hand: int = 0) -> None:
        self.game = Briscola.start(rules).led_by(hand).shuffled()
        self._deck, self._tell = dict(enumerate(deck)), tell
        self._moves: list[Move] = []  # So far, where several seats decide together.
        self._go_on()

    def turn(self) -> Turn | None:
        """The view of the seat that is to decide. The caller adds an id and a clock."""
        if self.game.need is not Need.DECISION:
            return None
        seat = self._decider
        return turn_view(self.game, seat, self.game.held_by(seat))

    def answer(self, word: str) -> None:
        """Raises IllegalMove, and then changes nothing."""
        self.game.check(self._decider, word, self._choices)
        self._say(word)
        self._go_on()

    @property
    def _decider(self) -> int:
        """Several deciders are asked in playing order, from the mover on."""
        game = self.game
        return [s for s in game.match.rules.seats_from(game.in_play.mover) if s in game.deciders][len(self._moves)]

    @property
    def _choices(self) -> list[str]:
        return self.game.choices(self.game.held_by(self._decider))

    def _say(self, word: str) -> None:
        before = self.game
        self._moves.append(before.move_for(self._decider, word))
        if len(self._moves) == len(before.deciders):
            moves, self._moves = sorted(self._moves), []
            self.game = before.after(moves)
            self._tell_each(events.moved(before, moves, self.game))

    def _go_on(self) -> None:
        """Do all that needs no player."""
        while True:
            before = self.game
            if before.need is Need.CARDS:
                self.game = before.handed_out(self._deck)
                self._tell_each(events.handed_out(before, self.game, dict(enumerate(self.game.in_play.hands))))
            elif before.need is Need.DECISION and (word := before.forced(self._choices, self._moves)):
                self._say(word)
            else:
                break
        if self.game.need is Need.AUDIT:
            # An open deck needs no audit. The game stays at this round, so that the caller can read its points.
            self._tell_each(events.counted(self.game))

    def _tell_each(self, shows: Iterable[Show]) -> None:
        for show in shows:
            self._tell(show)
