"""A replay in a plain terminal: one position at a time, and a line of input to move on or back."""

from __future__ import annotations

import asyncio
import re
import sys
from collections.abc import Iterable, Sequence

from briscola.v1.game_pb2 import SeatCard
from briscola.v1.profile_pb2 import Replay
from briscola_client.coach.chances import AS_GOOD, cost_of
from briscola_client.coach.review import review as review_of
from briscola_client.streams import stdin
from briscola_client.text.language import _, card_name, listed, ngettext
from briscola_client.text.phrases import settlement_lines, terms
from briscola_client.view import chiamata, review
from briscola_client.view.history import outcome, when
from briscola_client.view.narration import rounds_line, score
from briscola_client.view.replay import (
    advice_line,
    move_caption,
    signal_lines,
    trick_starts,
    view_of_frame,
    view_of_match,
)
from briscola_client.view.table import TableView


class Stepper:
    """Prints a replay's positions, and remembers which one was shown last."""

    def __init__(self, replay: Replay, summary: Sequence[str] = (), seat: int = 0) -> None:
        """`summary` is the coach's review of a seat, if the replay has been analysed."""
        self._replay, self._summary, self._seat = replay, summary, seat
        self.match, self.frames = replay.match, replay.frames
        self.view = view_of_match(self.match)
        self.place = 0
        self._lapses = {lapse.frame for lapse in review_of(replay, seat).lapses} if summary else set()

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
            self._print_from(1)  # The input was empty and is no keyboard, so nobody will step through the rest.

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
            places = (place for place in after if self._is_marked(place))
        elif word.isdecimal() and len(word) < 9:
            places = [int(word) - 1] if 1 <= int(word) <= len(self.frames) else []
        elif asked := re.fullmatch(r"(?:r *(\d{1,3}))? *(?:t *(\d{1,3}))?", word):
            round = int(asked[1] or self.frames[self.place].round)
            starts = {trick: start for (each, trick), start in trick_starts(self._replay).items() if each == round}
            places = [start for trick, start in starts.items() if asked[2] is None or trick == int(asked[2])]
        else:
            return [_keys()]
        place = next(iter(places), None)
        if place is None:
            return [_("There is no such position. This is {place} of {of}.", place=self.place + 1, of=len(self.frames))]
        self.place = place
        return ["", *self._position(place)]

    def _heading(self) -> list[str]:
        lines = [f"{when(self.match.ended_at)}: {self.view.named(self.view.seats)} ({terms(self.match.settings)})"]
        if marked := sum(map(self._is_marked, range(len(self.frames)))):
            lines.append(ngettext("{n} move is marked with *.", "{n} moves are marked with *.", marked))
        lines += ["", *self._summary, ""] if self._summary and self.frames else []
        return lines if self.frames else [*lines, _("The match ended before any card was dealt."), *self._ending()]

    def _is_marked(self, place: int) -> bool:
        frame = self.frames[place]
        is_mistake = frame.seat == self._seat and cost_of(frame.move, frame.chances) >= AS_GOOD
        return bool(frame.advice) or is_mistake or place in self._lapses

    def _facts(self, place: int) -> str:
        frame = self.frames[place]
        view, where = (
            view_of_frame(self.view, frame),
            {"place": place + 1, "of": len(self.frames), "round": frame.round},
        )
        if not frame.trump:
            return _("Position {place} of {of}. Round {round}. The auction.", **where)
        facts = {**where, "card": card_name(frame.trump), "score": score(view)}
        if view.chiamata:
            return _("Position {place} of {of}. Round {round}. Called: {card}. Points: {score}.", **facts)
        return _(
            "Position {place} of {of}. Round {round}. Trump: {card}. Stock: {stock}. Points: {score}.",
            stock=frame.stock,
            **facts,
        )

    def _position(self, place: int) -> list[str]:
        frame = self.frames[place]
        view = view_of_frame(self.view, frame)
        lines, name = [self._facts(place)], view.name
        if frame.trick:
            lines.append(_("On the table: {cards}", cards=_plays(view, frame.trick)))
        elif frame.last_trick:
            trick = _plays(view, frame.last_trick)
            lines.append(_("{name} took the last trick: {cards}", name=name(frame.seat), cards=trick))
        for seat, hand in enumerate(view.hands):
            if hand:
                cards = ", ".join(card_name(card) if card else _("a hidden card") for card in hand)
                role = f" ({part})" if view.chiamata and (part := chiamata.role(view, seat)) else ""
                lines.append(f"  {name(seat)}{role}: {cards}")
        if frame.move:
            lines += [*signal_lines(view, frame), move_caption(view, frame), *self._chances(place)]
            lines += [f"* {advice_line(view, frame.advice)}"] if frame.advice else []
        elif self.match.settings.rounds > 1 or view.chiamata:
            lines.append(rounds_line(view))
        return lines + self._ending() if place == len(self.frames) - 1 else lines

    def _chances(self, place: int) -> list[str]:
        if not self._summary:
            return []
        chances = ", ".join(f"{each.label} {each.percent}%" for each in review.options(self._replay, place))
        lines = [_("Chance of winning: {chances}.", chances=chances)] if chances else []
        if judgement := " ".join(review.judgement(self._replay, place)):
            lines.append(f"* {judgement}" if self._is_marked(place) else judgement)
        return lines

    def _ending(self) -> list[str]:
        match = self.match
        lines = [_("The match is over. Result: {result}.", result=outcome(match))]
        if match.result and match.winners:
            lines.append(_("Won by {names}", names=self.view.named(match.winners)) + ".")
        return lines + (settlement_lines(match.settlement) if match.HasField("settlement") else [])


def _plays(view: TableView, plays: Sequence[SeatCard]) -> str:
    return listed(f"{card_name(play.card)} ({view.name(play.seat)})" for play in plays)


def _keys() -> str:
    keys = _("Enter: next move. b: back. nt, bt: next trick, back a trick. m: next mark. A number: go there. q: quit.")
    return f"{keys}\n{_('r2, t5, r2 t5: go to a round or a trick.')}"
