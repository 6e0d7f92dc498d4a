"""What each way out of a match would cost the viewer. Every screen asks its questions with these words."""

from __future__ import annotations

from briscola_client.text.language import _
from briscola_client.text.phrases import seconds_phrase
from briscola_client.view import tournament
from briscola_client.view.table import TableView


def resigning_line(stake: int) -> str:
    if stake:
        return _("Resign, and lose the match and your stake of {stake} chips?", stake=stake)
    return _("Resign, and lose the match?")


def giving_up_line(view: TableView) -> str:
    """What the move `resign` would do now. At a deserted table it loses nothing by itself."""
    if view.deserted is None:
        return resigning_line(view.stake)
    risk = _won_elsewhere_line(view) if view.deserted.may_have_ended else ""
    return _joined(_("If you give up, the match ends with no result."), stake_returns_line(view), risk)


def stake_returns_line(view: TableView) -> str:
    return _("Your stake of {stake} chips returns.", stake=view.stake) if view.stake else ""


def no_result_line(view: TableView) -> str:
    """What it would mean for the viewer to end the match with no result. At a friendly table, usually nothing."""
    returns = _("With no result, your stake of {stake} chips returns.", stake=view.stake) if view.stake else ""
    return _joined(returns, _won_elsewhere_line(view) if _outnumbered(view) else "")


def leaving_is_safe(view: TableView) -> bool:
    """Whether the viewer can leave without handing the others a win.

    The others can claim one only if some of them are there to see the viewer go, and they hold half the seats or more.
    """
    if view.waits or view.paused_by is not None or view.deserted or view.evening.tournament:
        return True
    others = view.seats_elsewhere
    return all(seat in view.away for seat in others) or 2 * len(others) < len(view.seats)


def safe_leaving_line() -> str:
    return _("You lose nothing by leaving, and can resume another day.")


def leaving_line(view: TableView) -> str:
    """What becomes of the match if the viewer leaves it now."""
    if board := view.evening.board:
        return tournament.leaving_line(board)
    if view.waits or view.may_go_on:
        return _("The match will wait for you.")
    if leaving_is_safe(view) and view.evening.table.choice.can_take_win:
        return _("You can resume another day, but the win may not be offered again.")
    if leaving_is_safe(view):
        return _joined(safe_leaving_line(), _won_elsewhere_line(view) if _outnumbered(view) else "")
    grace = seconds_phrase(view.settings.grace_ms)
    return _joined(
        _("If you leave, you have {time} to resume. After that the others can take the win.", time=grace),
        _stake_lost_line(view),
    )


def have_risen(asked: TableView, now: TableView) -> bool:
    """Whether a way out has come to cost more since the viewer was told its price. They must then be asked again."""
    company_is_back = asked.deserted is not None and now.deserted is None
    return company_is_back or (leaving_is_safe(asked) and not leaving_is_safe(now))


def _outnumbered(view: TableView) -> bool:
    """Whether the players who cannot be reached are a majority. If so, they may have found the viewer absent."""
    if view.paused_by is not None:
        return False
    # A host who does not play breaks a tie, and may be on either side of the cut.
    seatless_host = view.reached is not None and all(each.node != view.reached.host for each in view.occupants)
    return 2 * len(view.away) + seatless_host > len(view.seats)


def _won_elsewhere_line(view: TableView) -> str:
    won = _("If the others have won it without you, that counts when you next meet.")
    return _joined(won, _stake_lost_line(view))


def _stake_lost_line(view: TableView) -> str:
    return _("That would cost your stake of {stake} chips.", stake=view.stake) if view.stake else ""


def _joined(*sentences: str) -> str:
    return " ".join(filter(None, sentences))
