"""Briscola for reinforcement learning: a PettingZoo environment, a Gymnasium one, and a fast batch of rounds.

Those three need the `env` extra, so each is imported when it is asked for. `as_bot` needs only numpy.
"""

from __future__ import annotations

import copy
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from briscola.v1.events_pb2 import Turn
from briscola_client.env.observation import (
    ACTIONS,
    OBSERVATION_SIZE,
    action_mask,
    layout_for,
    move_for,
    observe,
    tricks_taken,
)
from briscola_node.game.settings import usual_seats
from briscola_node.refusal import Code, Refusal
from briscola_node.rules import Rules

if TYPE_CHECKING:
    from briscola_client.env.against import AgainstBots
    from briscola_client.env.rounds import Batch
    from briscola_client.env.turns import TurnByTurn

__all__ = ["ACTIONS", "OBSERVATION_SIZE", "action_mask", "as_bot", "as_signals", "batch", "env", "gym_env", "observe"]

Agent = Callable[[NDArray[np.float32], NDArray[np.int8]], SupportsIndex]


def env(
    seats: int | None = None,
    couples: bool = False,
    rules: str = "spanish",
    render_mode: str | None = None,
    *,
    signals: bool = False,
) -> TurnByTurn:
    """A PettingZoo AEC environment, with an agent in every seat."""
    with _extra():
        from briscola_client.env.turns import TurnByTurn
    return TurnByTurn(_rules(seats, couples, rules, signals), render_mode)


def gym_env(
    opponent: str | Callable[[Turn], str] = "greedy",
    seats: int | None = None,
    couples: bool = False,
    rules: str = "spanish",
    *,
    signals: bool = False,
) -> AgainstBots:
    """A Gymnasium environment, with the agent in one seat and `opponent` in the rest: a bot's name, or its `choose`."""
    with _extra():
        from briscola_client.env.against import AgainstBots
    return AgainstBots(_rules(seats, couples, rules, signals), opponent)


def batch(
    size: int,
    seats: int | None = None,
    couples: bool = False,
    rules: str = "spanish",
    seed: int | None = None,
    *,
    signals: bool = False,
) -> Batch:
    """Many rounds that move together on a fast simulator."""
    with _extra():
        from briscola_client.env.rounds import Batch
    return Batch(size, _rules(seats, couples, rules, signals), seed)


def as_bot(agent: Agent) -> Callable[[Turn], str]:
    """A bot's `choose`, from a function of an observation and its action mask. It declines every draw offer."""
    return lambda view: _words_of(agent, view)[-1]


def as_signals(agent: Agent) -> Callable[[Turn], list[str]]:
    """A bot's `signals`: those that the agent sends before it moves."""
    return lambda view: _words_of(agent, view)[:-1]


def _words_of(agent: Agent, view: Turn) -> list[str]:
    """The agent's signals, and then its move."""
    if "decline" in view.legal:
        return ["decline"]
    mask = action_mask(view)
    action = int(agent(observe(view), mask))
    word = move_for(view.trump, action, layout_for(view))
    if word not in view.signals_allowed or not mask[action]:
        return [word]
    after = copy.copy(view)
    after.signalled.add(seat=view.seat, signal=word, trick=tricks_taken(view))
    return [word, *_words_of(agent, after)]


def _rules(seats: int | None, couples: bool, name: str, signals: bool) -> Rules:
    return Rules(usual_seats(name, couples=couples) if seats is None else seats, couples, name=name, signals=signals)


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
