"""The rules of thumb that a learner is given: a card to try, and the rule that chose it."""

from __future__ import annotations

from briscola.v1.events_pb2 import Turn
from briscola.v1.game_pb2 import Text
from briscola_client.coach.sight import Sight
from briscola_node.refusal import sentence
from briscola_node.rules import POINTS, STRENGTH, Card

# In points, how much a trump is missed beyond its own: more than a King, and less than a Three.
_TRUMPS_WORTH = 5


def tip(turn: Turn) -> tuple[Card, Text]:
    sight = Sight(turn)
    spare = min(turn.cards, key=lambda card: (POINTS[card] + _TRUMPS_WORTH * sight.is_trump(card), STRENGTH[card]))
    if sight.top is None:
        return spare, _for_lead(sight, spare)
    if sight.top.seat in sight.side:
        return _behind_partner(sight, spare)
    takers = [sight.after(card) for card in sorted(turn.cards, key=STRENGTH.__getitem__)]
    takers = [outlook for outlook in takers if outlook.ours]
    if not takers:
        return spare, sentence("You cannot take this trick. Give up little, and keep your trumps if you can.")
    plain = [outlook for outlook in takers if not sight.is_trump(outlook.card)]
    if plain and (best := plain[-1]).sure and best.points:
        return best.card, sentence("A higher card of the same suit takes this trick, for {points}.", points=best.points)
    if not sight.points:
        return spare, sentence("There are no points on the table, so keep your good cards for a richer trick.")
    if not (trumps := [outlook for outlook in takers if sight.is_trump(outlook.card)]):
        return spare, sentence("You can beat these cards, but may be beaten in turn. So risk little.")
    if (least := trumps[0]).sure:
        words = sentence("There are points on the table, and a trump takes them: {points} in all.", points=least.points)
        return least.card, words
    return least.card, sentence("There are points on the table. Trump them, though a higher trump may follow.")


def _for_lead(sight: Sight, card: Card) -> Text:
    if all(map(sight.is_trump, sight.view.cards)):
        return sentence("You lead, and hold only trumps. Keep the strongest for later.")
    if sight.is_trump(card):
        return sentence("You lead, and each plain card of yours is an Ace or a Three. A trump is the smaller loss.")
    if POINTS[card]:
        return sentence("You lead. Keep your trumps, and risk as little as you can: {points}.", points=POINTS[card])
    return sentence("You lead. Risk nothing, and keep your trumps for tricks that hold points.")


def _behind_partner(sight: Sight, spare: Card) -> tuple[Card, Text]:
    richest = max(sight.view.cards, key=lambda card: POINTS[card] * (not sight.is_trump(card)))
    if sight.top and sight.chance_to_beat(sight.rivals, sight.top):
        return spare, sentence("Your partner is winning the trick, but may still be beaten. So risk little.")
    if POINTS[richest] and not sight.is_trump(richest):
        return richest, sentence("Your side is sure of this trick, so add {points} to it.", points=POINTS[richest])
    return spare, sentence("Your side is sure of this trick, so keep your best cards.")
