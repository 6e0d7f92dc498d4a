"""A finished match, move by move, with every card face up that its record reveals."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, pairwise

from briscola.v1.profile_pb2 import Frame
from briscola_node.deal.locks import Locks
from briscola_node.game.frames import Advise, Made, hands_of, round_frames
from briscola_node.game.needs import Decision, face_down, position_of
from briscola_node.match.moves import BOT, FAULT, played_by, read_move
from briscola_node.match.record import Verdict
from briscola_node.match.state import State
from briscola_node.match.transcript import Step, Transcript
from briscola_node.rules import Card


def replay(verdict: Verdict, advise: Advise | None = None) -> list[Frame]:
    """A continued match is one match here. A round that was lost with a node is left out, since it was dealt again."""
    frames: list[Frame] = []
    for part, following in pairwise((*verdict.earlier, verdict)):
        goes_on = following.charter.message.continues
        frames += [frame for frame in _frames_of(part, advise) if frame.round < goes_on.round]
        for frame in frames:
            frame.names[:] = list(frame.names) or [player.name for player in part.players]
            if frame.move and frame.seat in goes_on.replaced:
                frame.by = "other"
    return frames + _frames_of(verdict, advise)


def _frames_of(verdict: Verdict, advise: Advise | None) -> list[Frame]:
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
        frames += round_frames(_moves(steps, cards), end.game, cards, None if crooked else advise)
        after = steps[-1].after.game
        frames[-1].rounds_won[:] = after.rounds_won if after.round is None else verdict.ending.rounds_won
        if end.game.in_play.over and tuple(frames[-1].rounds_won) != end.game.rounds_won:
            frames[-1].totals[:] = end.game.counted().totals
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


def _moves(steps: Sequence[Step], cards: Mapping[str, Card]) -> Iterator[Made]:
    """Offers of a draw are left out, and so is a draw from the stock by a seat that had no switch to make."""
    for state, (action, *_), _ in steps:
        game = state.game
        if not state.deciding or game.decision is Decision.ANSWER or (move := read_move(action)) is None:
            continue
        word = move.card if move.verb == "play" else move.verb
        had_choice = word != "draw" or "switch" in game.choices(hands_of(game, cards)[move.seat])
        if had_choice and word != "offer_draw":
            by = played_by(action)
            yield Made(game, word, BOT if by == FAULT else by)
