"""A table's relay as the page is sent it. static/js/table/relay.js has the same type."""

from __future__ import annotations

from briscola_client.view import inviting
from briscola_client.view.table import TableView


def relay_json(view: TableView, *, guest: bool) -> dict[str, str] | None:
    """Nothing at a table that stays on the LAN. A guest gets no message, since that holds the invite."""
    if not inviting.has_relay(view):
        return None
    message = [] if guest else inviting.message(view, inviting.invitations(view)[0].invite)
    return {"note": inviting.elsewhere_line(), "message": "\n".join(message), "trouble": inviting.trouble_line(view)}
