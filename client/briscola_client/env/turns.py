"""The PettingZoo environment."""

from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from briscola_client.bots import view_of
from briscola_client.env.episode import deal, observation_box, rewards_for, worst_reward
from briscola_client.env.observation import action_mask, layout_for, move_for, observe
from briscola_node.game.needs import Signal
from briscola_node.rules import SIGNALS, ChiamataRound, Round, Rules


class TurnByTurn(AECEnv):
    """One round an episode, with the agent `player_N` in seat N."""

    metadata: ClassVar = {"name": "briscola_v0", "render_modes": ["human", "ansi"], "is_parallelizable": False}

    def __init__(self, rules: Rules, render_mode: str | None = None) -> None:
        super().__init__()
        if render_mode not in (None, "human", "ansi"):
            raise ValueError(f"render_mode is human, ansi or None, not {render_mode!r}")
        self.render_mode = render_mode
        self.possible_agents = [f"player_{seat}" for seat in range(rules.seats)]
        self._layout = layout_for(rules)
        actions = self._layout.actions
        self.observation_spaces = {
            agent: spaces.Dict(observation=observation_box(rules), action_mask=spaces.Box(0, 1, (actions,), np.int8))
            for agent in self.possible_agents
        }
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in self.possible_agents}
        self._rules, self._dice = rules, np.random.default_rng()
        self.reset()

    def observation_space(self, agent: str) -> spaces.Space:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Deal a round, or go on from `options["round"]`."""
        if seed is not None:
            self._dice = np.random.default_rng(seed)
        given: Round | ChiamataRound | None = (options or {}).get("round")
        if given and (given.rules != self._rules or given.over):
            raise ValueError("the round to start from must be unfinished, and have the environment's rules")
        self._round, self._ended = given or deal(self._rules, self._dice), False
        self._signalled: list[Signal] = []
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self.agent_selection = self.possible_agents[self._round.mover]

    def observe(self, agent: str) -> dict[str, Any]:
        view = view_of(self._round, self.possible_agents.index(agent), self._signalled)
        if self._ended:
            del view.legal[:]
        return {"observation": observe(view), "action_mask": action_mask(view)}

    def step(self, action: int | None) -> None:
        if not self.agents:
            raise ValueError("the round is over: call reset")
        if self._ended:
            self._was_dead_step(action)
            return
        if action is None:
            raise ValueError(f"{self.agent_selection} is still playing, so its action cannot be None")
        move = move_for(self._round.trump, action, self._layout)
        if move in self._round.legal:
            self._round = self._round.move(move)
            self.agent_selection = self.possible_agents[self._round.mover]
            if self._round.over:
                self._end(rewards_for(self._round))
        elif move in SIGNALS and self.observe(self.agent_selection)["action_mask"][action]:
            self._signalled.append(Signal(self._round.mover, move, len(self._round.seen) // self._rules.seats))
        else:
            self.infos[self.agent_selection]["illegal_move"] = move
            self._end([worst_reward(self._rules) if agent == self.agent_selection else 0.0 for agent in self.agents])
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        """The table with every hand open, for a person who watches the training."""
        round = self._round
        played = {play.seat: f", played {play.card}" for play in round.trick}
        if isinstance(round, ChiamataRound):
            heading, width = f"called {round.trump or 'nothing'} after {[bid.word for bid in round.auction.bids]}", 23
        else:
            heading, width = f"trump {round.trump}, {len(round.stock)} in the stock", 8
        lines = [heading] + [
            f"{agent}: {' '.join(round.hands[seat]):{width}} {round.points[seat]:3} points{played.get(seat, '')}"
            for seat, agent in enumerate(self.possible_agents)
        ]
        if self.render_mode != "human":
            return "\n".join(lines)
        print(*lines, "", sep="\n")
        return None

    def close(self) -> None:
        """There is nothing to release, but PettingZoo asks for this wherever there is `render`."""

    def _end(self, rewards: list[float]) -> None:
        self._ended = True
        self.rewards = dict(zip(self.agents, rewards, strict=True))
        self.terminations = dict.fromkeys(self.agents, True)
        self._accumulate_rewards()
