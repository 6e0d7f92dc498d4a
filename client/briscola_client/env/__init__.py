"""Briscola for reinforcement learning: a PettingZoo environment, a Gymnasium one, and a fast batch of rounds.

Those three need the `env` extra, so each is imported when it is asked for. `as_bot` needs only numpy.
Where Gymnasium is installed, importing this package registers `Briscola-v0` with it.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from briscola_client.env.agents import as_bot, as_signals
from briscola_client.env.observation import ACTIONS, OBSERVATION_SIZE, action_mask, observe
from briscola_client.env.render import METADATA
from briscola_node.game.settings import usual_seats
from briscola_node.refusal import Code, Refusal
from briscola_node.rules import Rules

if TYPE_CHECKING:
    from briscola_client.env.against import AgainstBots
    from briscola_client.env.opponents import Opponent
    from briscola_client.env.rounds import Batch
    from briscola_client.env.turns import TurnByTurn

__all__ = ["ACTIONS", "OBSERVATION_SIZE", "action_mask", "as_bot", "as_signals", "batch", "env", "gym_env", "observe"]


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
    opponent: Opponent | Sequence[Opponent] = "greedy",
    seats: int | None = None,
    couples: bool = False,
    rules: str = "spanish",
    *,
    signals: bool = False,
    render_mode: str | None = None,
) -> AgainstBots:
    """A Gymnasium environment, with the agent in seat 0 and `opponent` in the rest.

    An opponent is a bot's name or its `choose` function. A list has one for each seat from 1 on.
    """
    with _extra():
        from briscola_client.env.against import AgainstBots
    return AgainstBots(_rules(seats, couples, rules, signals), opponent, render_mode)


def batch(
    size: int,
    seats: int | None = None,
    couples: bool = False,
    rules: str = "spanish",
    seed: int | None = None,
    *,
    signals: bool = False,
    opponent: str | Sequence[str] | None = None,
) -> Batch:
    """Many rounds that move together on a fast simulator. An `opponent` moves every seat but 0 by itself."""
    with _extra():
        from briscola_client.env.rounds import Batch
    return Batch(size, _rules(seats, couples, rules, signals), seed, opponent)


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


with suppress(ModuleNotFoundError):  # A trained agent plays without Gymnasium.
    import gymnasium

    # `gymnasium.make` reads the render modes from the entry point, before it calls it.
    vars(gym_env)["metadata"] = METADATA
    gymnasium.register("Briscola-v0", "briscola_client.env:gym_env")
