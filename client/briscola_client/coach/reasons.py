"""Why one move is better than another: the reason that mattered, if there is one, and then the two chances."""

from __future__ import annotations

from collections.abc import Sequence

from briscola.v1.events_pb2 import Turn
from briscola.v1.game_pb2 import Text
from briscola.v1.profile_pb2 import Chance
from briscola_client.coach.card_reasons import card_reasons
from briscola_client.coach.chances import percent
from briscola_client.coach.sight import Sight
from briscola_client.coach.wording import the
from briscola_node.refusal import sentence
from briscola_node.rules import POINTS, Card
from briscola_node.rules.cards import SUITS


def explanation(view: Turn, worse: str, better: str, chances: Sequence[Chance], cause: str) -> list[Text]:
    """Both are legal moves of the view, and neither is a bid. `cause` is what `cause_of` gave for them."""
    wins = {chance.move: percent(chance.win) for chance in chances}
    if better in ("switch", "draw"):
        figures = sentence(
            "Chance of winning the round: {switch}% with the switch, and {keep}% without.",
            switch=wins["switch"],
            keep=wins["draw"],
        )
        gain = sentence("The switch brings {card}, a stronger trump.", card=the(view.trump))
        return [gain, figures] if better == "switch" else [figures]
    if better in POINTS:
        good, bad = better, worse
        lines = next((reason.lines for reason in card_reasons(view, worse, better) if cause in reason.causes), ())
        if exact := _with_best_play(view, worse, better):
            return [*lines, exact]
    else:
        rank = next(bid.rank for bid in reversed(view.auction) if bid.rank)
        good, bad = rank + better[-1], rank + worse[-1]
        lines = _for_call(view, bad, good)
    figures = sentence(
        "Chance of winning the round: {better}% with {card_better}, and {worse}% with {card_worse}.",
        better=wins[better],
        card_better=the(good),
        worse=wins[worse],
        card_worse=the(bad),
    )
    return [*lines, figures]


def _with_best_play(view: Turn, worse: Card, better: Card) -> Text | None:
    sight = Sight(view)
    if (more := sight.points_with_best_play(better)) is None:
        return None
    return sentence(
        "With best play from here, {card_better} ends the round on {points}, and {card_worse} on {fewer}.",
        card_better=the(better),
        points=more,
        card_worse=the(worse),
        fewer=sight.points_with_best_play(worse),
    )


def _for_call(view: Turn, worse: Card, better: Card) -> list[Text]:
    """The two cards are those that would be called."""
    if worse in view.cards and better not in view.cards:
        return [sentence("{card} is in this hand, so calling it means playing alone.", card=the(worse))]
    more, fewer = ([card for card in view.cards if card[1] == called[1]] for called in (better, worse))
    worth, less = (sum(POINTS[card] for card in cards) for cards in (more, fewer))
    suits = {"suit_better": SUITS[better[1]], "suit_worse": SUITS[worse[1]]}
    if len(more) > len(fewer) and worth >= less:
        line = sentence(
            "Trumps in this hand: {more} with {suit_better}, and {fewer} with {suit_worse}.",
            more=len(more),
            fewer=len(fewer),
            **suits,
        )
        return [line]
    if worth > less:
        line = sentence(
            "This hand's trumps are worth {points} with {suit_better}, and {fewer} with {suit_worse}.",
            points=worth,
            fewer=less,
            **suits,
        )
        return [line]
    return []
