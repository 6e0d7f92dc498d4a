"""The Gymnasium environment."""

from collections.abc import Callable
from itertools import count
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from briscola.v1 import events_pb2 as pb
from briscola.v1.events_pb2 import Event, Turn
from briscola.v1.game_pb2 import Settings
from briscola_client.bots import check
from briscola_client.bots.bot import Answer, Bot
from briscola_client.bots.program import open_bot
from briscola_client.env.episode import observation_box, rewards_for, shuffled, worst_reward
from briscola_client.env.observation import action_mask, layout_for, move_for, observe
from briscola_node.game.events import EVERYBODY, Show
from briscola_node.game.open_deal import OpenDeal
from briscola_node.rules import SIGNALS, ChiamataRound, Round, Rules

AGENT = 0  # The agent's seat. Any seat may be dealt the lead.


class FunctionBot(Bot):
    """A `choose` function, called in this process."""

    def __init__(self, choose: Callable[[Turn], str]) -> None:
        self._choose = choose

    def ask(self, view: Turn) -> Answer:
        return Answer(self._choose(view))


class AgainstBots(gymnasium.Env):
    """One round an episode. A step makes the agent's move, then the bots' moves up to its next turn."""

    def __init__(self, rules: Rules, opponent: str | Callable[[Turn], str]) -> None:
        self.observation_space = observation_box(rules)
        self.action_space = gymnasium.spaces.Discrete(layout_for(rules).actions)
        self._rules, self._turns = rules, count(1)
        self._deal, self._playing = OpenDeal(rules, rules.deck), False
        if isinstance(opponent, str):
            check(opponent)
        self._bots = {
            seat: open_bot(opponent, seeded=True) if isinstance(opponent, str) else FunctionBot(opponent)
            for seat in range(1, rules.seats)
        }

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[NDArray[np.float32], dict[str, Any]]:
        super().reset(seed=seed)
        if self._playing:
            self._resign(AGENT)
        rules = self._rules
        deck, hand = shuffled(rules, self.np_random)
        self._playing, self._stepped, self._reward = True, False, 0.0
        settings = Settings(seats=rules.seats, couples=rules.couples, rounds=1, rules=rules.name, signals=rules.signals)
        # Bots seed themselves from the match's id, so the environment's seed fixes their moves too.
        match_id, names = self.np_random.bytes(16).hex(), ["agent", *(f"bot {seat}" for seat in self._bots)]
        for seat, bot in self._bots.items():
            seated = pb.Seated(seat=seat, names=names, settings=settings, match_id=match_id)
            bot.tell(Event(seated=seated))
        followed = any(bot.follows_play for bot in self._bots.values())
        self._deal = OpenDeal(rules, deck, self._pass_on if followed else None, hand)
        self._let_bots_move()
        return observe(self._view()), {"action_mask": self.action_masks()}

    def step(self, action: int) -> tuple[NDArray[np.float32], float, bool, bool, dict[str, Any]]:
        if not self._playing:
            raise gymnasium.error.ResetNeeded("no round is in play: call reset")
        info: dict[str, Any] = {}
        move, self._stepped = move_for(self._round.trump, action, layout_for(self._rules)), True
        if move in self._round.legal:
            self._make(move)
            self._let_bots_move()
        elif move in SIGNALS and self.action_masks()[action]:
            self._deal.signal(AGENT, move)
        else:
            info["illegal_move"] = move
            self._resign(AGENT)
        info["action_mask"] = self.action_masks()
        return observe(self._view()), self._reward, not self._playing, False, info

    def action_masks(self) -> NDArray[np.int8]:
        """The agent's action mask, under the name by which sb3-contrib's MaskablePPO asks for it."""
        return action_mask(self._view())

    def close(self) -> None:
        if self._playing:
            self._resign(AGENT)
        for bot in self._bots.values():
            bot.close()

    @property
    def _round(self) -> Round | ChiamataRound:
        return self._deal.game.in_play

    def _pass_on(self, show: Show) -> None:
        for seat, bot in self._bots.items():
            if show.to in (EVERYBODY, seat):
                bot.tell(show.event)

    def _view(self) -> Turn:
        view = self._deal.view(AGENT)
        if not self._playing:
            del view.legal[:]
        return view

    def _let_bots_move(self) -> None:
        while self._playing and self._round.mover != AGENT:
            view, bot = self._deal.view(self._round.mover), self._bots[self._round.mover]
            view.id, view.can_offer_draw = next(self._turns), False
            bot.wait_until_ready()
            answer = bot.ask(view)
            # At a table a cheap move would be made for it. An agent would then learn to beat cheap moves, in silence.
            if answer.fault:
                raise answer.fault
            self._deal.signal_if_allowed(view.seat, answer.signals)
            if answer.move != "resign":
                self._make(answer.move)
            elif not self._stepped:
                # An episode cannot end before the agent's first step, so until then the bot plays on.
                self._make(self._round.legal[0])
            else:
                self._resign(view.seat)

    def _make(self, move: str) -> None:
        stock = len(self._round.stock)
        self._deal.answer(move)
        if (after := self._round).over:
            self._reward = rewards_for(after)[AGENT]
            won = self._deal.game.counted().rounds_won
            self._end(Event(match_ended=pb.MatchEnded(reason="played", winners=after.winners, rounds_won=won)))
        elif self._rules.signals and 0 < len(after.stock) < stock:
            for seat, bot in self._bots.items():
                self._deal.signal_if_allowed(seat, bot.signals(after.hands[seat], after.trump))

    def _resign(self, seat: int) -> None:
        game = self._deal.game
        winners = game.standings_without([seat], audited=True)[0]
        self._reward = 1.0 if AGENT in winners else worst_reward(self._rules)
        ended = pb.MatchEnded(reason="resigned", winners=winners, at_fault=[seat], rounds_won=game.rounds_won)
        self._end(Event(match_ended=ended))

    def _end(self, *events: Event) -> None:
        self._playing = False
        for bot in self._bots.values():
            bot.tell(*events)
