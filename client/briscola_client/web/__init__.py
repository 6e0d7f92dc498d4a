"""The table in a browser: one more client of Player, which holds no rules of its own."""

from briscola_client.web.bookmark import running_page
from briscola_client.web.owner_secrets import with_ticket
from briscola_client.web.qr import qr_text
from briscola_client.web.server import Served, serve

__all__ = ["Served", "qr_text", "running_page", "serve", "with_ticket"]
