"""The Gymnasium environment."""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from briscola.v1 import events_pb2 as pb
from briscola.v1.events_pb2 import Event
from briscola.v1.game_pb2 import Settings
from briscola_client.env.episode import Episode, deal, observation_box, rewards_for, shuffled, worst_reward
from briscola_client.env.observation import layout_for
from briscola_client.env.opponents import AGENT, Opponent, open_bots
from briscola_client.env.render import METADATA, checked_mode, render
from briscola_node.game.events import EVERYBODY, Show
from briscola_node.game.open_deal import OpenDeal
from briscola_node.rules import SIGNALS, ChiamataRound, Match, Rules, ScoreSheet


class AgainstBots(gymnasium.Env):
    """One round an episode. A step makes the agent's move, then the bots' moves up to its next turn."""

    metadata = METADATA

    def __init__(self, rules: Rules, opponent: Opponent | Sequence[Opponent], render_mode: str | None = None) -> None:
        self.render_mode = checked_mode(render_mode)
        self.observation_space = observation_box(rules)
        self.action_space = gymnasium.spaces.Discrete(layout_for(rules).actions)
        self._rules, self._bots, self._turns = rules, open_bots(opponent, rules.seats), 0
        # Until the first reset, the environment is as it is between two rounds.
        self._episode = Episode(deal(rules, rules.deck, AGENT))
        self._episode.ended = True
        self._mask = self._episode.observe(AGENT)[1]

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[NDArray[np.float32], dict[str, Any]]:
        super().reset(seed=seed)
        if not self._episode.ended:
            self._resign(AGENT)
        rules = self._rules
        deck, hand = shuffled(rules, self.np_random)
        self._episode, self._stepped, self._reward = Episode(deal(rules, deck, hand)), False, 0.0
        settings = Settings(seats=rules.seats, couples=rules.couples, rounds=1, rules=rules.name, signals=rules.signals)
        # Bots seed themselves from the match's id, so the environment's seed fixes their moves too.
        match_id, names = self.np_random.bytes(16).hex(), ["agent", *(f"bot {seat}" for seat in self._bots)]
        for seat, bot in self._bots.items():
            seated = pb.Seated(seat=seat, names=names, settings=settings, match_id=match_id)
            bot.tell(Event(seated=seated))
        # A program expects all the events of a real table. They come from a node's game, which is given the same deck
        # and moves. That is slow, so it is left out when no bot listens.
        followed = any(bot.follows_play for bot in self._bots.values())
        self._narrator = OpenDeal(rules, deck, self._pass_on, hand) if followed else None
        self._let_bots_move()
        return self._show_agent({})

    def step(self, action: int) -> tuple[NDArray[np.float32], float, bool, bool, dict[str, Any]]:
        episode = self._episode
        if episode.ended:
            raise gymnasium.error.ResetNeeded("no round is in play: call reset")
        info: dict[str, Any] = {}
        word, self._stepped = episode.word_for(action), True
        if word in episode.round.legal:
            self._make(word)
            self._let_bots_move()
        elif word in SIGNALS and self._mask[action]:
            self._signal(AGENT, [word])
        else:
            info["illegal_move"] = word
            self._resign(AGENT)
        if episode.ended:
            info["points"] = episode.round.points
        observation, info = self._show_agent(info)
        return observation, self._reward, episode.ended, False, info

    def action_masks(self) -> NDArray[np.int8]:
        """The agent's action mask, under the name by which sb3-contrib's MaskablePPO asks for it."""
        return self._mask.copy()

    def render(self) -> str | None:
        return render(self._episode.round, self.render_mode)

    def close(self) -> None:
        if not self._episode.ended:
            self._resign(AGENT)
        for bot in self._bots.values():
            bot.close()

    def _show_agent(self, info: dict[str, Any]) -> tuple[NDArray[np.float32], dict[str, Any]]:
        if self.render_mode == "human":
            self.render()
        observation, self._mask = self._episode.observe(AGENT)
        info["action_mask"] = self.action_masks()
        return observation, info

    def _pass_on(self, show: Show) -> None:
        for seat, bot in self._bots.items():
            if show.to in (EVERYBODY, seat):
                bot.tell(show.event)

    def _let_bots_move(self) -> None:
        episode = self._episode
        while not episode.ended and (seat := episode.round.mover) != AGENT:
            view, bot = episode.view(seat), self._bots[seat]
            view.id = self._turns = self._turns + 1
            bot.wait_until_ready()
            answer = bot.ask(view)
            # A table would make a cheap move for a bot that fails. Here the agent would then train against cheap
            # moves with nobody noticing, so the fault is raised.
            if answer.fault:
                raise answer.fault
            self._signal(seat, answer.signals)
            if answer.move != "resign":
                self._make(answer.move)
            elif not self._stepped:
                # Gymnasium's `reset` cannot end an episode, so until the agent's first step the bot plays on.
                self._make(episode.round.legal[0])
            else:
                self._resign(seat)

    def _signal(self, seat: int, words: Sequence[str]) -> None:
        for word in words:
            self._episode.signal(seat, word)
            if self._narrator:
                self._narrator.signal(seat, word)

    def _make(self, move: str) -> None:
        before = self._episode.round
        after = self._episode.round = before.move(move)
        if self._narrator:
            self._narrator.answer(move)
        if after.over:
            self._reward = rewards_for(after)[AGENT]
            if isinstance(after, ChiamataRound):
                rounds_won = ScoreSheet.start(self._rules, after.hand).score(after).rounds_won
            else:
                rounds_won = Match.start(self._rules, after.hand).score(after).rounds_won
            self._end(pb.MatchEnded(reason="played", winners=after.winners, rounds_won=rounds_won))
        elif self._rules.signals and 0 < len(after.stock) < len(before.stock):
            # Everybody has just drawn, which is when built-in bots signal.
            for seat, bot in self._bots.items():
                self._signal(seat, bot.signals(after.hands[seat], after.trump))

    def _resign(self, seat: int) -> None:
        rules, round = self._rules, self._episode.round
        if rules.chiamata:
            winners = ScoreSheet.start(rules, round.hand).forfeit([seat])
        else:
            winners = Match.start(rules, round.hand).forfeit([seat], round.points)
        self._reward = 1.0 if AGENT in winners else worst_reward(rules)
        self._end(pb.MatchEnded(reason="resigned", winners=winners, at_fault=[seat], rounds_won=[0] * rules.seats))

    def _end(self, ending: pb.MatchEnded) -> None:
        self._episode.ended, self._mask = True, np.zeros_like(self._mask)
        for bot in self._bots.values():
            bot.tell(Event(match_ended=ending))
