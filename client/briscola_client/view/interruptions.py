"""Whatever stops the play, in a player's words: a pause, somebody missing, and a move that its player did not make."""

from __future__ import annotations

from briscola_client.text.language import _, listed, ngettext, the_card
from briscola_client.text.phrases import player_name
from briscola_client.view import costs, lost_seats
from briscola_client.view.table import TableView


def standstill_line(view: TableView) -> str:
    """Why the match cannot go on just now. Empty if it can."""
    if view.over:
        return ""
    if view.deserted:
        return _("Nobody else is at the table.")
    if asked := lost_seats.question(view):
        return asked.headline
    if view.held_up_by:
        return held_up_line(view)
    return paused_line(view, view.paused_by) if view.paused_by is not None else ""


def held_up_line(view: TableView) -> str:
    if view.solo:
        return _("One moment…")
    return _("Waiting to hear from {names}…", names=listed(map(player_name, view.held_up_by)))


def paused_line(view: TableView, seat: int) -> str:
    if awaited := view.pause_awaits:
        return ngettext(
            "Play goes on when {names} is back.",
            "Play goes on when {names} are back.",
            len(awaited),
            names=view.named(awaited),
        )
    if view.evening.tournament and view.evening.tournament.state == "paused":
        return _("The tournament is paused.")
    if view.paused_from_bench:
        return _("{name} paused the match.", name=view.paused_from_bench)
    return _("You paused the match.") if seat == view.seat else _("{name} paused the match.", name=view.name(seat))


def pause_note() -> str:
    return _("No clock runs. It is safe to close Briscola, and to resume later.")


def pause_asked_line(view: TableView) -> str:
    """Empty unless a pause waits for somebody's agreement."""
    if (asked := view.pause_asked) is None:
        return ""
    if view.seat in asked.awaited:
        return _("{name} asks for a pause.", name=view.name(asked.seat))
    return _("The pause waits for {names} to agree.", names=view.named(asked.awaited))


def unpaused_line(view: TableView, seat: int, *, declined: bool) -> str:
    if declined:
        return _("There is no pause. Play goes on.")
    if view.unpaused_from_bench:
        return _("{name} ends the pause.", name=view.unpaused_from_bench)
    return _("You end the pause.") if seat == view.seat else _("{name} ends the pause.", name=view.name(seat))


def deserted_lines(view: TableView) -> list[str]:
    """What is known to somebody who came back and found nobody. Empty for anybody else."""
    if (deserted := view.deserted) is None:
        return []
    minutes = max(1, round(deserted.away_ms / 60_000))
    if minutes < 120:
        away = ngettext("You were away for {n} minute.", "You were away for {n} minutes.", minutes)
    else:
        away = _("You were away for {n} hours.", n=round(minutes / 60))
    comfort = _("You lose nothing by waiting, or by resuming later.")
    return [_("Nobody else is at the table."), away, costs.giving_up_line(view), comfort]


def played_for_label(by: str) -> str:
    """For a seat's plate or its card."""
    return _("by the clock") if by == "clock" else _("by a bot")


def played_for_line(view: TableView, seat: int, by: str) -> str:
    """It comes just before the move's own sentence."""
    name, own = view.name(seat), seat == view.seat
    if by == "clock":
        return _("Your time ran out.") if own else _("{name}'s time ran out.", name=name)
    if by == "fault":
        return _("{name}'s bot failed, so a cheap move is made.", name=name)
    return _("A bot now plays for {name}.", name=name)


def played_for_card(view: TableView, seat: int, card: str, by: str) -> str:
    name, own, card = view.name(seat), seat == view.seat, the_card(card)
    if by == "clock" and own:
        return _("The clock plays {card} for you.", card=card)
    if by == "clock":
        return _("The clock plays {card} for {name}.", card=card, name=name)
    if own:
        return _("A bot plays {card} for you.", card=card)
    return _("A bot plays {card} for {name}.", card=card, name=name)
