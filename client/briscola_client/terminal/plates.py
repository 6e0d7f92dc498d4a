"""What the felt says of each seat: its name, its score, and what it is doing."""

from __future__ import annotations

import math
from time import monotonic

from rich.cells import cell_len, chop_cells

from briscola_client.terminal import cards, faces
from briscola_client.terminal.canvas import Span, shorten, wrap
from briscola_client.terminal.palette import ALARM, BRIGHT, FAINT, LIT, PLAIN, STRONG
from briscola_client.text.language import _, ngettext
from briscola_client.text.phrases import points_phrase
from briscola_client.view import chiamata
from briscola_client.view.interruptions import played_for_label
from briscola_client.view.table import TableView
from briscola_node.limits import NAME_CHARACTERS

_HURRY_S = 10
_DECISIONS = ("card", "answer", "bid", "call")


def clock(left_s: float) -> str:
    return "{}:{:02}".format(*divmod(max(0, math.ceil(left_s)), 60))


def two_lines(name: str, width: int) -> list[str]:
    """A name on one line or two, broken between its words if that fits."""
    lines = wrap(name, width)
    if len(lines) > 2:
        first = chop_cells(name, width)[0]
        lines = [first, shorten(name.removeprefix(first).strip(), width)]
    return lines


class Plate:
    """The facts about one seat. A fact that does not apply is an empty list, so that they can be added together."""

    def __init__(self, view: TableView, seat: int, *, hide_score: bool, asked: bool) -> None:
        """`asked` says that the viewer has a turn to answer."""
        self._asked = asked
        self._view = view
        self._seat = seat
        self._side = view.side_of(seat)
        self._hide_score = hide_score and not (view.round_ended or view.over)
        self.awaited = seat in view.waiting.seats and view.waiting.what in _DECISIONS

    def name(self, width: int) -> list[Span]:
        """One line or two. It is lit while the seat is awaited, with a pointer if there is room.

        A bot has its face before its name, and its level on the second line.
        """
        bot = self._view.character(self._seat)
        first, *rest = [f"{faces.of_bot(bot)} {bot.name}"] if bot else two_lines(self._view.name(self._seat), width)
        if self.awaited:
            first = "▶ "[: max(0, width - cell_len(first))] + first
        style = LIT if self.awaited else STRONG
        return [(line, style) for line in (first, *rest)] + self._level()

    def name_in_a_row(self) -> list[Span]:
        """For a plate that is all on one line."""
        return self.name(NAME_CHARACTERS + 2)[:1] + self._level()

    def _level(self) -> list[Span]:
        return [(bot.level, FAINT)] if (bot := self._view.character(self._seat)) else []

    def points(self) -> list[Span]:
        view = self._view
        if self._hide_score:
            return [(view.side_label(self._side), PLAIN)] if view.has_partners else []
        points = view.points_of(self._side)
        return [(f"{view.side_label(self._side)} {points}" if view.has_partners else points_phrase(points), PLAIN)]

    def pile(self) -> list[Span]:
        won = self._view.tricks_won_by(self._side)
        return [(ngettext("{n} trick", "{n} tricks", won), FAINT)] if won else []

    def rounds(self) -> list[Span]:
        """How the side stands in the match."""
        view = self._view
        if view.chiamata:
            return [(f"★ {chiamata.signed(view.total_of(self._seat))}", BRIGHT)] if any(view.totals) else []
        won, needed = view.rounds_won_by(self._side), view.settings.rounds
        if needed == 1:
            return []
        return [("★" * won + "☆" * (needed - won) if needed <= 5 else f"★ {won}/{needed}", BRIGHT)]

    def absence(self) -> list[Span]:
        view = self._view
        if (left_s := view.grace_left_s(self._seat, monotonic())) and not (view.grace_over or view.deserted):
            return [(_("away {time}", time=clock(left_s)), ALARM)]
        phone_lost = not view.over and view.evening.is_away(self._seat)
        return [(_("away"), ALARM)] if self._seat in view.away or phone_lost else []

    def time(self) -> list[Span]:
        view, deadline_s = self._view, self._view.turn_deadline_s(asked=self._asked)
        if deadline_s is None or not (self.awaited or (self._seat == view.seat and self._asked)):
            return []
        left_s = deadline_s - monotonic()
        return [(clock(left_s), ALARM if left_s < _HURRY_S else BRIGHT)]

    def gesture(self) -> list[Span]:
        words = self._view.signalled.get(self._seat)
        return [(faces.gesture(words[0], self._view.trump), BRIGHT)] if words else []

    def played_for(self) -> list[Span]:
        by = self._view.played_for.get(self._seat)
        return [(played_for_label(by), BRIGHT)] if by else []

    def part(self) -> list[Span]:
        """Whose side the seat is on, where the score does not say so; or its last word in the auction."""
        if role := self._view.chiamata and chiamata.role(self._view, self._seat):
            best = self._view.auction.best
            leads = self._view.auction.caller is not None or (best and best.seat == self._seat)
            return [(role, BRIGHT if leads else FAINT)]
        return [(_("your partner"), FAINT)] if self._seat in self._view.partners else []

    def shown_cards(self) -> list[Span]:
        """A partner's last cards, as tags."""
        hand = self._view.hand_of(self._seat) if self._seat in self._view.partners else ()
        return [cards.tag(card) for card in hand if card]

    def state(self) -> list[Span]:
        """The one thing most worth knowing just now."""
        return self.absence() or self.time() or self.gesture() or self.played_for() or self.part()
