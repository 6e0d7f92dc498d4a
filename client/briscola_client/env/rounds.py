"""Many rounds at once on a fast simulator, with the observations and actions of the environments."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from briscola_client.env.chiamata_rounds import ChiamataRounds
from briscola_client.env.observation import layout_for
from briscola_client.env.stock_rounds import StockRounds
from briscola_node.rules import ChiamataRound, Round, Rules


class Batch:
    """`size` rounds, each with one seat to move. A step makes a move in each, and deals the finished ones anew."""

    def __init__(self, size: int, rules: Rules, seed: int | None = None) -> None:
        if size < 1:
            raise ValueError(f"a batch has at least one round, not {size}")
        self._size, self._rules, self._dice = size, rules, np.random.default_rng(seed)
        self._layout = layout_for(rules)
        self._rounds = ChiamataRounds(size, self._dice) if rules.chiamata else StockRounds(size, rules, self._dice)

    def __len__(self) -> int:
        return self._size

    @property
    def movers(self) -> NDArray[np.int64]:
        """The seat to move in each round."""
        return self._rounds.movers.astype(np.int64)

    def observe(self) -> tuple[NDArray[np.float32], NDArray[np.int8]]:
        """Each mover's observation and action mask."""
        observations = np.zeros((len(self), self._layout.size), np.float32)
        masks = np.zeros((len(self), self._layout.actions), np.int8)
        self._rounds.observe(self._layout, observations, masks)
        return observations, masks

    def random_actions(self) -> NDArray[np.int64]:
        """A legal action for each round, all equally likely."""
        return self._rounds.random_actions(self._dice.random(len(self)))

    def step(self, actions: ArrayLike) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
        """Returns the rewards by round and seat, and which rounds ended. If any action is illegal, nothing moves."""
        chosen = np.asarray(actions)
        if chosen.shape != (len(self),) or chosen.dtype.kind not in "iu":
            raise ValueError(f"a step takes {len(self)} whole numbers, not {chosen.dtype} in the shape {chosen.shape}")
        chosen = chosen.astype(np.int64, copy=False)
        if (row := self._rounds.first_illegal(chosen)) >= 0:
            raise ValueError(f"action {chosen[row]} is not legal in round {row}")
        rewards, ended = np.zeros((len(self), self._rules.seats), np.float32), np.zeros(len(self), np.bool_)
        self._rounds.step(chosen, rewards, ended)
        return rewards, ended

    def deal(self, row: int, round: Round | ChiamataRound) -> None:
        """Put a deal of your own, in which nobody has moved yet, in place of one round."""
        cards = [*(card for hand in round.hands for card in hand), *reversed(round.stock)]
        has_bids = isinstance(round, ChiamataRound) and round.auction.bids
        if round.rules != self._rules or sorted(cards) != sorted(self._rules.deck) or has_bids:
            raise ValueError("the round must be newly dealt, and have the batch's rules")
        self._rounds.deal(row, cards, round.hand)
