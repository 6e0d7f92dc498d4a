"""How others get to a table: which invite to show, what to send a friend elsewhere, and whether the relay works."""

from __future__ import annotations

from briscola.v1.events_pb2 import Invitation
from briscola_client.text.language import _, printable, render
from briscola_client.view.table import TableView

# As the README gives it. Briscola is in no package registry, so it is installed from its source.
INSTALL = "uv tool install ."


def invitations(view: TableView) -> list[Invitation]:
    """The invite with each of the table's present addresses in front, likeliest first. There is always one."""
    if view.reached is None:
        return [Invitation()]
    return list(view.reached.invitations) or [Invitation(address=view.reached.address, invite=view.reached.invite)]


def chosen(view: TableView, address: str) -> Invitation:
    """The one for the address that the user chose or, if the table is no longer there, the likeliest."""
    choices = invitations(view)
    return next((each for each in choices if each.address == address), choices[0])


def next_address(view: TableView, address: str) -> str:
    choices = invitations(view)
    return choices[(choices.index(chosen(view, address)) + 1) % len(choices)].address


def has_moved(before: TableView, view: TableView) -> bool:
    """Whether the viewer hosts a table whose invite has just changed."""
    return view.evening.hosting and invitations(before)[0] != invitations(view)[0]


def moved_line() -> str:
    return _("This computer's address has changed.")


def has_relay(view: TableView) -> bool:
    return bool(view.reached and view.reached.relay)


def elsewhere_line() -> str:
    """It introduces `message`."""
    return _("A friend elsewhere needs Briscola: phones can join only on this network. Send this message:")


def message(view: TableView, invite: str) -> list[str]:
    """For a friend who may not have Briscola. Each command has a line to itself, so that it can be pasted."""
    install = [_("Play Briscola with me! To install it, ask me for its source, and run there:"), INSTALL]
    if view.started and not view.evening.lasts:
        return [*install, _("Then watch my table with:"), f"briscola watch {printable(invite)}"]
    for_bots = [f"{_('For a bot, add:')} --bot BOT --matches 0"] if view.evening.is_league else []
    return [*install, _("Then join my table with:"), f"briscola join {printable(invite)}", *for_bots]


def trouble_line(view: TableView) -> str:
    """Why the table's relay cannot be reached. Empty while it can."""
    return render(view.relay_trouble) if view.relay_trouble and not view.closed else ""


def relay_news(before: TableView, view: TableView) -> list[str]:
    if trouble := trouble_line(view):
        return [trouble]
    return [_("The relay can be reached again.")] if trouble_line(before) else []
