"""A replay in a plain terminal: one position at a time, and a line of input to move on or back."""

from __future__ import annotations

import asyncio
import sys
from collections.abc import Iterable, Sequence

from briscola.v1.game_pb2 import SeatCard
from briscola.v1.profile_pb2 import Frame, Replay
from briscola_client import stdin
from briscola_client.language import _, card_name, listed, ngettext, the_card
from briscola_client.phrases import settlement_lines, terms
from briscola_client.view.history import outcome, when
from briscola_client.view.narration import rounds_line, score
from briscola_client.view.replay import view_of_frame, view_of_match


class Stepper:
    """Prints a replay's positions, and remembers which one was shown last."""

    def __init__(self, replay: Replay) -> None:
        self.match, self.frames = replay.match, replay.frames
        self.view = view_of_match(self.match)
        self.place = 0

    def print_all(self) -> None:
        print(*self._heading(), sep="\n")
        self._print_from(0)

    def run(self) -> None:
        print(*self._heading(), sep="\n")
        if self.frames:
            asyncio.run(self._follow())

    async def _follow(self) -> None:
        print(_keys(), "", *self._position(0), sep="\n", flush=True)
        line = None
        async for line in stdin.lines():
            word = line.strip().lower()
            if word in ("q", "quit"):
                return
            print(*self._step(word), sep="\n", flush=True)
        if line is None and not (sys.stdin and sys.stdin.isatty()):
            self._print_from(1)  # Nobody is there to ask for the rest.

    def _print_from(self, first: int) -> None:
        for place in range(first, len(self.frames)):
            print("", *self._position(place), sep="\n")

    def _step(self, word: str) -> list[str]:
        before, after = range(self.place - 1, -1, -1), range(self.place + 1, len(self.frames))
        places: Iterable[int]
        if word in ("", "n", "next"):
            places = after
        elif word in ("b", "back"):
            places = before
        elif word == "nt":
            places = (place for place in after if not self.frames[place].trick)
        elif word == "bt":
            places = (place for place in before if not self.frames[place].trick)
        elif word == "m":
            places = (place for place in after if self.frames[place].advice)
        elif word.isdecimal() and len(word) < 9:
            places = [int(word) - 1] if 1 <= int(word) <= len(self.frames) else []
        else:
            return [_keys()]
        place = next(iter(places), None)
        if place is None:
            return [_("There is no such position. This is {place} of {of}.", place=self.place + 1, of=len(self.frames))]
        self.place = place
        return ["", *self._position(place)]

    def _heading(self) -> list[str]:
        lines = [f"{when(self.match.ended_at)}: {self.view.named(self.view.seats)} ({terms(self.match.settings)})"]
        if marked := sum(bool(frame.advice) for frame in self.frames):
            lines.append(ngettext("{n} move is marked with *.", "{n} moves are marked with *.", marked))
        return lines if self.frames else [*lines, _("The match ended before any card was dealt."), *self._ending()]

    def _position(self, place: int) -> list[str]:
        frame, name = self.frames[place], self.view.name
        lines = [
            _(
                "Position {place} of {of}. Round {round}. Trump: {card}. Stock: {stock}. Points: {score}.",
                place=place + 1,
                of=len(self.frames),
                round=frame.round,
                card=card_name(frame.trump),
                stock=frame.stock,
                score=score(view_of_frame(self.view, frame)),
            )
        ]
        if frame.trick:
            lines.append(_("On the table: {cards}", cards=self._plays(frame.trick)))
        elif frame.last_trick:
            trick = self._plays(frame.last_trick)
            lines.append(_("{name} took the last trick: {cards}", name=name(frame.seat), cards=trick))
        for seat, hand in enumerate(frame.hands):
            if hand.cards:
                cards = ", ".join(card_name(card) if card else _("a hidden card") for card in hand.cards)
                lines.append(f"  {name(seat)}: {cards}")
        if frame.move:
            lines += _move(frame, name(frame.seat))
        elif self.match.settings.rounds > 1:
            lines.append(rounds_line(view_of_frame(self.view, frame)))
        return lines + self._ending() if place == len(self.frames) - 1 else lines

    def _plays(self, plays: Sequence[SeatCard]) -> str:
        return listed(f"{card_name(play.card)} ({self.view.name(play.seat)})" for play in plays)

    def _ending(self) -> list[str]:
        match = self.match
        lines = [_("The match is over. Result: {result}.", result=outcome(match))]
        if match.result and match.winners:
            lines.append(_("Won by {names}", names=self.view.named(match.winners)) + ".")
        return lines + (settlement_lines(match.settlement) if match.HasField("settlement") else [])


def _keys() -> str:
    return _("Enter: next move. b: back. nt, bt: next trick, back a trick. m: next mark. A number: go there. q: quit.")


def _move(frame: Frame, name: str) -> list[str]:
    if frame.move == "switch":
        lines = [_("{name} switches for {card}.", name=name, card=the_card(frame.trump))]
    elif frame.move == "draw":
        lines = [_("{name} could switch, but draws.", name=name)]
    else:
        lines = [_("{name} plays {card}.", name=name, card=the_card(frame.move))]
    if frame.advice == "switch":
        lines.append("* " + _("The expert bot would switch."))
    elif frame.advice == "draw":
        lines.append("* " + _("The expert bot would not switch."))
    elif frame.advice:
        lines.append("* " + _("The expert bot would play {card}.", card=the_card(frame.advice)))
    return lines
