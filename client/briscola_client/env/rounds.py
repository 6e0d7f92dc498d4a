"""Many rounds at once on the fast simulator, with the observations and actions of the environments."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from briscola_client.env import observation as part
from briscola_client.env import simulator as sim
from briscola_client.env.observation import ACTIONS, DRAW, OBSERVATION_SIZE, SWITCH
from briscola_client.env.simulator import Array, compiled
from briscola_node.rules import CARDS, Round, Rules


class Batch:
    """`size` rounds, each with one seat to move. A step makes a move in each, and deals the finished ones anew."""

    def __init__(self, size: int, rules: Rules, seed: int | None = None) -> None:
        if size < 1:
            raise ValueError(f"a batch has at least one round, not {size}")
        self._rules, self._dice = rules, np.random.default_rng(seed)
        self._mode = rules.seats, int(rules.couples), int(rules.name == "spanish")
        self._deck_size = len(rules.deck)
        self._games = sim.deal(size, *self._mode, self._dice)
        # In which rounds the mover has taken a trick and must now switch or draw.
        self._switching = np.zeros(size, np.bool_)

    def __len__(self) -> int:
        return len(self._games)

    @property
    def movers(self) -> NDArray[np.int64]:
        """The seat to move in each round."""
        return self._games[:, sim.MOVER].astype(np.int64)

    def observe(self) -> tuple[NDArray[np.float32], NDArray[np.int8]]:
        """Each mover's observation and action mask."""
        observations = np.zeros((len(self), OBSERVATION_SIZE), np.float32)
        masks = np.zeros((len(self), ACTIONS), np.int8)
        _observe(self._games, self._switching, observations, masks)
        return observations, masks

    def random_actions(self) -> NDArray[np.int64]:
        """A legal action for each round, all equally likely."""
        return _random_actions(self._games, self._switching, self._dice.random(len(self)))

    def step(self, actions: ArrayLike) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
        """Returns the rewards by round and seat, and which rounds ended. If any action is illegal, nothing moves."""
        chosen = np.asarray(actions)
        if chosen.shape != (len(self),) or chosen.dtype.kind not in "iu":
            raise ValueError(f"a step takes {len(self)} whole numbers, not {chosen.dtype} in the shape {chosen.shape}")
        chosen = chosen.astype(np.int64, copy=False)
        if (row := _first_illegal(self._games, self._switching, chosen)) >= 0:
            raise ValueError(f"action {chosen[row]} is not legal in round {row}")
        rewards, ended = np.zeros((len(self), self._rules.seats), np.float32), np.zeros(len(self), np.bool_)
        _step(self._games, self._switching, chosen, self._deck_size, rewards, ended)
        (rows,) = ended.nonzero()
        sim.redeal(self._games, rows, *self._mode, self._dice.random((len(rows), 40)))
        return rewards, ended

    def deal(self, row: int, round: Round) -> None:
        """Put a deal of your own, in which nobody has played yet, in place of one round."""
        cards = [*(card for hand in round.hands for card in hand), *reversed(round.stock)]
        if round.rules != self._rules or sorted(cards) != sorted(self._rules.deck):
            raise ValueError("the round must be newly dealt, and have the batch's rules")
        sim.start(self._games[row], np.array([CARDS.index(card) for card in cards]), *self._mode, round.hand)
        self._switching[row] = False


@compiled
def _first_illegal(games: Array, switching: Array, actions: Array) -> int:
    for row, action in enumerate(actions):
        if switching[row]:
            if action != SWITCH and action != DRAW:
                return row
        elif action < 0 or sim.slot_of(games[row], action) < 0:
            return row
    return -1


@compiled
def _step(games: Array, switching: Array, actions: Array, deck_size: int, rewards: Array, ended: Array) -> None:
    for row, action in enumerate(actions):
        game = games[row]
        if action == SWITCH:
            sim.switch(game, sim.switch_slot(game))
        elif action != DRAW:
            sim.play(game, sim.slot_of(game, action))
        switching[row] = action != DRAW and sim.switch_slot(game) >= 0
        if not switching[row]:
            sim.draw(game)
        if game[sim.LAID] == deck_size:
            ended[row] = True
            for seat in range(game[sim.SEATS]):
                rewards[row, seat] = 2 * sim.share(game, seat) - 1


@compiled
def _random_actions(games: Array, switching: Array, chances: Array) -> Array:
    actions, cards = np.empty(len(games), np.int64), np.empty(3, np.int64)
    for row, chance in enumerate(chances):
        count = 0
        for slot in range(3):
            cards[count] = games[row, sim.HANDS + 3 * games[row, sim.MOVER] + slot]
            count += cards[count] >= 0
        actions[row] = SWITCH + (chance < 0.5) if switching[row] else cards[int(chance * count)]
    return actions


@compiled
def _observe(games: Array, switching: Array, observations: Array, masks: Array) -> None:
    """The compiled twin of `observation.observe` and `action_mask`. A test keeps them equal."""
    places = np.empty(4, np.int64)
    for row in range(len(games)):
        game, out = games[row], observations[row]
        seat = game[sim.MOVER]
        for place in range(game[sim.SEATS]):
            places[seat] = place
            out[part.POINTS + place] = game[sim.POINTS + seat] / 120
            if game[sim.KNOWN + seat]:
                for card in range(10):
                    out[part.KNOWN + 10 * place + card] = game[sim.KNOWN + seat] >> card & 1
            seat = sim.next_seat(game, seat)
        for slot in range(3):
            card = game[sim.HANDS + 3 * game[sim.MOVER] + slot]
            if card >= 0:
                out[part.HAND + card] = 1
                masks[row, card] = not switching[row]
        masks[row, SWITCH] = masks[row, DRAW] = switching[row]
        # A Two that is gone without having been played was never in the deck.
        for suit in range(4):
            out[part.LEFT_OUT + suit] = game[sim.GONE + suit] & 1
        for i in range(game[sim.LAID]):
            seat, card = game[sim.HISTORY + i] >> 6, game[sim.HISTORY + i] & 63
            where = part.SEEN if i < game[sim.LAID] - game[sim.PLAYED] else part.TRICK
            out[where + 40 * places[seat] + card] = 1
            out[part.LEFT_OUT + sim.SUIT[card]] *= sim.BIT[card] != 1
        out[part.FACE_UP + game[sim.DECK]] = game[sim.STOCK] > 0
        out[part.STOCK] = game[sim.STOCK] / 40
        out[part.FIRST + places[game[sim.FIRST]]] = out[part.SEATS + game[sim.SEATS] - 2] = 1
        out[part.COUPLES], out[part.SPANISH] = game[sim.COUPLES], game[sim.SPANISH]
