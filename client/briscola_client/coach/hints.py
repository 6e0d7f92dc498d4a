"""A hint: the move that the coach would make now, and why."""

from __future__ import annotations

from briscola.v1.events_pb2 import Turn
from briscola.v1.game_pb2 import Text
from briscola.v1.profile_pb2 import Advice
from briscola_client.bots import built_in
from briscola_client.coach.causes import cause_of
from briscola_client.coach.chances import AS_GOOD, best_of, chances_of, cost_of, is_bid, percent
from briscola_client.coach.reasons import explanation
from briscola_client.coach.wording import the
from briscola_node.refusal import sentence
from briscola_node.rules.cards import RANKS, SUITS


def hint_for(turn: Turn) -> Advice:
    """This takes up to a few tenths of a second, so call it off the loop."""
    if is_bid(turn.legal[0]) or "decline" in turn.legal:
        # A bid depends on the score at stake, and a draw on the whole match. The chance of winning this round settles
        # neither, so the advice is whatever the expert would do.
        move = built_in("expert")(turn)
        return Advice(lines=[suggestion(move)], move=move, turn=turn.id)
    chances = chances_of(turn)
    best = best_of(chances)
    lines = [suggestion(best.move)]
    if mistakes := [chance for chance in chances if cost_of(chance.move, chances) >= AS_GOOD]:
        # The least of the mistakes is the one that a player is likeliest to be weighing.
        worse = best_of(mistakes).move
        lines += explanation(turn, worse, best.move, chances, cause_of(turn, worse, best.move))
    else:
        lines += [sentence("The choice makes little difference here.")] * (len(chances) > 1)
        lines.append(sentence("Your chance of the round: {chance}%.", chance=percent(best.win)))
    return Advice(lines=lines, move=best.move, chances=chances, turn=turn.id)


def suggestion(move: str) -> Text:
    match move.split(":"):
        case ["switch"]:
            return sentence("Make the switch.")
        case ["draw"]:
            return sentence("Keep your card.")
        case ["accept"]:
            return sentence("Accept the draw.")
        case ["decline"]:
            return sentence("Decline the draw.")
        case ["pass"]:
            return sentence("Pass.")
        case ["bid", rank]:
            return sentence("Bid: {card_rank}.", card_rank=RANKS[rank])
        case ["bid", _, points]:
            return sentence("Bid: {points}.", points=points)
        case ["call", suit]:
            return sentence("Call {suit}.", suit=SUITS[suit])
    return sentence("Play {card}.", card=the(move))
