"""A trained agent as a bot. It needs only numpy."""

import copy
from collections.abc import Callable
from functools import partial
from typing import SupportsIndex

import numpy as np
from numpy.typing import NDArray

from briscola.v1.events_pb2 import Turn
from briscola_client.env.observation import (
    NARROW,
    WIDE,
    Layout,
    action_mask,
    layout_for,
    move_for,
    observe,
    tricks_taken,
)
from briscola_node.refusal import Code, Refusal

Agent = Callable[[NDArray[np.float32], NDArray[np.int8]], SupportsIndex]


def as_bot(agent: Agent) -> Callable[[Turn], str]:
    """A bot's `choose`, from a function of an observation and its action mask. It declines every draw offer."""
    return partial(_move_of, agent)  # Unlike a lambda, this can be pickled along with an environment.


def as_signals(agent: Agent) -> Callable[[Turn], list[str]]:
    """A bot's `signals`: those that the agent sends before it moves."""
    return partial(_signals_of, agent)


def _move_of(agent: Agent, view: Turn) -> str:
    return _words_of(agent, view)[-1]


def _signals_of(agent: Agent, view: Turn) -> list[str]:
    return _words_of(agent, view)[:-1]


def _words_of(agent: Agent, view: Turn) -> list[str]:
    """The agent's signals, and then its move."""
    if "decline" in view.legal:
        return ["decline"]
    layout, observation, mask = layout_for(view), observe(view), action_mask(view)
    try:
        action = int(agent(observation, mask))
    except Exception as error:
        # An agent does not say which layout it was trained on, and each library has its own error for a wrong shape.
        # So the agent is tried on both. If it takes only the other one, that is the cause.
        other = NARROW if layout is WIDE else WIDE
        if _takes(agent, layout) or not _takes(agent, other):
            raise
        raise Refusal(
            "The agent reads {trained} numbers, but this table gives {given}. "
            "Six seats, signals and Chiamata need an agent of their own.",
            Code.BAD_BOT,
            trained=other.size,
            given=layout.size,
        ) from error
    word = move_for(view.trump, action, layout)
    if word not in view.signals_allowed or not mask[action]:
        return [word]
    after = copy.copy(view)
    after.signalled.add(seat=view.seat, signal=word, trick=tricks_taken(view))
    return [word, *_words_of(agent, after)]


def _takes(agent: Agent, layout: Layout) -> bool:
    try:
        agent(np.zeros(layout.size, np.float32), np.ones(layout.actions, np.int8))
    except Exception:
        return False
    return True
