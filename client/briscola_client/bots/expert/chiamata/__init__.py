"""`expert` at Chiamata: it tries each card in sampled deals, played out in the style that each seat has shown."""

import numpy as np

from briscola.v1.events_pb2 import Turn
from briscola_client.bots.expert.cards import VALUE, Array, number
from briscola_client.bots.expert.chiamata.belief import deals
from briscola_client.bots.expert.chiamata.bidding import auction_chances, best_word
from briscola_client.bots.expert.chiamata.correction import corrected
from briscola_client.bots.expert.chiamata.rounds import Rounds
from briscola_client.bots.expert.chiamata.styles import play_out
from briscola_node.rules import POINTS

DEALS_TO_PLAY, DEALS_TO_ANALYSE = 128, 256
# In choosing, a result counts as partly won or lost over about this many points round the promise. A near miss says
# more about a card than a plain loss does, so that fewer deals are needed. It narrows as the hands empty.
BLUR_A_CARD = 0.9


def choose(view: Turn) -> str:
    if view.legal[0] not in POINTS:
        return best_word(view)
    alike, rounds = _tried(view, DEALS_TO_PLAY)
    margin = np.where(rounds.with_caller(view.seat), 1, -1) * (rounds.taken() - view.promised + 0.5)
    worth = np.tanh(margin / (2 * BLUR_A_CARD * len(view.cards))) + 0.001 * margin
    values = worth.reshape(-1, DEALS_TO_PLAY).mean(1)
    return max(sorted(view.legal), key=lambda card: values[alike[card]])


def chances(view: Turn) -> dict[str, float]:
    if view.legal[0] not in POINTS:
        return auction_chances(view)
    return dict(zip(view.legal, corrected(view, shares_won(view)).tolist(), strict=True))


def shares_won(view: Turn) -> Array:
    """For each legal card, the share of the imagined rounds that it wins."""
    alike, rounds = _tried(view, DEALS_TO_ANALYSE)
    wins: Array = (rounds.scores(view.seat, view.promised) > 0).reshape(-1, DEALS_TO_ANALYSE).mean(1)
    return wins[[alike[card] for card in view.legal]]


def is_decided(view: Turn) -> bool:
    """Whether the seat knows its side, and the points that are left can no longer change the result."""
    if not view.HasField("partner"):
        return False
    taken = sum(view.points[seat] for seat in {view.caller, view.partner})
    return not taken < view.promised <= taken + 120 - sum(view.points)


def _tried(view: Turn, count: int) -> tuple[dict[str, int], Rounds]:
    """The same deals played out after each of the seat's cards, and which run of them is each card's."""
    cards: Array = np.sort([number(card, view.trump) for card in view.legal])
    played = [number(play.card, view.trump) for play in view.seen]
    # Two cards of a suit that are worth no points are alike, when none that ranks between them is still in play.
    live = np.setdiff1d(np.arange(40), played)
    follows = (np.diff(np.searchsorted(live, cards)) == 1) & (np.diff(cards // 10) == 0) & (VALUE[cards[1:]] == 0)
    is_called = cards == number(view.trump, view.trump)
    is_new = np.append(True, ~follows | is_called[1:] | is_called[:-1])
    run = dict(zip(cards.tolist(), (is_new.cumsum() - 1).tolist(), strict=True))
    dealt = deals(view, count, np.random.default_rng([*cards, len(played)]))
    rounds = dealt.take(np.tile(dealt.rows, is_new.sum()))
    rounds.play(cards[is_new].repeat(count))
    play_out(rounds)
    return {card: run[number(card, view.trump)] for card in view.legal}, rounds
