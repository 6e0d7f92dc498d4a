"""A batch's rounds of Chiamata, each as one row of integers, compiled by numba for speed.

Cards are numbered as actions are, with trumps as suit 0. Trumps are not known until the call, so the cards are
renumbered then. The tests compare these rounds with the rules library's.
"""

import numpy as np

from briscola_client.env.observation import BID, CALL, PASS, Layout
from briscola_client.env.simulator import VALUE, Array, beats, compiled
from briscola_node.rules import CARDS
from briscola_node.rules.auction import SEATS

# A bid's rung is its place among all bids, lowest first: 0 bids the Ace, TWO the Two, and TOP the Two with 120 points.
TWO, TOP = 9, CALL - BID - 1

# Columns of a row.
HOLDER = 0  # By card: the seat that was dealt it.
LAID_AS = 40  # By card: how many were played before it, or -1 while it is held.
POINTS, RANKS_BID, PROMISED, PASSED = range(80, 100, SEATS)  # By seat. RANKS_BID is a bit mask of strengths.
MOVER, FIRST, CALLER, PASSES = range(100, 104)  # Until the auction is over, CALLER is the highest bidder.
# How many cards have been played in the round. Then the open trick's best card, who played it, and its points.
LAID, BEST, TAKER, POT = range(104, 108)
RUNG, CALLED = 108, 109  # The highest bid and the called card, or -1 while there is none.
TRUMPS = 110  # The called suit, by the numbers that suits had before the call.
COLUMNS = 111


class ChiamataRounds:
    """`games` has a row for each round. `step` does not check its actions: `Batch` asks `first_illegal` first."""

    def __init__(self, size: int, dice: np.random.Generator) -> None:
        self._dice, self.games = dice, np.zeros((size, COLUMNS), np.int16)
        _redeal(self.games, np.arange(size), dice.random((size, 40)))

    @property
    def movers(self) -> Array:
        return self.games[:, MOVER]

    def observe(self, layout: Layout, observations: Array, masks: Array) -> None:
        _observe(self.games, layout, observations, masks)

    def random_actions(self, chances: Array) -> Array:
        return _random_actions(self.games, chances)

    def first_illegal(self, actions: Array) -> int:
        return _first_illegal(self.games, actions)

    def step(self, rows: Array, actions: Array, rewards: Array, ended: Array) -> None:
        """Make a move in each of `rows`. A round that ends is marked in `rewards` and `ended`, and dealt anew."""
        _step(self.games, rows, actions, rewards, ended)
        if len(over := rows[self.games[rows, LAID] == 40]):
            _redeal(self.games, over, self._dice.random((len(over), 40)))

    def deal(self, row: int, cards: list[str], hand: int) -> None:
        _start(self.games[row], np.array([CARDS.index(card) for card in cards]), hand)


@compiled
def _start(game: Array, deck: Array, first: int) -> None:
    game[:] = 0
    for place, card in enumerate(deck):
        game[HOLDER + card], game[LAID_AS + card] = place // 8, -1
    game[MOVER] = game[FIRST] = first
    game[RUNG] = game[CALLED] = -1


@compiled
def _redeal(games: Array, rows: Array, chances: Array) -> None:
    deck = np.arange(40)
    for n, row in enumerate(rows):
        for i in range(1, 40):
            j = int(chances[n, i] * (i + 1))
            deck[i], deck[j] = deck[j], deck[i]
        _start(games[row], deck, int(chances[n, 0] * SEATS))


@compiled
def auction_over(game: Array) -> bool:
    return game[RUNG] == TOP or (game[RUNG] >= 0 and game[PASSES] == SEATS - 1)


@compiled
def _is_legal(game: Array, action: int) -> bool:
    if game[CALLED] >= 0:
        return 0 <= action < 40 and game[HOLDER + action] == game[MOVER] and game[LAID_AS + action] < 0
    if auction_over(game):
        return CALL <= action < CALL + 4
    if action == PASS:
        return game[PASSES] < SEATS - 1
    return game[RUNG] < action - BID <= (TOP if game[RUNG] >= TWO else TWO)


@compiled
def _first_illegal(games: Array, actions: Array) -> int:
    for row, action in enumerate(actions):
        if not _is_legal(games[row], action):
            return row
    return -1


@compiled
def _random_actions(games: Array, chances: Array) -> Array:
    actions, legal = np.empty(len(games), np.int64), np.empty(CALL + 5, np.int64)
    for row, chance in enumerate(chances):
        count = 0
        for action in range(40) if games[row, CALLED] >= 0 else range(PASS, CALL + 4):
            legal[count] = action
            count += _is_legal(games[row], action)
        actions[row] = legal[int(chance * count)]
    return actions


@compiled
def _say(game: Array, action: int) -> None:
    seat, rung = game[MOVER], action - BID
    if action == PASS:
        game[PASSED + seat] = 1
        game[PASSES] += 1
    else:
        game[RUNG], game[CALLER] = rung, seat
        game[RANKS_BID + seat] |= 1 << max(TWO - rung, 0)
        game[PROMISED + seat] = 61 + max(rung - TWO, 0)
    seat = (seat + 1) % SEATS
    while game[PASSED + seat]:
        seat = (seat + 1) % SEATS
    game[MOVER] = game[CALLER] if auction_over(game) else seat


@compiled
def _call(game: Array, suit: int) -> None:
    game[HOLDER : HOLDER + 40] = np.roll(game[HOLDER : HOLDER + 40], -10 * suit)
    game[CALLED], game[MOVER], game[TRUMPS] = max(TWO - game[RUNG], 0), game[FIRST], suit


@compiled
def _play(game: Array, card: int) -> None:
    if game[LAID] % SEATS == 0 or beats(card, game[BEST]):
        game[BEST], game[TAKER] = card, game[MOVER]
    game[LAID_AS + card] = game[LAID]
    game[LAID] += 1
    game[POT] += VALUE[card]
    game[MOVER] = (game[MOVER] + 1) % SEATS
    if game[LAID] % SEATS == 0:
        game[POINTS + game[TAKER]] += game[POT]
        game[MOVER], game[POT] = game[TAKER], 0


@compiled
def _step(games: Array, rows: Array, actions: Array, rewards: Array, ended: Array) -> None:
    for n, row in enumerate(rows):
        game, action = games[row], actions[n]
        if action >= CALL:
            _call(game, action - CALL)
        elif action >= PASS:
            _say(game, action)
        else:
            _play(game, action)
        if game[LAID] == 40:
            caller, partner = game[CALLER], game[HOLDER + game[CALLED]]
            taken = game[POINTS + caller] + (partner != caller) * game[POINTS + partner]
            sign = 1 if taken >= game[PROMISED + caller] else -1
            ended[row], rewards[row] = True, -sign
            rewards[row, partner] = sign
            rewards[row, caller] = sign * (4 if partner == caller else 2)


@compiled
def _observe(games: Array, at: Layout, observations: Array, masks: Array) -> None:
    """What `observation.observe` and `action_mask` give, for every mover. A test keeps them equal."""
    for row in range(len(games)):
        game, out = games[row], observations[row]
        me, finished = game[MOVER], game[LAID] - game[LAID] % SEATS
        for card in range(40):
            place, laid_as = (game[HOLDER + card] - me) % SEATS, game[LAID_AS + card]
            if laid_as >= 0:
                out[(at.seen if laid_as < finished else at.trick) + 40 * place + card] = 1
            elif place == 0:
                out[at.hand + card] = 1
            if card == game[CALLED]:
                out[at.called + card] = 1
                out[at.partner + place] = laid_as >= 0 or place == 0
        for place in range(SEATS):
            seat = (me + place) % SEATS
            out[at.points + place] = game[POINTS + seat] / 120
            out[at.promised + place], out[at.passed + place] = game[PROMISED + seat] / 120, game[PASSED + seat]
            for strength in range(10):
                out[at.bid_ranks + 10 * place + strength] = game[RANKS_BID + seat] >> strength & 1
        out[at.caller + (game[CALLER] - me) % SEATS] = auction_over(game)
        out[at.first + (game[FIRST] - me) % SEATS] = out[at.seats + SEATS - 2] = 1
        for action in range(at.actions):
            masks[row, action] = _is_legal(game, action)
