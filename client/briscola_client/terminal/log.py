"""The lines of text that the terminal keeps about a table."""

from __future__ import annotations

from typing import NamedTuple

from briscola_client.language import printable
from briscola_client.phrases import stakes_line
from briscola_client.view.fold import Moment
from briscola_client.view.narration import narrate

# Worth keeping in sight beside the chat, since the table itself soon shows no trace of them.
_NEWS = {
    *("lobby", "switched", "stock_drawn", "draw_declined", "host_changed"),
    *("held_up", "away", "back", "rematch_offered", "refused"),
}


class Remark(NamedTuple):
    """A line of chat or, with no name, of news."""

    name: str
    text: str


class TableLog:
    def __init__(self) -> None:
        # Everything that has happened, for the page of moves.
        self.story: list[str] = []
        # What is shown beside the table: all of the chat, and the news of this round.
        self.remarks: list[Remark] = []

    def write(self, moment: Moment) -> None:
        lines = narrate(moment)
        self.story += lines
        if moment.kind == "said":
            self.remarks.append(Remark(printable(moment.event.said.name), printable(moment.event.said.text)))
        elif moment.kind in _NEWS:
            self.remarks += [Remark("", line) for line in lines]
        elif moment.kind == "round_started":
            self.remarks = [remark for remark in self.remarks if remark.name]
            if moment.view.plays_for_chips:
                self.remarks.append(Remark("", stakes_line(moment.view.settings.stakes)))
