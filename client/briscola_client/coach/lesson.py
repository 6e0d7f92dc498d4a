"""The guided round: six tricks that are played by a script, and fourteen that the learner plays with the coach by."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from briscola.v1.events_pb2 import RoundEnded, Turn
from briscola.v1.game_pb2 import Settings, Text
from briscola.v1.profile_pb2 import Advice
from briscola_client.bots import easy, greedy
from briscola_client.coach.exercise import Ending, Exercise, SetDeal
from briscola_client.coach.hints import suggestion
from briscola_client.coach.reasons import the
from briscola_client.text.language import N_
from briscola_node.game.settings import with_defaults
from briscola_node.refusal import sentence
from briscola_node.rules import POINTS, Card, beats

_WINNING_POINTS = 61


class _Step(NamedTuple):
    move: str
    words: str


_STEPS = (
    _Step(
        "6c",
        N_("Each player puts down one card: that is a trick. The higher card of the first card's suit takes it."),
    ),
    _Step(
        "4e",
        N_("Your Six beat the Four. After each trick everybody draws a card, and its winner plays first: they lead."),
    ),
    _Step(
        "Ac",
        N_(
            "You score the cards that you take: Ace 11 points, Three 10, King 4, Queen 3, Jack 2, and the rest nothing."
        ),
    ),
    _Step(
        "5b",
        N_("15 points! That is also the order of strength: Ace, Three, King, Queen, Jack, then Seven down to Two."),
    ),
    _Step(
        "2c",
        N_("You may play any suit. But not even your Three can win in another suit, so give up a worthless card."),
    ),
    _Step(
        "2o",
        N_("The face-up card makes coins trumps. Any trump beats every card of the other suits, even that Ace."),
    ),
    _Step(
        "switch",
        N_("When you take a trick, you may switch the Seven of trumps for a face-up card that is worth points."),
    ),
)
_REPLIES = ("4c", "Je", "Kc", "Qb", "6b", "Ab")
# The learner's hand, the bot's, the face-up card, and the stock in drawing order.
_DECK = (
    *("6c", "4e", "Ac"),
    *("4c", "Je", "Kc"),
    "Ko",
    *("5b", "Qb", "6b", "3e", "2c", "Ab", "7c", "2o", "Qe", "7o"),
    *("4b", "3c", "5o", "Kb", "2e", "Jc", "3b", "6e", "Ao", "7b", "4o", "Ae"),
    *("5c", "Jo", "Ke", "2b", "Qo", "7e", "Qc", "6o", "5e", "3o", "Jb"),
)


class Lesson(Exercise):
    kind = "lesson"
    bot = "easy"

    def __init__(self) -> None:
        super().__init__(SetDeal(with_defaults(Settings(turn_time_ms=0)), 0, _DECK))

    def reply(self, turn: Turn) -> str:
        trick = _tricks_taken(turn)
        return _REPLIES[trick] if trick < len(_REPLIES) else easy.choose(turn)

    def allowed(self, turn: Turn) -> Sequence[str]:
        step = _step_at(turn)
        return [step.move] if step and step.move in POINTS else turn.legal

    def advise(self, turn: Turn) -> Advice:
        if step := _step_at(turn):
            return Advice(lines=[Text(id=step.words), suggestion(step.move)], move=step.move)
        move = greedy.choose(turn)
        return Advice(lines=[_landmark(turn) or _tip(turn, move), _offer(move)], move=move)

    def ending(self, ended: RoundEnded) -> Ending:
        own, won = ended.points[0], 0 in ended.winners
        score = (
            sentence("You won, with {points} of 120!", points=own)
            if won
            else sentence("You took {points} of 120.", points=own)
        )
        return Ending(
            won,
            [
                score,
                sentence("That is the whole game: tricks, points, trumps, the switch and the last three tricks."),
                sentence("Against bots you can ask for a hint, and after any match the coach shows where it turned."),
                sentence("This round is not counted in your profile."),
            ],
        )

    def again(self) -> Lesson:
        return Lesson()


def _tricks_taken(turn: Turn) -> int:
    return len(turn.seen) // turn.seats


def _step_at(turn: Turn) -> _Step | None:
    trick = _tricks_taken(turn)
    if turn.decision == "switch":
        return _STEPS[-1] if trick == len(_REPLIES) else None
    return _STEPS[trick] if trick < len(_REPLIES) else None


def _landmark(turn: Turn) -> Text | None:
    """What there is to learn from how far the round has got."""
    if turn.decision == "switch":
        return sentence("You may make the switch whenever you have just taken a trick.")
    if _tricks_taken(turn) == len(_REPLIES):
        return sentence(
            "From here on, you choose. The cards hold 120 points, so {goal} wins, and you have {own}.",
            goal=_WINNING_POINTS,
            own=turn.points[turn.seat],
        )
    if turn.stock == turn.seats:
        return sentence("This is the last draw. Whoever loses this trick gets {card}, a trump.", card=the(turn.trump))
    if turn.stock:
        return None
    if len(turn.cards) == 3:
        return sentence("The last three tricks! Nobody draws now, so every card that you have not seen is the bot's.")
    if len(turn.cards) == 2:
        return sentence("Two tricks to go. Good players count the trumps, Aces and Threes, to know what is left now.")
    return sentence("The last trick. Then the points are counted.")


def _tip(turn: Turn, card: Card) -> Text:
    """Why a plain player would choose this card."""
    if not turn.trick:
        if POINTS[card] or card[1] == turn.trump[1]:
            return sentence("You lead, and have no worthless card. Choose the one that you would miss least.")
        return sentence("You lead. Risk nothing, and keep your trumps for tricks that hold points.")
    led = turn.trick[0].card
    if not beats(card, led, turn.trump):
        if any(beats(other, led, turn.trump) for other in turn.cards):
            return sentence("This trick holds no points, so it is not worth a trump.")
        return sentence("You cannot take this trick, so give away as little as you can.")
    gain = POINTS[card] + POINTS[led]
    if card[1] != led[1]:
        return sentence("There are points on the table, and a trump takes them: {points} in all.", points=gain)
    return sentence("A higher card of the same suit takes this trick, for {points}.", points=gain)


def _offer(move: str) -> Text:
    return sentence("Try {card}.", card=the(move)) if move in POINTS else suggestion(move)
