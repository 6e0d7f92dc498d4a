"""How a program finds the `briscola node` that is running on a home.

A node that is killed leaves its address behind, and any program may then take that port. So the address in the home
always takes TLS, even on loopback, and the client trusts only the home's certificate. Nobody but the home's own node
can complete the handshake, so nobody else is ever sent the token.
"""

from __future__ import annotations

import contextlib
import json
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from briscola_node.files import read_whole, unreadable, write_whole
from briscola_node.refusal import Code, Refusal
from briscola_node.store.home import TOKEN_FILE

ADDRESS_FILE = "node.json"
CERTIFICATE_FILE = "certificate.pem"
VERSION = 1


class Contact(NamedTuple):
    address: str
    token: str
    certificate: bytes


@contextlib.contextmanager
def published(home: Path, port: int, certificate: str) -> Iterator[None]:
    """Say that this home's node serves `Player` with TLS at this port on loopback."""
    write_whole(home / CERTIFICATE_FILE, certificate.encode())
    write_whole(home / ADDRESS_FILE, json.dumps({"version": VERSION, "port": port}).encode())
    try:
        yield
    finally:
        with contextlib.suppress(OSError):
            (home / ADDRESS_FILE).unlink()


def read(home: Path) -> Contact:
    """Where the home's node last said that it was. It may have been killed since."""
    try:
        match json.loads(read_whole(home / ADDRESS_FILE)):
            case {"version": 1, "port": int(port)} if 0 < port < 65536:
                token = read_whole(home / TOKEN_FILE).decode("utf-8-sig").strip()
                return Contact(f"127.0.0.1:{port}", token, read_whole(home / CERTIFICATE_FILE))
    except (FileNotFoundError, ValueError, RecursionError):
        pass
    except OSError as error:
        raise unreadable(Path(error.filename or home), error) from None
    raise no_node(home)


def no_node(home: Path) -> Refusal:
    return Refusal(
        "No node takes clients on the home {home}. Start one with: briscola node --home {home}",
        Code.UNREACHABLE,
        home=home,
    )
