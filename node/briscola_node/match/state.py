"""The public state of a match between two steps. This is where the game meets the deal.

The game says what it needs. Cards and audits are passed on to the deal, and decisions are left to the seats. Either
way, the state always says which seats owe the next action.
"""

from __future__ import annotations

from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from briscola.v1.table_pb2 import PublicState
from briscola.v1.transcript_pb2 import Action
from briscola_node import limits
from briscola_node.deal import fouls
from briscola_node.deal.audit import Stray
from briscola_node.deal.dealing import PASSES, Confidence, Deal, Phase, Setup
from briscola_node.deal.group import Group
from briscola_node.game.games import Game, start_game
from briscola_node.game.needs import Decision, Need, position_of
from briscola_node.game.view import public_view
from briscola_node.match.charter import CheckedCharter
from briscola_node.match.moves import SAID_WITH_KEYS, read_move, shown_in

# Under an older charter, a match of fewer seats has the long deal.
_OLDER_SHORT_DEAL_FROM = 5


class Pace(Enum):
    """Who is waiting for the actions of a step. The forwarder needs to know nothing else about them."""

    IN_A_ROW = auto()  # Each seat's node works on what the seat before it signed, and nobody else needs it yet.
    TOGETHER = auto()  # Several nodes sign without asking their players, and only the whole step is of use.
    EACH_AT_ONCE = auto()  # The actions are moves, which every player wants to see as soon as they are made.


class State(NamedTuple):
    """A state never changes. `after` makes the next one from a whole step."""

    charter: CheckedCharter
    game: Game
    deal: Deal

    @classmethod
    def opening(cls, charter: CheckedCharter, group: Group, game: Game | None = None) -> State:
        game = game or start_game(charter.rules, charter.carried)
        short = not charter.is_older or charter.seats >= _OLDER_SHORT_DEAL_FROM
        setup = Setup(group, charter.match_id, game.round_number, charter.seats, game.cards, game.needs_lots)
        setup = setup._replace(has_boxes=charter.rules.signals, short=short)
        return cls(charter, game, Deal.begin(setup, game.shuffled().takers if setup.short else None))

    @property
    def phase(self) -> Phase | Decision:
        """What the open step is for."""
        return self.game.decision if self.deciding and self.game.decision else self.deal.phase

    @property
    def deciding(self) -> bool:
        """Whether the open step is for the players, and not for the deal."""
        return self.deal.phase is Phase.IDLE

    @property
    def owing(self) -> tuple[int, ...]:
        return self.game.deciders if self.deciding else self.deal.owing

    @property
    def round_number(self) -> int:
        return self.game.round_number

    @property
    def auditing(self) -> bool:
        """Whether the open step is the one in which the seats reveal their seeds."""
        return self.deal.phase is Phase.REVEAL

    @property
    def over(self) -> bool:
        """Whether no step follows. A fair round that does not end the match opens the next deal instead."""
        return self.deal.phase is Phase.AUDITED

    @property
    def decided(self) -> bool:
        """Whether only the audit, if anything, stands between the match and its result."""
        return self.over or self.game.decided

    @property
    def pace(self) -> Pace:
        if self.deal.phase in PASSES:
            return Pace.IN_A_ROW
        return Pace.TOGETHER if self.deal.owing else Pace.EACH_AT_ONCE

    @property
    def follows_in_a_row(self) -> bool:
        """Whether the open step works on what one seat signed in the step before."""
        return self.pace is Pace.IN_A_ROW and len(self.deal.deck.passes) > 1

    @property
    def is_for_all(self) -> bool:
        """Whether every player waits for each action of the open step: a move, a seed, or the pass that gives cards."""
        return self.deciding or self.auditing or (self.pace is Pace.IN_A_ROW and self.deal.gives_cards)

    @property
    def slow_to_close(self) -> bool:
        """Whether the step ends with much arithmetic: the opening of the first cards, or the audit."""
        return self.auditing or (self.deal.gives_cards and self.game.round is None)

    def public(self) -> PublicState:
        public = public_view(self.game)
        public.owing[:] = self.owing
        return public

    def most_bytes(self, action: Action) -> int:
        """The largest size that this action may have.

        It must not depend on the step, since an action can arrive early. No release may lower it, since stored records
        are checked against it.
        """
        if not fouls.is_pass(action):
            return limits.MOVE_BYTES
        return limits.ACTION_BYTES if self.deal.setup.short else limits.PASS_BYTES

    def foul(self, action: Action) -> str | None:
        """What is wrong with the action, as one of the charges that explanation.py knows."""
        if action.seat not in self.owing:
            return "out of turn"
        if not self.deciding:
            return fouls.foul(self.deal, action)
        move = read_move(action)
        if move is None or not self.game.is_due(move):
            return "out of turn"
        if move.verb == SAID_WITH_KEYS:
            return fouls.foul(self.handing_out(), action)
        shown = shown_in(action)
        if shown is not None and not (self.game.may_show(move) and (not shown.key or fouls.opens(self.deal, shown))):
            return "card"
        return None

    def handing_out(self) -> Deal:
        """The deal, asked for the cards that the game takes next."""
        return self.deal.hand_out(self.game.takers)

    def after(self, step: int, actions: Sequence[Action]) -> State:
        """The state once a step is whole. Its actions are in seat order, and each is free of fouls."""
        return self._after_moves(step, actions) if self.deciding else self._after_dealing(step, actions)

    def audited(self, strays: tuple[Stray, ...]) -> State:
        """The state once every seed of the round has been checked. Only now does the round count."""
        game = self.game if strays else self.game.counted()
        if game.need is Need.DECK:
            return State.opening(self.charter, self.deal.setup.group, game)
        return State(self.charter, game, self.deal.audited(strays))

    def _after_moves(self, step: int, actions: Sequence[Action]) -> State:
        deal, first = self.deal, actions[0]
        moves = [move for action in actions if (move := read_move(action))]
        if moves[0].verb == SAID_WITH_KEYS:
            return State(self.charter, self.game.after(moves), self.handing_out().keys_given_early(step, first))
        if (shown := shown_in(first)) is not None and shown.key:
            deal = deal.card_shown(step, first.seat, shown)
            if deal.phase is Phase.SPOILED:
                return self._replace(deal=deal)
        return self._asking(self.game.after(moves), deal)

    def _after_dealing(self, step: int, actions: Sequence[Action]) -> State:
        game, deal = self.game, self.deal.after(step, actions)
        if deal.phase is Phase.AUDITED:
            return self.audited(deal.strays)
        if self.deal.phase is Phase.SHUFFLE and deal.lot is not None:
            game = game.led_by(deal.lot)
        if deal.phase is not Phase.IDLE:
            return State(self.charter, game, deal)
        if game.need is Need.SHOWING:
            return self._asking(game.shown(), deal)
        if game.need is Need.DECK:
            game = game.shuffled()
        return self._asking(game.handed_out(deal.face_up) if self.deal.gives_cards else game, deal)

    def _asking(self, game: Game, deal: Deal) -> State:
        """If the game now needs cards, a showing or an audit, ask the deal for that."""
        if game.need is Need.CARDS:
            deal = deal.hand_out(game.takers)
        elif game.need is Need.SHOWING:
            deal = deal.confide({seat: Confidence(face_down(game, seat), to) for seat, to in game.showings.items()})
        elif game.need is Need.AUDIT:
            deal = deal.call_seeds()
        return State(self.charter, game, deal)


def face_down(game: Game, seat: int) -> tuple[int, ...]:
    """The positions of the seat's cards, but for those that everybody knows."""
    return tuple(position for position in map(position_of, game.held_by(seat)) if position is not None)
