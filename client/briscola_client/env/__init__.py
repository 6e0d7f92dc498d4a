"""Briscola for reinforcement learning: a PettingZoo environment, a Gymnasium one, and a fast batch of rounds.

Those three need the `env` extra, so each is imported when it is asked for. `as_bot` needs only numpy.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from briscola.v1.events_pb2 import Turn
from briscola_client.env.observation import ACTIONS, OBSERVATION_SIZE, action_mask, move_for, observe
from briscola_node.refusal import Code, Refusal
from briscola_node.rules import Rules

if TYPE_CHECKING:
    from briscola_client.env.against import AgainstBots
    from briscola_client.env.rounds import Batch
    from briscola_client.env.turns import TurnByTurn

__all__ = ["ACTIONS", "OBSERVATION_SIZE", "action_mask", "as_bot", "batch", "env", "gym_env", "observe"]


def env(seats: int = 2, couples: bool = False, rules: str = "spanish", render_mode: str | None = None) -> TurnByTurn:
    """A PettingZoo AEC environment, with an agent in every seat."""
    with _extra():
        from briscola_client.env.turns import TurnByTurn
    return TurnByTurn(Rules(seats, couples, name=rules), render_mode)


def gym_env(
    opponent: str | Callable[[Turn], str] = "greedy", seats: int = 2, couples: bool = False, rules: str = "spanish"
) -> AgainstBots:
    """A Gymnasium environment, with the agent in one seat and `opponent` in the rest: a bot's name, or its `choose`."""
    with _extra():
        from briscola_client.env.against import AgainstBots
    return AgainstBots(Rules(seats, couples, name=rules), opponent)


def batch(size: int, seats: int = 2, couples: bool = False, rules: str = "spanish", seed: int | None = None) -> Batch:
    """Many rounds that move together on the fast simulator."""
    with _extra():
        from briscola_client.env.rounds import Batch
    return Batch(size, Rules(seats, couples, name=rules), seed)


def as_bot(agent: Callable[[NDArray[np.float32], NDArray[np.int8]], SupportsIndex]) -> Callable[[Turn], str]:
    """A bot's `choose`, from a function of an observation and its action mask. It declines every draw offer."""

    def choose(view: Turn) -> str:
        if "decline" in view.legal:
            return "decline"
        return move_for(view.trump, int(agent(observe(view), action_mask(view))))

    return choose


@contextmanager
def _extra() -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise Refusal(
            'Training needs {package}. In the folder of Briscola, run: pip install ".[env]"',
            Code.MISSING_EXTRA,
            package=error.name,
        ) from None
