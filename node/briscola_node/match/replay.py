"""A finished match, move by move, with every card face up that its record reveals."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import groupby

from briscola.v1.events_pb2 import Turn
from briscola.v1.profile_pb2 import Cards, Frame
from briscola_node.deal.locks import Locks
from briscola_node.game.needs import Decision, face_down, position_of
from briscola_node.game.view import seat_view
from briscola_node.match.record import Verdict
from briscola_node.match.state import State
from briscola_node.match.transcript import Step, Transcript
from briscola_node.rules import Card

_OF_THE_VIEW = [field.name for field in Turn.DESCRIPTOR.fields if field.name in Frame.DESCRIPTOR.fields_by_name]


def replay(verdict: Verdict, advise: Callable[[Turn], str] | None = None) -> list[Frame]:
    """`advise` is asked about each real choice, and sees only what the mover saw."""
    frames: list[Frame] = []
    last_round = verdict.evidence.transcript.state.round_number
    for number, grouped in groupby(_steps(verdict), key=lambda step: step.before.round_number):
        steps = list(grouped)
        dealt = [step.after for step in steps if step.after.game.round and not step.after.over]
        if not dealt:
            continue
        end = dealt[-1]
        cards = _revealed(verdict, steps, end)
        # A crooked deck can hold a card twice, and no bot is made for that.
        crooked = verdict.ending.charges and number == last_round
        moves = [*_moves(steps, cards, None if crooked else advise), _frame(end, cards, "", None)]
        after = steps[-1].after
        moves[-1].rounds_won[:] = after.game.rounds_won if after.game.round is None else verdict.ending.rounds_won
        if end.game.in_play.over:
            for frame in moves:
                frame.final_points[:] = end.game.in_play.points
        frames += moves
    return frames


def _steps(verdict: Verdict) -> list[Step]:
    verified = verdict.evidence.transcript
    steps: list[Step] = []
    again = Transcript(State.opening(verdict.charter, verified.state.deal.setup.group), on_step=steps.append)
    for endorsement in verified.endorsements.values():
        again.endorse(endorsement)
    for signed in verified.actions():
        again.offer(signed, own=True)
    return steps


def _revealed(verdict: Verdict, steps: Sequence[Step], end: State) -> dict[str, Card]:
    """What the round's face-down cards were: those that were shown, and those left in a hand whose seed is known."""
    actions = [action for step in steps for action in step.actions]
    shown = [shown for action in actions for shown in (action.play, action.switch) if shown.key]
    cards = {face_down(one.position): one.card for one in shown}
    revealing = [*actions, *verdict.evidence.transcript.open.values()]
    seeds = verdict.evidence.seeds() | {action.seat: action.reveal for action in revealing if action.reveal}
    for seat, seed in seeds.items():
        for held in end.game.in_play.hands[seat]:
            if held not in cards and (position := position_of(held)) is not None:
                key = Locks.derive(seed, end.deal.setup.bound(seat), len(end.game.cards)).position_keys[position]
                cards[held] = end.deal.deck.open(end.deal.setup.group, position, key) or ""
    return cards


def _moves(steps: Sequence[Step], cards: Mapping[str, Card], advise: Callable[[Turn], str] | None) -> Iterator[Frame]:
    for state, (action, *_), _ in steps:
        if action.HasField("play"):
            yield _frame(state, cards, action.play.card, advise)
        elif action.HasField("switch"):
            yield _frame(state, cards, "switch", advise)
        elif state.phase is Decision.SWITCH and state.game.in_play.switch_card in _hands(state, cards)[action.seat]:
            yield _frame(state, cards, "draw", advise)


def _hands(state: State, cards: Mapping[str, Card]) -> list[list[Card]]:
    return [
        [card if position_of(card) is None else cards.get(card, "") for card in held]
        for held in state.game.in_play.hands
    ]


def _frame(state: State, cards: Mapping[str, Card], move: str, advise: Callable[[Turn], str] | None) -> Frame:
    round, hands = state.game.in_play, _hands(state, cards)
    own = hands[round.mover] if move and all(hands[round.mover]) else []
    view = seat_view(state.game.match, round, round.mover, own, ("switch", "draw") if own and round.drawing else own)
    frame = Frame(
        **{name: getattr(view, name) for name in _OF_THE_VIEW},
        hands=[Cards(cards=held) for held in hands],
        last_trick=view.seen[-len(hands) :],
        move=move,
    )
    if advise and len(view.legal) > 1 and (advice := advise(view)) != move:
        frame.advice = advice
    return frame
