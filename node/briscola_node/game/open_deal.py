"""A round played from a deck that lies open to whoever runs it, as in the arena."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress

from briscola.v1.events_pb2 import Turn
from briscola_node.game import events
from briscola_node.game.events import Show
from briscola_node.game.games import Game, start_game
from briscola_node.game.needs import Move, Need, Signal, parse_move
from briscola_node.game.view import seat_view, turn_view
from briscola_node.refusal import Refusal
from briscola_node.rules import Card, IllegalMove, Rules


class OpenDeal:
    """Runs the same game as a node does, and gives it its cards from a list. Call `answer` until `turn` is None.

    `tell` gets each event, and who may see it. Without one no events are made, which is quicker.
    """

    def __init__(
        self, rules: Rules, deck: Sequence[Card], tell: Callable[[Show], None] | None = None, hand: int = 0
    ) -> None:
        self.game = start_game(rules).led_by(hand).shuffled()
        self._deck, self._tell = dict(enumerate(deck)), tell
        self._to_ask: tuple[int, ...] = ()  # Where several seats decide together, they are asked in playing order.
        self._moves: list[Move] = []  # The moves of the deciders that have answered.
        self._choices: list[str] = []  # The words that the next decider may say.
        self._signalled: list[Signal] = []
        self._go_on()

    def turn(self) -> Turn | None:
        """The view of the seat that is to decide. The caller adds an id and a clock."""
        game = self.game
        if not self._to_ask or (round := game.round) is None:
            return None
        seat = self._to_ask[0]
        shown = dict(enumerate(round.hands)) if round.rules.signals else None
        may_offer = game.can_offer_draw(seat)
        return seat_view(game.match, round, seat, round.hands[seat], self._choices, self._signalled, shown, may_offer)

    def view(self, seat: int) -> Turn:
        """What any seat may know now."""
        hands = self.game.in_play.hands
        return turn_view(self.game, seat, hands[seat], self._signalled, dict(enumerate(hands)))

    def signal(self, seat: int, word: str) -> None:
        """Raises a Refusal, and then changes nothing."""
        signal = Signal(seat, self.game.check_signal(word), self.game.tricks_taken)
        self._signalled.append(signal)
        self._tell_each(events.signalled(self.game.match.rules, signal))

    def signal_if_allowed(self, seat: int, words: Iterable[str]) -> None:
        """Send a bot's signals, and drop any that the rules refuse. As at a node, that costs the bot nothing."""
        for word in words:
            with suppress(Refusal):
                self.signal(seat, word)

    def answer(self, word: str) -> None:
        """Raises a Refusal, and then changes nothing."""
        if not self._to_ask:
            raise IllegalMove("The round is over.")
        if word not in self._choices:
            word = parse_move(word)
            self.game.check(self._to_ask[0], word, self._choices)
        self._say(word)
        self._go_on()

    def _say(self, word: str) -> None:
        before = self.game
        moves = [before.move_for(self._to_ask[0], word)]
        self._to_ask = self._to_ask[1:]
        if self._moves:
            moves, self._moves = sorted([*self._moves, *moves]), []
        if self._to_ask:
            self._moves = moves
            return
        self.game = before.after(moves)
        if self._tell:
            self._tell_each(events.moved(before, moves, self.game))

    def _go_on(self) -> None:
        """Do all that needs no player."""
        while True:
            game = self.game
            if game.decision is None or (round := game.round) is None:
                if not self._supply(game):
                    return
                continue
            if not self._to_ask:
                self._to_ask = game.deciders
                if len(self._to_ask) > 1:
                    self._to_ask = tuple(sorted(self._to_ask, key=round.rules.seats_from(round.mover).index))
            self._choices = game.choices(round.hands[self._to_ask[0]])
            if not (word := game.forced(self._choices, self._moves)):
                return
            self._say(word)

    def _supply(self, game: Game) -> bool:
        """Give the game what a node's deal would. False once the round is over."""
        if game.need is Need.CARDS:
            self.game = game.handed_out(self._deck)
            if self._tell:
                self._tell_each(events.handed_out(game, self.game, dict(enumerate(self.game.in_play.hands))))
        elif game.need is Need.SHOWING:
            self.game = game.shown()
            for seat, partners in game.showings.items():
                self._tell_each(events.shown_to_partners(seat, {one: game.held_by(one) for one in partners}))
        else:
            # An open deck needs no audit. The game stays at this round, so that the caller can read its points.
            self._tell_each(events.counted(game))
            return False
        return True

    def _tell_each(self, shows: Iterable[Show]) -> None:
        if self._tell:
            for show in shows:
                self._tell(show)
