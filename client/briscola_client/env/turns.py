"""The PettingZoo environment."""

from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv

from briscola_client.env.episode import Episode, deal, observation_box, rewards_for, shuffled, worst_reward
from briscola_client.env.observation import layout_for, stock_order
from briscola_client.env.render import METADATA, checked_mode, render
from briscola_node.rules import CARDS, SIGNALS, ChiamataRound, Round, Rules


class TurnByTurn(AECEnv):
    """One round an episode, with the agent `player_N` in seat N."""

    metadata: ClassVar = {**METADATA, "name": "briscola_v0", "is_parallelizable": False}

    def __init__(self, rules: Rules, render_mode: str | None = None) -> None:
        super().__init__()
        self.render_mode = checked_mode(render_mode)
        self.agent_selection: str
        self.possible_agents = [f"player_{seat}" for seat in range(rules.seats)]
        actions = layout_for(rules).actions
        self.observation_spaces = {
            agent: spaces.Dict(observation=observation_box(rules), action_mask=spaces.Box(0, 1, (actions,), np.int8))
            for agent in self.possible_agents
        }
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in self.possible_agents}
        self.state_space = spaces.Box(0, 1, (rules.seats * layout_for(rules).size + len(CARDS),), np.float32)
        self._rules, self._dice = rules, np.random.default_rng()
        self._begin(None)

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
        self._begin(given)
        if self.render_mode == "human":
            self.render()

    def observe(self, agent: str) -> dict[str, Any]:
        observation, mask = self._episode.observe(self.possible_agents.index(agent))
        return {"observation": observation, "action_mask": mask}

    def state(self) -> NDArray[np.float32]:
        """All that there is to know, for a critic: every seat's observation, and then the order of the stock."""
        round = self._episode.round
        observations = [self._episode.observe(seat)[0] for seat in range(self._rules.seats)]
        return np.concatenate([*observations, stock_order(round.stock, round.trump)])

    def step(self, action: int | None) -> None:
        if not self.agents:
            raise ValueError("the round is over: call reset")
        episode = self._episode
        if episode.ended:
            self._was_dead_step(action)
            return
        if action is None:
            raise ValueError(f"{self.agent_selection} is still playing, so its action cannot be None")
        word, seat = episode.word_for(action), episode.round.mover
        if word in episode.round.legal:
            episode.round = episode.round.move(word)
            self.agent_selection = self.possible_agents[episode.round.mover]
            if episode.round.over:
                self._end(rewards_for(episode.round))
        elif word in SIGNALS and episode.observe(seat)[1][action]:
            episode.signal(seat, word)
        else:
            self.infos[self.agent_selection]["illegal_move"] = word
            self._end([worst_reward(self._rules) if agent == self.agent_selection else 0.0 for agent in self.agents])
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        return render(self._episode.round, self.render_mode)

    def close(self) -> None:
        """There is nothing to release, but PettingZoo asks for this wherever there is `render`."""

    def _begin(self, round: Round | ChiamataRound | None) -> None:
        self._episode = Episode(round or deal(self._rules, *shuffled(self._rules, self._dice)))
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self.agent_selection = self.possible_agents[self._episode.round.mover]

    def _end(self, rewards: list[float]) -> None:
        self._episode.ended = True
        self.infos = {agent: {**info, "points": self._episode.round.points} for agent, info in self.infos.items()}
        self.rewards = dict(zip(self.agents, rewards, strict=True))
        self.terminations = dict.fromkeys(self.agents, True)
        self._accumulate_rewards()
