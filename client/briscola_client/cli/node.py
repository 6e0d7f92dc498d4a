"""`briscola node`: a node with no client of its own."""

from __future__ import annotations

import asyncio
from pathlib import Path

import briscola
from briscola_client.bots import built_in, signals_of
from briscola_client.cli import jsonlines
from briscola_client.cli.lifetime import run_to_end
from briscola_client.cli.options import ServeOptions
from briscola_client.coach.chances import fill_chances
from briscola_client.text.language import _, printable
from briscola_node.files import write_whole
from briscola_node.service.api.player_server import serve_player
from briscola_node.service.api.player_service import PlayerService
from briscola_node.service.node import open_node
from briscola_node.store.home import TOKEN_FILE

CERTIFICATE_FILE = "certificate.pem"
# The folder that holds briscola/v1/*.proto. They are installed beside the code that is generated from them.
PROTOS = Path(briscola.__file__).parents[1]


def run(options: ServeOptions) -> int:
    return run_to_end(lambda output: _serve_clients(options), needs_window=False)


async def _serve_clients(options: ServeOptions) -> None:
    async with (
        open_node(
            options.home, options.listen, not options.no_discovery, built_in, signals=signals_of, judge=fill_chances
        ) as node,
        serve_player(PlayerService(node), options.player_listen) as (address, secure),
    ):
        token, certificate = node.home / TOKEN_FILE, node.home / CERTIFICATE_FILE
        await asyncio.to_thread(write_whole, certificate, node.identity.certificate.encode())
        if options.json:
            files = {"token_file": str(token), "certificate_file": str(certificate), "protos": str(PROTOS)}
            jsonlines.write({"node": {"player": address, "tls": secure, "table": node.addresses[0], **files}})
        else:
            print(
                _("Clients connect to {address}, with the token in {path}", address=address, path=printable(str(token)))
            )
            if secure:
                print(_("They must use TLS, and trust {path}", path=printable(str(certificate))))
            print(_("Other nodes connect to {address}. Ctrl-C stops the node.", address=node.addresses[0]), flush=True)
        await asyncio.Event().wait()
