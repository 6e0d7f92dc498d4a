"""The guided round of Chiamata: the auction, the call and four tricks by a script, and four tricks with tips."""

from __future__ import annotations

from briscola.v1.events_pb2 import RoundEnded, Turn
from briscola.v1.game_pb2 import Settings, Text
from briscola_client.coach.lessons.lesson import Lesson, Step
from briscola_client.coach.sight import Sight
from briscola_client.text.language import N_
from briscola_node.refusal import sentence

_PARTNER = 2

_BID = sentence(
    "Five play, and bid for the right to call a card. Its holder joins you, and you two promise 61 points. "
    "You are strong in coins, but lack the King."
)
_RAISE = sentence(
    "{player} bid the Queen. Each bid names a weaker card than the last, and whoever passes is out. "
    "Of coins, you also lack the Jack.",
    player=1,
)
_CALL = sentence(
    "The others passed, so you name the suit. It becomes trumps, and whoever holds its Jack is your secret partner."
)
_LEAD = sentence("There is no stock: just eight tricks. Only your partner knows the sides, so lead low, and watch.")
_WATCH = sentence(
    "You play last, and your Three beats the King. {player} threw in an Ace, as a partner would.", player=_PARTNER
)
_WAIT = sentence("25 points! Your partner stays secret until the Jack of coins is played. Lead low again.")
_PROTECT = sentence(
    "{player} played the Jack, and is your partner. An opponent plays after you, so guard your partner's Three.",
    player=_PARTNER,
)


class ChiamataLesson(Lesson):
    game = "chiamata"
    title = N_("Chiamata")
    settings = Settings(rules="chiamata", turn_time_ms=0)
    deck = """
        Ao 3o Qo 7o Ac 3e 4b 2c
        Ae Ke Qe 7e 4o 7c Kb 6b
        Jo 5o Ab 3c Kc 2e 4c 5b
        Ko 2o 3b Qc 6c 4e 5e 7b
        6o Qb Jb 2b Jc 5c Je 6e
    """
    script = (
        *(Step("bid:K", _BID), "bid:Q", "pass", "pass", "pass", Step("bid:J", _RAISE), "pass", Step("call:o", _CALL)),
        *(Step("2c", _LEAD), "7c", "4c", "6c", "5c"),
        *("Ke", "Ab", "4e", "6e", Step("3e", _WATCH)),
        *(Step("4b", _WAIT), "Kb", "Jo", "7b", "Qb"),
        *("3c", "Qc", "Jc", Step("7o", _PROTECT), "6b"),
    )

    def landmark(self, turn: Turn) -> Text | None:
        if self.script_ends_at(turn):
            return sentence(
                "From here on, you choose. You and your partner have {own} of the {goal} points that you promised.",
                own=Sight(turn).taken_by(turn.seat),
                goal=turn.promised,
            )
        return sentence("The last trick. Then the points are counted.") if len(turn.cards) == 1 else None

    def summary(self, ended: RoundEnded) -> list[Text]:
        contract = ended.contract
        return [
            sentence("You two took {points}, and promised {goal}.", points=contract.taken, goal=contract.promised),
            sentence("A promise kept scores +2 for the caller, +1 for the partner and −1 for each of the others."),
            sentence("A promise broken scores the opposite, so pass when you have no strong suit."),
        ]
