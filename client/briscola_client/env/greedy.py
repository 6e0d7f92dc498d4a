"""`greedy` for a batch, compiled by numba. A test holds it to `briscola_client.bots.greedy`, move for move."""

import numpy as np

from briscola_client.bots.greedy import ENOUGH_TO_BID
from briscola_client.env import chiamata_rounds as chiamata
from briscola_client.env import simulator as sim
from briscola_client.env.observation import BID, CALL, PASS, SWITCH
from briscola_client.env.simulator import SUIT, VALUE, Array, beats, compiled
from briscola_node.rules.auction import SEATS

# By strength: what a trump counts for in Chiamata's auction.
_TRUMP_WEIGHT = np.array([2, 2, 2, 2, 2, 2, 2, 3, 4, 5])
# Reluctance is counted in bands of this width, so that any card of a lower band is played before one of a higher.
_BAND = 1000


@compiled
def stock_actions(games: Array, switching: Array, rows: Array) -> Array:
    """The mover's action in each of these rows of `StockRounds`."""
    actions = np.full(len(rows), SWITCH, np.int64)
    for n, row in enumerate(rows):
        if switching[row]:
            continue
        game, least = games[row], 9 * _BAND
        friendly = sim.allied(game, game[sim.MOVER], game[sim.TAKER])
        for slot in range(3):
            card = game[sim.HANDS + 3 * game[sim.MOVER] + slot]
            if card >= 0:
                cost = _reluctance(card, game[sim.TRUMPS], game[sim.PLAYED], game[sim.BEST], game[sim.POT], friendly)
                if cost < least:
                    actions[n], least = card, cost
    return actions


@compiled
def chiamata_actions(games: Array, rows: Array) -> Array:
    """The mover's action in each of these rows of `ChiamataRounds`."""
    actions = np.empty(len(rows), np.int64)
    for n, row in enumerate(rows):
        game = games[row]
        if game[chiamata.CALLED] >= 0:
            actions[n] = _chiamata_card(game)
        elif chiamata.auction_over(game):
            actions[n] = CALL + _strongest_call(game, game[chiamata.RUNG])[0]
        else:
            actions[n] = _bid(game)
    return actions


@compiled
def _reluctance(card: int, trumps: int, played: int, best: int, pot: int, friendly: bool) -> int:
    """How little it wants to play `card` on a trick of `played` cards. `friendly` means that a partner's is `best`."""
    strength, is_trump = card - 10 * SUIT[card], card < 10
    # Between equal cards it goes by the suits' real order, and not by the order in which trumps come first.
    cheapness = (10 * is_trump + strength) * 4 + (SUIT[card] + trumps) % 4
    if not played:
        return cheapness
    loss = 80 * VALUE[card] + cheapness
    if not beats(card, best):
        return loss
    if friendly:
        return _BAND + loss
    if not is_trump:
        return -2 * _BAND - strength
    return -_BAND + strength if pot else loss


@compiled
def _chiamata_card(game: Array) -> int:
    me, taker, caller = game[chiamata.MOVER], game[chiamata.TAKER], game[chiamata.CALLER]
    partner = game[chiamata.HOLDER + game[chiamata.CALLED]]
    knows_sides = partner == me or game[chiamata.LAID_AS + game[chiamata.CALLED]] >= 0
    friendly = knows_sides and (taker in (caller, partner)) == (me in (caller, partner))
    played, chosen, least = game[chiamata.LAID] % SEATS, 0, 9 * _BAND
    for card in range(40):
        if game[chiamata.HOLDER + card] == me and game[chiamata.LAID_AS + card] < 0:
            cost = _reluctance(card, game[chiamata.TRUMPS], played, game[chiamata.BEST], game[chiamata.POT], friendly)
            if cost < least:
                chosen, least = card, cost
    return chosen


@compiled
def _bid(game: Array) -> int:
    chosen, most = 0, -1
    for rung in range(game[chiamata.RUNG] + 1, chiamata.TWO + 1):
        weight = _strongest_call(game, rung)[1]
        if weight > most:
            chosen, most = rung, weight
    return PASS if most < ENOUGH_TO_BID and game[chiamata.PASSES] < SEATS - 1 else BID + chosen


@compiled
def _strongest_call(game: Array, rung: int) -> tuple[int, int]:
    """The suit to call after this bid, and the weight of the trumps that mover and partner are then sure to hold."""
    me, called = game[chiamata.MOVER], max(chiamata.TWO - rung, 0)
    chosen, most = 0, -1
    for suit in range(4):
        weight = 0
        # A call of one of its own cards would leave it with no partner, and counts for nothing.
        if game[chiamata.HOLDER + 10 * suit + called] != me:
            for strength in range(10):
                if strength == called or game[chiamata.HOLDER + 10 * suit + strength] == me:
                    weight += _TRUMP_WEIGHT[strength]
        if weight > most:
            chosen, most = suit, weight
    return chosen, most
