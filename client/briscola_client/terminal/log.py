"""The lines of text that the terminal keeps about a table."""

from __future__ import annotations

from typing import NamedTuple

from briscola_client.terminal import faces
from briscola_client.text.language import printable
from briscola_client.text.phrases import stakes_line
from briscola_client.view.chiamata import secret_line
from briscola_client.view.evening_words import score_line
from briscola_client.view.fold import Moment
from briscola_client.view.narration import narrate
from briscola_client.view.signals import signal
from briscola_client.view.table import TableView

# Worth keeping in sight beside the chat, since the table itself soon shows no trace of them.
_NEWS = {
    *("lobby", "evening", "switched", "draw_declined", "host_changed", "away", "back", "rematch_offered", "refused"),
    *("signals_allowed", "partner_revealed", "unpaused", "played_for", "seat_replaced"),
}
# An evening may be long. These are enough for several matches.
MOST_LINES = 2000
MOST_REMARKS = 100


class Remark(NamedTuple):
    """A line of chat or, with no name, of news."""

    name: str
    text: str
    # It bears on the viewer's next card.
    urgent: bool = False
    # The seat whose signals it tells.
    signaller: int | None = None


class TableLog:
    def __init__(self) -> None:
        # Everything that has happened, for the page of moves.
        self.story: list[str] = []
        # What is shown beside the table: the chat, and the news of this round.
        self.remarks: list[Remark] = []

    def write(self, moment: Moment) -> None:
        event, before, view = moment
        lines = narrate(moment)
        self.story += lines
        if moment.kind == "said":
            self.remarks.append(Remark(printable(event.said.name), printable(event.said.text)))
        elif moment.kind == "signalled":
            self._note_signals(view, event.signalled.seat)
        elif moment.kind == "called" and (secret := secret_line(view)):
            self.remarks.append(Remark("", secret, urgent=True))
        elif moment.kind == "stock_drawn":
            self.remarks += [Remark("", line) for line in lines[:1] if not view.settings.signals]
        elif moment.kind in _NEWS:
            # The evening's score has its own place on every screen.
            self.remarks += [Remark("", line) for line in lines if line != score_line(view.evening)]
        # A round that is dealt again keeps the news that says why.
        elif moment.kind == "match_ended" or (moment.kind == "round_started" and view.round != before.round):
            self.remarks = [remark for remark in self.remarks if remark.name and remark.signaller is None]
            if view.plays_for_chips and not view.over:
                self.remarks.append(Remark("", stakes_line(view.settings.stakes)))
        del self.story[:-MOST_LINES], self.remarks[:-MOST_REMARKS]

    def _note_signals(self, view: TableView, seat: int) -> None:
        """A seat has one remark for all that it has last signalled, so that its older signals cannot mislead."""
        said = ", ".join(f"{faces.gesture(word)} {signal(word).meaning}" for word in view.signalled[seat])
        self.remarks = [remark for remark in self.remarks if remark.signaller != seat]
        self.remarks.append(Remark(view.name(seat), said, urgent=seat != view.seat, signaller=seat))
        # There is little room, and a partner's signals matter most.
        self.remarks.sort(key=lambda remark: remark.signaller not in (None, view.seat))
