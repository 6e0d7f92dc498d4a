"""What opens the owner's page. Other users of the computer can see a command line, and can take a port that is free.

- The *token* ends the address that the command prints. It is new for each run, so one that is left in a browser's
  history or in a reloaded tab opens nothing once the node has stopped.
- A *ticket* takes the token's place on the browser's command line. It works once, and not for long.
- The *key* lets an open tab back in after a restart. The tab keeps it only in memory, and sends it only to a node that
  has proved to know it already.
"""

from __future__ import annotations

import hmac
import secrets
import time

from briscola_client.web.guard import is_secret

# Long enough for a slow browser to start.
TICKET_S = 120


def with_ticket(url: str) -> str:
    """The page's address, with a new ticket in place of its token. Any process that knows the token can make one."""
    address, _hash, token = url.partition("#")
    terms = f"{int(time.time()) + TICKET_S}.{secrets.token_hex(8)}"
    return f"{address}#{terms}.{_seal(token, terms)}"


class OwnerSecrets:
    """The secrets of one run."""

    def __init__(self) -> None:
        self.token = secrets.token_urlsafe(24)
        self.key = secrets.token_urlsafe(24)
        self._spent: set[str] = set()

    def admits(self, given: str) -> bool:
        return is_secret(given, self.token) or is_secret(given, self.key) or self._spend(given)

    def prove(self, challenge: str) -> str:
        """static/js/proof.js checks the answer."""
        return _seal(self.key, challenge)

    def _spend(self, ticket: str) -> bool:
        terms, _dot, seal = ticket.rpartition(".")
        if not is_secret(seal, _seal(self.token, terms)) or terms in self._spent:
            return False
        self._spent.add(terms)
        return time.time() < int(terms.partition(".")[0])


def _seal(secret: str, text: str) -> str:
    return hmac.digest(secret.encode(), text.encode(errors="replace"), "sha256").hex()
