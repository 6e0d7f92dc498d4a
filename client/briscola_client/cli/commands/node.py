"""`briscola node`: a node with no client of its own."""

from __future__ import annotations

import json
from dataclasses import dataclass
from pathlib import Path

from briscola_client.cli.flags import groups
from briscola_client.cli.flags.options import (
    NodeOptions,
)
from briscola_client.cli.flags.parser import Commands, command, runs
from briscola_client.text.language import _, printable


@dataclass(frozen=True, kw_only=True)
class ServeOptions(NodeOptions):
    player_listen: str


def add_parser(commands: Commands) -> None:
    example = "briscola node --player-listen 127.0.0.1:7000"
    parser = command(commands, "node", _("Run a node for gRPC clients to drive."), example)
    groups.add_node(parser)
    parser.add_argument(
        "--player-listen",
        default="127.0.0.1:0",
        metavar="ADDR:PORT",
        help=_("where clients connect (any port on loopback); elsewhere it takes TLS"),
    )
    runs(parser, ServeOptions, run)


def run(options: ServeOptions) -> int:
    from briscola_client.cli.lifetime import run_to_end

    return run_to_end(lambda output: _serve_clients(options), needs_window=False)


async def _serve_clients(options: ServeOptions) -> None:
    import asyncio
    import contextlib

    import briscola
    from briscola_client.bots import built_in, signals_of
    from briscola_client.coach.chances import fill_chances
    from briscola_client.contact import CERTIFICATE_FILE, published
    from briscola_node.net.addresses import split_address
    from briscola_node.service.api.player_server import serve_player
    from briscola_node.service.api.player_service import PlayerService
    from briscola_node.service.startup import open_node
    from briscola_node.store.home import TOKEN_FILE

    async with (
        open_node(
            options.home, options.listen, not options.no_discovery, built_in, signals=signals_of, judge=fill_chances
        ) as node,
        serve_player(PlayerService(node), options.player_listen) as (address, secure),
        # This port is for `connect(home=...)`. contact.py says why it takes TLS.
        serve_player(PlayerService(node), "127.0.0.1:0", always_tls=True) as (home_address, _secure),
        contextlib.AsyncExitStack() as stack,
    ):
        contact = published(node.home, split_address(home_address)[1], node.identity.certificate)
        await asyncio.to_thread(stack.enter_context, contact)
        token, certificate = node.home / TOKEN_FILE, node.home / CERTIFICATE_FILE
        if options.json:
            protos = Path(briscola.__file__).parents[1]  # The .proto files are installed beside their generated code.
            files = {"token_file": str(token), "certificate_file": str(certificate), "protos": str(protos)}
            line = {"node": {"player": address, "tls": secure, "table": node.addresses[0], **files}}
            print(json.dumps(line), flush=True)
        else:
            print(
                _("Clients connect to {address}, with the token in {path}", address=address, path=printable(str(token)))
            )
            if secure:
                print(_("They must use TLS, and trust {path}", path=printable(str(certificate))))
            print(_("Other nodes connect to {address}. Ctrl-C stops the node.", address=node.addresses[0]), flush=True)
        await asyncio.Event().wait()
