"""The guided round of couples with signals: four tricks by a script, and six with tips."""

from __future__ import annotations

from briscola.v1.events_pb2 import RoundEnded, Turn
from briscola.v1.game_pb2 import Settings, Text
from briscola_client.coach.lessons.lesson import Lesson, Step
from briscola_client.text.language import N_
from briscola_node.refusal import sentence

_PARTNER = 2

_COUPLES = sentence(
    "{player} is your partner, and your points are added together. Signals begin after the first trick.",
    player=_PARTNER,
)
_TELL = sentence(
    "Your partner signals the Ace of trumps, and only you see it. Now tell what you hold: an Ace that is no trump."
)
_SAVE = sentence("Now you both know. Your Ace cannot win this trick, so keep it for one that your partner takes.")
_ASK = sentence("A signal can also ask. Your partner plays last in this trick, and nothing beats the Ace of trumps.")
_LOAD = sentence("Your partner will take this trick, so give it your 11 points.")
_NOTHING = sentence("26 points! Now your partner signals nothing good: no trump, Ace or Three. So risk no points.")


class SignalsLesson(Lesson):
    game = "signals"
    title = N_("Couples, with signals")
    settings = Settings(couples=True, signals=True, turn_time_ms=0)
    deck = """
        4c Ac 5b  6c 7e Kb  5c 4e 6b  2c Je 4b  2o
        7b Ao 5e 2e  Ke 6e Qe 2b  7c Qb 3o Jc
        Qc Ko 4o Ab  6o 3e Jb 7o  Kc Ae Jo 3c  5o Qo 3b
    """
    script = (
        *(Step("4c", _COUPLES), "6c", "5c", "2c"),
        *("7e", "4e", "Je", Step("2e", _SAVE, "load", _TELL)),
        *("Ke", Step("Ac", _LOAD, "play_trump", _ASK), "7b", "Ao"),
        *("2b", "4b", Step("6e", _NOTHING), "Kb"),
    )

    def landmark(self, turn: Turn) -> Text | None:
        if self.script_ends_at(turn):
            return sentence("From here on, you choose. After each draw, read your partner's signals, and send yours.")
        if not turn.stock and len(turn.cards) == 3:
            return sentence("The stock is empty, so partners now see each other's cards.")
        return sentence("The last trick. Then the points are counted.") if len(turn.cards) == 1 else None

    def summary(self, ended: RoundEnded) -> list[Text]:
        own = ended.points[0] + ended.points[_PARTNER]
        return [
            sentence("You two won, with {points} of 120!", points=own)
            if 0 in ended.winners
            else sentence("You two took {points} of 120.", points=own),
            sentence("Eight signals tell what you hold, and three ask for a card. The other side sees none of them."),
            sentence("A bot always signals the truth. Only the hard bot heeds your signals."),
        ]
