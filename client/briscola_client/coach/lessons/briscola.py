"""The guided round of the plain game: six tricks by a script, and fourteen that the learner plays with tips."""

from __future__ import annotations

from briscola.v1.events_pb2 import RoundEnded, Turn
from briscola.v1.game_pb2 import Settings, Text
from briscola_client.coach.lessons.lesson import Lesson, Step
from briscola_client.coach.sight import MAJORITY, Sight
from briscola_client.coach.wording import the
from briscola_client.text.language import N_
from briscola_node.refusal import sentence
from briscola_node.rules import POINTS, Card

# The number that each picture bears in the Spanish deck.
_NUMBERS = {"K": 12, "Q": 11, "J": 10}

_TRICK = sentence("Each player puts down one card: that is a trick. The higher card of the first card's suit takes it.")
_DRAW = sentence(
    "Your Six beat the Four. After each trick everybody draws a card, and its winner plays first: they lead."
)
_POINTS = sentence(
    "You score the cards that you take: Ace 11 points, Three 10, King 4, Queen 3, Jack 2, and the rest nothing."
)
_STRENGTH = sentence(
    "15 points! Strength goes the same way: Ace, Three, then King, Queen and Jack (12, 11 and 10 on Spanish cards), "
    "then Seven down to Two."
)
_SUITS = sentence(
    "You may play any suit. But not even your Three can win in another suit, so give up a worthless card."
)
_TRUMPS = sentence("The face-up card makes coins trumps. Any trump beats every card of the other suits, even that Ace.")


class BriscolaLesson(Lesson):
    game = "briscola"
    title = N_("The plain game")
    settings = Settings(turn_time_ms=0)
    deck = """
        6c 4e Ac  4c Je Kc  Ko
        5b Qb 6b 3e 2c Ab 7c 2o Qe 7o 4b 3c 5o Kb 2e Jc 3b 6e Ao 7b 4o Ae 5c Jo Ke 2b Qo 7e Qc 6o 5e 3o Jb
    """
    script = (
        *(Step("6c", _TRICK), "4c"),
        *(Step("4e", _DRAW), "Je"),
        *("Kc", Step("Ac", _POINTS)),
        *(Step("5b", _STRENGTH), "Qb"),
        *("6b", Step("2c", _SUITS)),
        *("Ab", Step("2o", _TRUMPS)),
    )

    def landmark(self, turn: Turn) -> Text | None:
        if turn.decision == "switch":
            if Sight(turn).switch_card == f"7{turn.trump[1]}":
                return sentence(
                    "When you take a trick, you may switch the Seven of trumps for a face-up card that is worth points."
                )
            return sentence("You may make the switch whenever you have just taken a trick.")
        if self.script_ends_at(turn):
            return sentence(
                "From here on, you choose. The cards hold 120 points, so {goal} wins, and you have {own}.",
                goal=MAJORITY,
                own=turn.points[turn.seat],
            )
        if turn.stock == turn.seats:
            return sentence("This is the last draw. Whoever loses this trick draws last: {card}.", card=the(turn.trump))
        if turn.stock:
            return None
        if len(turn.cards) == 3:
            return sentence(
                "The last three tricks! Nobody draws now, so every card that you have not seen is the bot's."
            )
        if len(turn.cards) == 2:
            return sentence(
                "Two tricks to go. Good players count the trumps, Aces and Threes, to know what is left now."
            )
        return sentence("The last trick. Then the points are counted.")

    def remark(self, turn: Turn, card: Card) -> Text | None:
        own = [play.card for play in turn.seen if play.seat == turn.seat]
        if turn.trick and POINTS[own[-1]] >= POINTS["3o"]:  # The bot leads, so it took the last trick.
            return sentence("You lost {card}, and its {points}.", card=the(own[-1]), points=POINTS[own[-1]])
        if card[0] in _NUMBERS and all(earlier[0] != card[0] for earlier in own):
            return sentence(
                "{card} is the {number} of the Spanish deck, but is worth {points}.",
                card=the(card),
                number=_NUMBERS[card[0]],
                points=POINTS[card],
            )
        return None

    def summary(self, ended: RoundEnded) -> list[Text]:
        own = ended.points[0]
        return [
            sentence("You won, with {points} of 120!", points=own)
            if 0 in ended.winners
            else sentence("You took {points} of 120.", points=own),
            sentence("That is the whole game: tricks, points, trumps, the switch and the last three tricks."),
            sentence("Against bots you can ask for a hint, and after any match the coach shows where it turned."),
        ]
