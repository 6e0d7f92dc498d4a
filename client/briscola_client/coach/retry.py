"""Positions of past matches, played again: to the round's end against the expert, or for one move as a puzzle."""

from __future__ import annotations

import random
from collections.abc import Sequence
from itertools import pairwise

from briscola.v1.events_pb2 import RoundEnded, Turn
from briscola.v1.game_pb2 import Settings, Text
from briscola.v1.profile_pb2 import Advice, Frame, Replay
from briscola_client.bots import built_in
from briscola_client.coach.causes import cause_of
from briscola_client.coach.chances import AS_GOOD, best_of, cost_of, view_in
from briscola_client.coach.exercise import Ending, Exercise, SetDeal, signal_word
from briscola_client.coach.reasons import explanation
from briscola_client.coach.wording import the
from briscola_node.game.settings import rules_of, with_defaults
from briscola_node.refusal import Code, Refusal, sentence
from briscola_node.rules import POINTS, Card
from briscola_node.rules.cards import SUITS


def can_retry(frame: Frame) -> bool:
    """Whether the mover had a choice, among cards that the record reveals."""
    return bool(frame.move) and len(frame.legal) > 1


def deal_at(replay: Replay, number: int) -> SetDeal:
    """The round of one frame, up to that frame, for its mover. Cards that the record hides are dealt anew."""
    if not 0 <= number < len(replay.frames) or not can_retry(frame := replay.frames[number]):
        raise Refusal("That position has no choice to make again.", Code.BAD_REQUEST)
    settings = with_defaults(
        Settings(seats=frame.seats, couples=frame.couples, rules=frame.rules, signals=frame.signals, turn_time_ms=0)
    )
    round = [(place, other) for place, other in enumerate(replay.frames) if other.round == frame.round]
    known, whole = _known_deck([other for _, other in round]), rules_of(settings).deck
    spare = [card for card in whole if card not in known]
    if len(spare) + sum(map(bool, known)) != len(whole):
        raise Refusal("That round cannot be played again, since its deck was not a fair one.", Code.DAMAGED)
    random.SystemRandom().shuffle(spare)
    deck = [card or spare.pop() for card in known] + spare
    past: list[str] = []
    for place, other in round:
        past += [signal_word(each.seat, each.signal) for each in other.new_signals] * (place <= number)
        past += [other.move] * (place < number)
    return SetDeal(settings, frame.seat, deck, frame.hand, past)


def _known_deck(frames: Sequence[Frame]) -> list[Card]:
    """A round's deck from the top, as far as it was dealt, with "" for each card that was never revealed."""
    first = frames[0]
    deck = [card for hand in first.hands for card in hand.cards] + [first.trump] * bool(first.stock)
    for before, after in pairwise(frames):
        if after.stock < before.stock:
            # Whoever leads now drew first. The very last card drawn was the face-up one.
            drawn = [after.hands[(after.seat + step) % after.seats].cards[-1] for step in range(after.seats)]
            deck += drawn if after.stock else drawn[:-1]
    return deck


class _FromFrame(Exercise):
    bot = "expert"

    def __init__(self, replay: Replay, number: int) -> None:
        super().__init__(deal_at(replay, number))
        self._frame = replay.frames[number]

    def reply(self, turn: Turn) -> str:
        return built_in(self.bot)(turn)


class Retry(_FromFrame):
    """The same cards as in the match, with the expert in every other seat."""

    kind = "retry"

    def __init__(self, replay: Replay, number: int) -> None:
        super().__init__(replay, number)
        self._replay, self._number = replay, number

    def advise(self, turn: Turn) -> Advice | None:
        if turn.id > 1:
            return None
        lines = [sentence("The same cards, with the other hands hidden again."), _in_the_match(self._frame.move)]
        return Advice(lines=lines, turn=turn.id)

    def ending(self, ended: RoundEnded) -> Ending:
        seat, frame = self.deal.seat, self._frame
        won = seat in ended.winners
        if not ended.winners:
            lines = [sentence("The round is tied, and counts for nobody.")]
        else:
            lines = [sentence("You win the round.") if won else sentence("You lose the round.")]
        if frame.final_points and frame.rules != "chiamata":
            side = rules_of(self.deal.settings).side(seat)
            now, then = (sum(points[each] for each in side) for points in (ended.points, frame.final_points))
            lines.append(sentence("You took {points} this time, and {before} in the match.", points=now, before=then))
        return Ending(won, [*lines, sentence("This round is not counted in your profile.")])

    def again(self) -> Retry:
        return Retry(self._replay, self._number)


class Puzzle(_FromFrame):
    """The first of a set of costly moves, to be made better. Each is an analysed match, and a frame of it."""

    kind = "puzzle"

    def __init__(self, positions: Sequence[tuple[Replay, int]], solved: int = 0, done: int = 0) -> None:
        super().__init__(*positions[0])
        self._following, self._solved, self._number = positions[1:], solved, done + 1

    def advise(self, turn: Turn) -> Advice:
        place = sentence("Puzzle {n} of {total}.", n=self._number, total=self._number + len(self._following))
        lines = [place, sentence("You went wrong here in one of your matches. What is the best move?")]
        return Advice(lines=lines, turn=turn.id)

    def ends_with(self, move: str) -> Ending:
        frame, view = self._frame, view_in(self._frame)
        right = cost_of(move, frame.chances) < AS_GOOD
        better, worse = (move, frame.move) if right else (best_of(frame.chances).move, move)
        self._solved += right
        score = {"solved": self._solved, "tried": self._number}
        lines = [
            sentence("That is right!") if right else _better_move(better),
            *explanation(view, worse, better, frame.chances, cause_of(view, worse, better)),
            sentence("Solved so far: {solved} of {tried}.", **score)
            if self._following
            else sentence("That was the last puzzle. You solved {solved} of {tried}.", **score),
        ]
        return Ending(right, lines, Advice(move=better, chances=frame.chances, answer=move, last=not self._following))

    def ending(self, ended: RoundEnded) -> Ending:
        raise AssertionError("a puzzle ends with its one move")

    def again(self) -> Puzzle:
        if not self._following:
            raise Refusal("That was the last puzzle. New ones come from your next matches.", Code.NOT_FOUND)
        return Puzzle(self._following, self._solved, self._number)


def _in_the_match(move: str) -> Text:
    if move in POINTS:
        return sentence("In the match you played {card}.", card=the(move))
    return sentence("Choose again.")


def _better_move(move: str) -> Text:
    if move in POINTS:
        return sentence("{card} is better.", card=the(move))
    if move.startswith("call:"):
        return sentence("It is better to call {suit}.", suit=SUITS[move[-1]])
    return sentence("It is better to switch.") if move == "switch" else sentence("It is better not to switch.")
