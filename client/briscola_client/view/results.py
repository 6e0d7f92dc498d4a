"""How a round or a match ended, in the current language."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from briscola.v1.events_pb2 import MatchEnded, Refused, RoundEnded
from briscola_client.language import _, ngettext, printable, render
from briscola_client.phrases import settlement_lines
from briscola_client.view.table import TableView


class Result(NamedTuple):
    # Who won.
    headline: str
    # Why, where that is not plain from the score.
    reasons: Sequence[str] = ()
    # What it brought the viewer.
    gains: Sequence[str] = ()

    @property
    def details(self) -> list[str]:
        return [*self.reasons, *self.gains]


def result(view: TableView) -> Result | None:
    """The result that a screen lays over the table, if there is one to show."""
    closing = [refusal_line(view.closed)] if view.closed else []
    if view.match_ended:
        headline, reasons, gains = match_result(view, view.match_ended)
        return Result(headline, [*reasons, *closing], gains)
    if view.closed:
        return Result(_("The table is closed"), closing)
    return round_result(view, view.round_ended) if view.round_ended else None


def round_result(view: TableView, ended: RoundEnded) -> Result:
    if not ended.winners:
        return Result(_("The round is tied, and counts for nobody."))
    if view.seat in ended.winners:
        return Result(_("You win the round."))
    names = view.named(ended.winners)
    return Result(ngettext("{names} wins the round.", "{names} win the round.", len(ended.winners), names=names))


def match_result(view: TableView, ended: MatchEnded) -> Result:
    # The node's explanation ends by naming the winners, as the headline does.
    reasons = [render(text) for text in (ended.explanation[:-1] if ended.winners else ended.explanation)]
    gains = settlement_lines(ended.settlement) if ended.HasField("settlement") else []
    return Result(_match_headline(view, ended), reasons, gains)


def _match_headline(view: TableView, ended: MatchEnded) -> str:
    if not ended.winners:
        return _("The match is drawn.") if ended.reason == "drawn" else _("The match is over, with no winner.")
    if view.seat in ended.winners:
        return _("You win the match!")
    names = view.named(ended.winners)
    return ngettext("{names} wins the match.", "{names} win the match.", len(ended.winners), names=names)


def refusal_line(refused: Refused) -> str:
    return render(refused.text) if refused.text.id else printable(refused.reason)
