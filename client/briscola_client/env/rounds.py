"""Many rounds at once on a fast simulator, with the observations and actions of the environments."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from briscola_client.bots.spec import built_in_name
from briscola_client.env import greedy
from briscola_client.env.chiamata_rounds import ChiamataRounds
from briscola_client.env.observation import layout_for
from briscola_client.env.opponents import AGENT, by_seat
from briscola_client.env.simulator import Array
from briscola_client.env.stock_rounds import StockRounds
from briscola_node.refusal import Code, Refusal
from briscola_node.rules import ChiamataRound, Round, Rules


class Batch:
    """`size` rounds, each with one seat to move. A step makes a move in each, and deals the finished ones anew.

    With an `opponent`, the bots then move until it is the agent's turn again in every round.
    """

    def __init__(
        self, size: int, rules: Rules, seed: int | None = None, opponent: str | Sequence[str] | None = None
    ) -> None:
        if size < 1:
            raise ValueError(f"a batch has at least one round, not {size}")
        self._seats_of = {} if opponent is None else _seats_of_each_bot(opponent, rules.seats)
        self._size, self._rules, self._dice = size, rules, np.random.default_rng(seed)
        self._layout, self._rows = layout_for(rules), np.arange(size)
        self._rounds = ChiamataRounds(size, self._dice) if rules.chiamata else StockRounds(size, rules, self._dice)
        if "expert" in self._seats_of:
            # Late, because importing `expert` holds numpy's matrix products to one thread.
            from briscola_client.env.policy import ChiamataPolicy, StockPolicy

            rounds = self._rounds
            self._policy = StockPolicy(rounds, rules) if isinstance(rounds, StockRounds) else ChiamataPolicy(rounds)
        self._let_bots_move(self._rows, *self._no_results())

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
        rewards, ended = self._no_results()
        self._make(self._rows, chosen, rewards, ended)
        self._let_bots_move(self._rows, rewards, ended)
        return rewards, ended

    def deal(self, row: int, round: Round | ChiamataRound) -> None:
        """Put a deal of your own, in which nobody has moved yet, in place of one round."""
        cards = [*(card for hand in round.hands for card in hand), *reversed(round.stock)]
        has_bids = isinstance(round, ChiamataRound) and round.auction.bids
        if round.rules != self._rules or sorted(cards) != sorted(self._rules.deck) or has_bids:
            raise ValueError("the round must be newly dealt, and have the batch's rules")
        self._rounds.deal(row, cards, round.hand)
        self._let_bots_move(np.array([row], np.int64), *self._no_results())

    def _no_results(self) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
        return np.zeros((len(self), self._rules.seats), np.float32), np.zeros(len(self), np.bool_)

    def _make(self, rows: Array, actions: Array, rewards: Array, ended: Array) -> None:
        if "expert" in self._seats_of:
            self._policy.note(rows, actions)
        self._rounds.step(rows, actions, rewards, ended)

    def _let_bots_move(self, rows: Array, rewards: Array, ended: Array) -> None:
        """A new round cannot end before the agent has moved in it, so no row's rewards are written twice."""
        while self._seats_of and len(rows := rows[self._rounds.movers[rows] != AGENT]):
            for bot, seats in self._seats_of.items():
                if len(turns := rows[seats[self._rounds.movers[rows]]]):
                    self._make(turns, self._actions_of(bot, turns), rewards, ended)

    def _actions_of(self, bot: str, rows: Array) -> Array:
        if bot == "expert":
            return self._policy.actions(rows)
        if bot == "random":
            return self.random_actions()[rows]
        if isinstance(self._rounds, StockRounds):
            return greedy.stock_actions(self._rounds.games, self._rounds.switching, rows)
        return greedy.chiamata_actions(self._rounds.games, rows)


def _seats_of_each_bot(opponent: str | Sequence[str], seats: int) -> dict[str, NDArray[np.bool_]]:
    """For each bot's name, whether it sits in each seat."""
    found: dict[str, NDArray[np.bool_]] = {}
    for seat, bot in by_seat(opponent, seats).items():
        name = built_in_name(bot) if isinstance(bot, str) else None
        if name is None or name not in ("random", "greedy", "expert"):
            raise Refusal(
                'A batch plays against random, greedy or expert, not "{bot}". For other bots, use gym_env.',
                Code.BAD_BOT,
                bot=str(bot)[:40],
            )
        found.setdefault(name, np.zeros(seats, np.bool_))[seat] = True
    return found
