"""A batch's rounds, in the modes that have a stock: on the fast simulator, with the agents' decisions and signals."""

import numpy as np

from briscola_client.env import simulator as sim
from briscola_client.env.observation import DRAW, PASS, SIGNAL, SIGNALS_A_TRICK, SWITCH, Layout
from briscola_client.env.simulator import Array, compiled
from briscola_node.rules import CARDS, Rules

_WORDS = PASS - SIGNAL
_NEVER = -2  # When a signal that has not been sent counts as sent: too long ago to be observed.


class StockRounds:
    """`games` has a row for each round. `step` does not check its actions: `Batch` asks `first_illegal` first."""

    def __init__(self, size: int, rules: Rules, dice: np.random.Generator) -> None:
        self._dice, self._deck_size = dice, len(rules.deck)
        self._mode = rules.seats, int(rules.couples), int(rules.name == "spanish")
        self.games = sim.deal(size, *self._mode, dice)
        # In which rounds the mover has taken a trick and must now switch or draw.
        self.switching = np.zeros(size, np.bool_)
        # By round, seat and signal: how many tricks had been taken when it was last sent. Empty without signals.
        self._sent = np.full((size, rules.seats * rules.signals, _WORDS), _NEVER, np.int8)

    @property
    def movers(self) -> Array:
        return self.games[:, sim.MOVER]

    def observe(self, layout: Layout, observations: Array, masks: Array) -> None:
        _observe(self.games, self.switching, layout, observations, masks)
        if self._sent.size:
            _observe_partners(self.games, self._sent, layout, observations, masks)

    def random_actions(self, chances: Array) -> Array:
        return _random_actions(self.games, self.switching, self._sent, chances)

    def first_illegal(self, actions: Array) -> int:
        return _first_illegal(self.games, self.switching, self._sent, actions)

    def step(self, rows: Array, actions: Array, rewards: Array, ended: Array) -> None:
        """Make a move in each of `rows`. A round that ends is marked in `rewards` and `ended`, and dealt anew."""
        over = _step(self.games, self.switching, self._sent, rows, actions, self._deck_size, rewards, ended)
        if len(over):
            sim.redeal(self.games, over, *self._mode, self._dice.random((len(over), 40)))
            self._sent[over] = _NEVER

    def deal(self, row: int, cards: list[str], hand: int) -> None:
        sim.start(self.games[row], np.array([CARDS.index(card) for card in cards]), *self._mode, hand)
        self.switching[row], self._sent[row] = False, _NEVER


@compiled
def _tricks(game: Array) -> int:
    return game[sim.LAID] // game[sim.SEATS]


@compiled
def _may_signal(games: Array, sent: Array, row: int, word: int) -> bool:
    if not sent.shape[1] or not 0 <= word < _WORDS:
        return False
    seat, tricks, count = games[row, sim.MOVER], _tricks(games[row]), 0
    for other in range(_WORDS):
        count += sent[row, seat, other] == tricks
    return tricks > 0 and count < SIGNALS_A_TRICK and sent[row, seat, word] != tricks


@compiled
def _first_illegal(games: Array, switching: Array, sent: Array, actions: Array) -> int:
    for row, action in enumerate(actions):
        if action >= SIGNAL:
            if not _may_signal(games, sent, row, action - SIGNAL):
                return row
        elif switching[row]:
            if action != SWITCH and action != DRAW:
                return row
        elif action < 0 or sim.slot_of(games[row], action) < 0:
            return row
    return -1


@compiled
def _step(
    games: Array,
    switching: Array,
    sent: Array,
    rows: Array,
    actions: Array,
    deck_size: int,
    rewards: Array,
    ended: Array,
) -> Array:
    """Returns the rows whose rounds these moves end."""
    over, count = np.empty(len(rows), np.int64), 0
    for n, row in enumerate(rows):
        game, action = games[row], actions[n]
        if action >= SIGNAL:
            sent[row, game[sim.MOVER], action - SIGNAL] = _tricks(game)
            continue
        if action == SWITCH:
            sim.switch(game, sim.switch_slot(game))
        elif action != DRAW:
            sim.play(game, sim.slot_of(game, action))
        switching[row] = action != DRAW and sim.switch_slot(game) >= 0
        if not switching[row]:
            sim.draw(game)
        if game[sim.LAID] == deck_size:
            ended[row], over[count] = True, row
            count += 1
            for seat in range(game[sim.SEATS]):
                rewards[row, seat] = 2 * sim.share(game, seat) - 1
    return over[:count]


@compiled
def _random_actions(games: Array, switching: Array, sent: Array, chances: Array) -> Array:
    # Each candidate is written after the legal actions found so far, and is kept by counting it.
    actions, legal = np.empty(len(games), np.int64), np.empty(4 + _WORDS, np.int64)
    for row, chance in enumerate(chances):
        count = 0
        for slot in range(3):
            legal[count] = games[row, sim.HANDS + 3 * games[row, sim.MOVER] + slot]
            count += legal[count] >= 0
        if switching[row]:
            legal[0], legal[1], count = SWITCH, DRAW, 2
        if sent.shape[1]:
            for word in range(_WORDS):
                legal[count] = SIGNAL + word
                count += _may_signal(games, sent, row, word)
        actions[row] = legal[int(chance * count)]
    return actions


@compiled
def _observe(games: Array, switching: Array, at: Layout, observations: Array, masks: Array) -> None:
    """What `observation.observe` and `action_mask` give, for every mover. A test keeps them equal."""
    places = np.empty(6, np.int64)
    for row in range(len(games)):
        game, out = games[row], observations[row]
        seat = game[sim.MOVER]
        for place in range(game[sim.SEATS]):
            places[seat] = place
            out[at.points + place] = game[sim.POINTS + seat] / 120
            if game[sim.KNOWN + seat]:
                for card in range(10):
                    out[at.known + 10 * place + card] = game[sim.KNOWN + seat] >> card & 1
            seat = sim.next_seat(game, seat)
        for slot in range(3):
            card = game[sim.HANDS + 3 * game[sim.MOVER] + slot]
            if card >= 0:
                out[at.hand + card] = 1
                masks[row, card] = not switching[row]
        masks[row, SWITCH] = masks[row, DRAW] = switching[row]
        # Each Two that is gone is marked as left out of the deck. The next loop unmarks those that were played.
        for suit in range(4):
            out[at.left_out + suit] = game[sim.GONE + suit] & 1
        for i in range(game[sim.LAID]):
            seat, card = game[sim.HISTORY + i] >> 6, game[sim.HISTORY + i] & 63
            where = at.seen if i < game[sim.LAID] - game[sim.PLAYED] else at.trick
            out[where + 40 * places[seat] + card] = 1
            out[at.left_out + sim.SUIT[card]] *= sim.BIT[card] != 1
        out[at.face_up + game[sim.DECK]] = game[sim.STOCK] > 0
        out[at.stock] = game[sim.STOCK] / 40
        out[at.first + places[game[sim.FIRST]]] = out[at.seats + game[sim.SEATS] - 2] = 1
        out[at.couples], out[at.spanish] = game[sim.COUPLES], game[sim.SPANISH]


@compiled
def _observe_partners(games: Array, sent: Array, at: Layout, observations: Array, masks: Array) -> None:
    for row in range(len(games)):
        game, out = games[row], observations[row]
        out[at.signals] = 1
        for place in range(0, game[sim.SEATS], 2):
            seat = (game[sim.MOVER] + place) % game[sim.SEATS]
            for word in range(_WORDS):
                out[at.signalled + _WORDS * place + word] = max(0, 1 - (_tricks(game) - sent[row, seat, word]) / 2)
            for slot in range(3):
                card = game[sim.HANDS + 3 * seat + slot]
                if place and card >= 0 and not game[sim.STOCK]:
                    out[at.shown + 40 * place + card] = 1
        for word in range(_WORDS):
            masks[row, SIGNAL + word] = _may_signal(games, sent, row, word)
