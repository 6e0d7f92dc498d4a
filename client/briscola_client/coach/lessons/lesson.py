"""What the guided rounds share: a script for the first tricks, and a tip at each turn after that."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import ClassVar, NamedTuple

from briscola.v1.events_pb2 import RoundEnded, Turn
from briscola.v1.game_pb2 import Settings, Text
from briscola.v1.profile_pb2 import Advice
from briscola_client.bots import easy
from briscola_client.coach.exercise import Ending, Exercise, SetDeal, repeat
from briscola_client.coach.hints import suggestion
from briscola_client.coach.lessons import bookmark
from briscola_client.coach.lessons.tips import tip
from briscola_client.coach.wording import the
from briscola_node.game.open_deal import OpenDeal
from briscola_node.game.settings import rules_of, with_defaults
from briscola_node.refusal import Code, Refusal, sentence
from briscola_node.rules import POINTS, Card
from briscola_node.rules.cards import RANKS, SUITS


class Step(NamedTuple):
    """One of the learner's moves in a script, and what the coach says before it."""

    move: str
    words: Text
    # A signal that the learner is to send first, and what the coach says before that.
    signal: str = ""
    signal_words: Text | None = None


class Lesson(Exercise):
    """The learner has seat 0, and moves first."""

    kind = "lesson"
    bot = "easy"

    game: ClassVar[str]
    # Its name in a menu, in English.
    title: ClassVar[str]
    settings: ClassVar[Settings]
    # Each seat's hand in turn; then, if there is a stock, the face-up card and the stock in drawing order.
    deck: ClassVar[str]
    # The round's first bids and cards, in playing order. The bots' are plain words.
    script: ClassVar[Sequence[Step | str]]

    def __init__(self, home: Path) -> None:
        super().__init__(SetDeal(with_defaults(self.settings), 0, self.deck.split()))
        self._home = home

    @abstractmethod
    def landmark(self, turn: Turn) -> Text | None:
        """What there is to learn from how far the round has got, once the script has ended."""

    def remark(self, turn: Turn, card: Card) -> Text | None:
        """A word to add to the tip, which is for this card."""
        return None

    @abstractmethod
    def summary(self, ended: RoundEnded) -> list[Text]:
        """The result as a headline, and what has been learnt."""

    def resume(self) -> None:
        """A bookmark that does not fit this lesson, such as one of another release, is ignored."""
        past, deal = bookmark.load(self._home, self.game), OpenDeal(rules_of(self.deal.settings), self.deal.deck)
        try:
            for word in past:
                if (turn := deal.turn()) and word in turn.legal and self._off_script(turn, word):
                    return
                repeat(deal, word)
        except (Refusal, ValueError):
            return
        if (turn := deal.turn()) and turn.seat == self.deal.seat:
            self.deal = self.deal._replace(past=past)

    def keep(self, past: Sequence[str]) -> None:
        bookmark.save(self._home, self.game, past)

    def reply(self, turn: Turn) -> str:
        return self.scripted(turn) or easy.choose(turn)

    def scripted(self, turn: Turn) -> str | None:
        step = self._step_at(turn)
        return step.move if isinstance(step, Step) else step

    def check(self, turn: Turn, move: str) -> None:
        if self._signal_due(turn):
            raise Refusal("For this step of the lesson, first send the signal.", Code.ILLEGAL_MOVE)
        if wanted := self._off_script(turn, move):
            # Of a refusal's values, it is the one named `card` that screens translate.
            if wanted in POINTS:
                raise Refusal("For this step of the lesson, play {card}.", Code.ILLEGAL_MOVE, card=the(wanted))
            if wanted.startswith("bid:"):
                raise Refusal("For this step of the lesson, bid: {card}.", Code.ILLEGAL_MOVE, card=RANKS[wanted[-1]])
            raise Refusal("For this step of the lesson, call {card}.", Code.ILLEGAL_MOVE, card=SUITS[wanted[-1]])

    def advise(self, turn: Turn) -> Advice:
        resumed = [sentence("The guided round goes on where it stopped.")] * (turn.id == 1 and bool(self.deal.past))
        advice = self._advice(turn)
        return Advice(lines=[*resumed, *advice.lines], move=advice.move, signal=advice.signal)

    def ending(self, ended: RoundEnded) -> Ending:
        lines = [*self.summary(ended), sentence("This round is not counted in your profile.")]
        return Ending(self.deal.seat in ended.winners, lines)

    def again(self) -> Lesson:
        return type(self)(self._home)

    def _advice(self, turn: Turn) -> Advice:
        step = self._step_at(turn)
        if isinstance(step, Step) and step.signal_words and self._signal_due(turn):
            ask = sentence("Signal “{signal}”.", signal=step.signal)
            return Advice(lines=[step.signal_words, ask], signal=step.signal)
        if isinstance(step, Step):
            return Advice(lines=[step.words, suggestion(step.move)], move=step.move)
        if turn.decision == "switch":
            return Advice(lines=[*filter(None, [self.landmark(turn)]), suggestion("switch")], move="switch")
        card, why = tip(turn)
        lines = filter(None, (self.landmark(turn) or why, self.remark(turn, card)))
        return Advice(lines=[*lines, sentence("Try {card}.", card=the(card))], move=card)

    def script_ends_at(self, turn: Turn) -> bool:
        """Whether this is the first card that the learner chooses freely."""
        scripted = sum(isinstance(step, Step) and step.move in POINTS for step in self.script)
        return turn.decision == "card" and len(turn.seen) // turn.seats == scripted

    def _step_at(self, turn: Turn) -> Step | str | None:
        """A switch is never scripted: the learner may always decline it."""
        made = len(turn.auction) + bool(turn.auction and turn.trump) + len(turn.seen) + len(turn.trick)
        return self.script[made] if made < len(self.script) and turn.decision != "switch" else None

    def _off_script(self, turn: Turn, move: str) -> str | None:
        """The script's move, if it has one here and this is another."""
        wanted = self.scripted(turn)
        return None if wanted == move else wanted

    def _signal_due(self, turn: Turn) -> str:
        step, trick = self._step_at(turn), len(turn.seen) // turn.seats
        sent = [each.signal for each in turn.signalled if each.seat == turn.seat and each.trick == trick]
        return step.signal if isinstance(step, Step) and step.signal not in sent else ""
