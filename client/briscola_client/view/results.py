"""How a round or a match ended, in the current language."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from briscola.v1.events_pb2 import MatchEnded, Refused, RoundEnded
from briscola.v1.game_pb2 import Contract
from briscola_client.text.language import _, ngettext, printable, render
from briscola_client.text.phrases import settlement_lines
from briscola_client.view import chiamata, coaching, costs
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


class RoundRow(NamedTuple):
    """One round in a match's list of results. Its lists are in the order of the view's sides."""

    number: int
    points: tuple[int, ...]
    won: tuple[bool, ...]
    # What the list shows: the points or, in Chiamata, the round's scores with their signs.
    shown: tuple[str, ...]
    # In Chiamata, who called which card, and how it came out.
    contract: Contract | None


def result(view: TableView) -> Result | None:
    """The result that a screen lays over the table, if there is one to show."""
    closing = [refusal_line(view.closed)] if view.closed else []
    if view.match_ended and view.exercise:
        headline, *reasons = coaching.closing_lines(view)
        return Result(headline, reasons)
    if view.match_ended:
        outcome = match_result(view, view.match_ended)
        return outcome._replace(reasons=[*outcome.reasons, *closing])
    if view.closed:
        return Result(_("The table is closed"), closing)
    return round_result(view, view.round_ended) if view.round_ended else None


def round_result(view: TableView, ended: RoundEnded) -> Result:
    if not ended.winners:
        return Result(_("The round is tied, and counts for nobody."))
    if view.seat in ended.winners:
        return Result(_("You win the round."), _round_reasons(view, ended))
    names = view.named(ended.winners)
    headline = ngettext("{names} wins the round.", "{names} win the round.", len(ended.winners), names=names)
    return Result(headline, _round_reasons(view, ended))


def match_result(view: TableView, ended: MatchEnded) -> Result:
    reasons = _faults(view, ended)
    if ended.reason == "played" and view.round_ended:
        reasons += _round_reasons(view, view.round_ended)
    elif ended.reason == "drawn":
        reasons.append(_("The match was drawn by agreement."))
    elif ended.reason == "abandoned" and not _gave_up(view, ended):
        reasons.append(_("Too few players could be reached to finish the match."))
    return Result(_match_headline(view, ended), reasons, _gains(view, ended))


def round_rows(view: TableView) -> list[RoundRow]:
    rows = []
    for number, ended in enumerate(view.rounds, 1):
        points = tuple(sum(ended.points[seat] for seat in side) for side in view.sides)
        shown = tuple(map(chiamata.signed, ended.scores) if ended.scores else map(str, points))
        won = tuple(side[0] in ended.winners for side in view.sides)
        rows.append(RoundRow(number, points, won, shown, ended.contract if ended.HasField("contract") else None))
    return rows


def round_lines(view: TableView) -> list[str]:
    """Every round's score, a line for each."""
    names, lines = list(map(view.named, view.sides)), []
    for row in round_rows(view):
        line = _("Round {round}: {score}.", round=row.number, score=", ".join(map("{} ({})".format, names, row.shown)))
        lines.append(f"{line} {chiamata.round_line(view, row.contract)}" if row.contract else line)
    return lines


def place_of(view: TableView, ended: MatchEnded) -> int | None:
    """The viewer's place, counting from 1. A seat at fault has none, nor has anybody when nobody won."""
    place = 1
    for side in ended.standings:
        if view.seat in side.seats:
            return place
        place += len(side.seats) if view.chiamata else 1  # There, seats with equal totals share a place.
    return None


def _round_reasons(view: TableView, ended: RoundEnded) -> list[str]:
    if ended.HasField("contract"):
        return [chiamata.contract_line(view, ended.contract)]
    if not (ended.tied and ended.winners):
        return []
    points = view.points_of(view.side_of(ended.winners[0]))
    return [_("It was a tie at {points}, and a tie goes to whoever played first in the first trick.", points=points)]


def _faults(view: TableView, ended: MatchEnded) -> list[str]:
    """In everyday words. What was proved, and at which step, is for `briscola verify` to say."""
    lines = []
    for seat in ended.at_fault:
        name, own = view.name(seat), seat == view.seat
        if seat in ended.resigned:
            lines.append(_("You resigned.") if own else _("{name} resigned.", name=name))
        elif seat in ended.absent:
            lines.append(_("You were away for too long.") if own else _("{name} was away for too long.", name=name))
        elif ended.reason == "cheating":
            lines.append(_("{name} cheated. The command briscola verify shows how, from the match record.", name=name))
    return lines


def _gains(view: TableView, ended: MatchEnded) -> list[str]:
    place, lines = place_of(view, ended), []
    if place and place > 1 and len(view.sides) > 2:
        lines.append(_("You finish in place {place} of {sides}.", place=place, sides=len(view.sides)))
    if not ended.HasField("settlement"):
        return lines
    stakes, chips = view.settings.stakes, ended.settlement.chips
    if ended.reason == "abandoned":
        return [_("It cost you {chips} chips.", chips=-chips) if chips else costs.stake_returns_line(view)]
    # First place also takes the prizes of those who forfeit, so it may win more than the room lists. The prize is
    # therefore worked out from the chips gained, where there is a gain.
    if place and (prize := chips + stakes.stake if chips >= 0 else stakes.prizes[place - 1]):
        lines.append(_("Your prize is {prize} chips, for a stake of {stake}.", prize=prize, stake=stakes.stake))
    return lines + settlement_lines(ended.settlement)


def _gave_up(view: TableView, ended: MatchEnded) -> bool:
    """Whether a match that nobody won is still lost for the viewer, whose side resigned it."""
    own_side = () if view.seat is None else view.side_of(view.seat)
    return ended.settlement.chips < 0 or any(seat in ended.resigned for seat in own_side)


def _match_headline(view: TableView, ended: MatchEnded) -> str:
    if ended.reason == "abandoned" and not _gave_up(view, ended):
        return _("The match has no result.")
    if ended.reason == "abandoned":
        by_partner = view.seat not in ended.resigned and any(seat in ended.resigned for seat in view.partners)
        return _("Your side gave up the match.") if by_partner else _("You gave up the match.")
    if not ended.winners:
        return _("The match is drawn.") if ended.reason == "drawn" else _("The match is over, with no winner.")
    if view.seat in ended.winners:
        return _("You win the match!")
    names = view.named(ended.winners)
    return ngettext("{names} wins the match.", "{names} win the match.", len(ended.winners), names=names)


def refusal_line(refused: Refused) -> str:
    return render(refused.text) if refused.text.id else printable(refused.reason)
