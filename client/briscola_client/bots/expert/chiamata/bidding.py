"""The auction and the call."""

import numpy as np

from briscola.v1.events_pb2 import Turn
from briscola_client.bots.expert.cards import BIT, Array, by_suit
from briscola_client.bots.expert.chiamata.calls import CALLED, PROMISED, caller_chances
from briscola_client.bots.expert.chiamata.rounds import HAND, SEATS, Rounds
from briscola_client.bots.expert.chiamata.styles import play_out
from briscola_node.rules import CARDS, Bid
from briscola_node.rules.auction import BIDS, CALLS

# It bids when it expects to score this much as the caller. A hand so good makes about as much by passing.
WORTH_A_BID = 0.0
# To judge a bid's chance: the shuffles that are weighed by the auction so far, and the deals picked from them.
SHUFFLES, DEALS = 384, 256
# Others need not bid as it does.
DOUBT = 0.05
# A seat that does not call wins about this often. Few of the shuffles fit a long auction, so what they say of one
# hand counts only this much beside that.
WITHOUT_CALLING, TRUST_IN_DEALS = 0.43, 0.3
# The bids that are considered for the other seats. Hardly a hand is worth more.
_RUNGS = 30


def best_word(view: Turn) -> str:
    worth = _worth(*_own_calls(view))
    if view.legal[0] in CALLS:
        return CALLS[worth[:, _standing(view)].argmax()]
    word = max((word for word in view.legal if word != "pass"), key=lambda word: worth[:, BIDS.index(word)].max())
    return "pass" if "pass" in view.legal and worth[:, BIDS.index(word)].max() < WORTH_A_BID else word


def auction_chances(view: Turn) -> dict[str, float]:
    """For each legal word, the chance of scoring above zero, if every seat bids on as `best_word` does."""
    chance, alone = _own_calls(view)
    if view.legal[0] in CALLS:
        return dict(zip(CALLS, chance[:, _standing(view)].tolist(), strict=True))
    worth = _worth(chance, alone)
    as_caller, limit = chance[worth.argmax(0), np.arange(len(BIDS))], _limits(worth.max(0))
    rival_limit, otherwise = _rivals(view)

    def after(rung: int) -> float:
        if rung >= _RUNGS:
            return float(as_caller[rung])
        # Unless a rival is willing to go further than this seat, the seat calls, just above the rival's last bid.
        last = np.where(rival_limit > rung, rival_limit + 1, rung)
        return float(np.where(last <= max(limit, rung), as_caller[last], otherwise).mean())

    return {word: float(otherwise.mean()) if word == "pass" else after(BIDS.index(word)) for word in view.legal}


def _rivals(view: Turn) -> tuple[Array, Array]:
    """For many deals: the highest bid that another seat would make, and this seat's chance if that one calls."""
    own, standing = [CARDS.index(card) for card in view.cards], _standing(view)
    dice, others = np.random.default_rng(sorted(own)), np.delete(np.arange(SEATS), view.seat)
    hands = np.tile(own, (SHUFFLES, SEATS, 1))
    hidden = np.tile(np.delete(np.arange(40), own), (SHUFFLES, 1))
    hands[:, others] = dice.permuted(hidden, axis=1).reshape(SHUFFLES, -1, HAND)
    places = np.tile((np.arange(SEATS) - view.hand) % SEATS, SHUFFLES)
    worth = _worth(*caller_chances(by_suit(BIT[hands].sum(2)).reshape(-1, 4), places, _RUNGS))
    worth = worth.reshape(SHUFFLES, SEATS, 4, _RUNGS)
    limits = _limits(worth.max(2))

    weights, rung, out = np.ones(SHUFFLES), -1, {view.seat}
    for bid in view.auction:
        if bid.rank:
            rung = BIDS.index(Bid(bid.seat, bid.rank, bid.points).word)
        else:
            out.add(bid.seat)
        if bid.seat != view.seat:
            weights *= DOUBT + (limits[:, bid.seat] >= rung if bid.rank else limits[:, bid.seat] <= rung)
    picks = dice.choice(SHUFFLES, DEALS, p=weights / weights.sum())
    hands, worth, limits, rows = hands[picks], worth[picks], limits[picks], np.arange(DEALS)

    # The seat that made the standing bid holds it against an equal; with no bid yet, the last seat must make one.
    holder = next((bid.seat for bid in reversed(view.auction) if bid.rank), (view.hand - 1) % SEATS)
    keen = np.where(np.isin(np.arange(SEATS), list(out)), -2.0, limits)
    if holder != view.seat:
        keen[:, holder] = np.maximum(keen[:, holder], standing) + 0.5
    caller, ranked = keen.argmax(1), np.sort(keen)
    must_beat = np.maximum(np.floor(ranked[:, -2]), standing)
    unopposed = (caller == holder) & (must_beat == standing) & (standing >= 0)
    least = np.minimum(must_beat + ~unopposed, _RUNGS - 1)[:, None, None]
    open_to_it = np.where(unopposed[:, None, None], np.arange(_RUNGS) == least, np.arange(_RUNGS) >= least)
    suit, last = np.divmod(np.where(open_to_it, worth[rows, caller], -9).reshape(DEALS, -1).argmax(1), _RUNGS)
    rounds = Rounds.called_for((hands - 10 * suit[:, None, None]) % 40, caller, CALLED[last], np.full(DEALS, view.hand))
    play_out(rounds)
    limits[:, list(out)] = -1
    wins = rounds.scores(view.seat, PROMISED[last]) > 0
    return limits.max(1).clip(max=_RUNGS - 2), WITHOUT_CALLING + TRUST_IN_DEALS * (wins - WITHOUT_CALLING)


def _own_calls(view: Turn) -> tuple[Array, Array]:
    """[suit, bid]: the seat's chance as the caller, and whether it would play alone."""
    suits = by_suit(BIT[[CARDS.index(card) for card in view.cards]].sum(keepdims=True))
    (chance,), (alone,) = caller_chances(suits, np.array([(view.seat - view.hand) % SEATS]))
    return chance, alone


def _worth(chance: Array, alone: Array) -> Array:
    """The score that a caller expects."""
    worth: Array = (2 * chance - 1) * np.where(alone, 4, 2)
    return worth


def _limits(worth: Array) -> Array:
    """From [..., bid]: the highest bid that is worth making, or -1."""
    limits: Array = ((worth >= WORTH_A_BID) * np.arange(1, worth.shape[-1] + 1)).max(-1) - 1
    return limits


def _standing(view: Turn) -> int:
    """The place in BIDS of the highest bid so far, or -1."""
    return max((BIDS.index(Bid(bid.seat, bid.rank, bid.points).word) for bid in view.auction if bid.rank), default=-1)
