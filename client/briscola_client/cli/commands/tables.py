"""`briscola tables`: list the tables on this network."""

from __future__ import annotations

from briscola_client.cli.flags import groups
from briscola_client.cli.flags.options import (
    NodeOptions,
)
from briscola_client.cli.flags.parser import Commands, command, runs
from briscola_client.text.language import _, render


def add_parser(commands: Commands) -> None:
    parser = command(commands, "tables", _("List the tables on this network."), "briscola tables")
    groups.add_node(parser)
    runs(parser, NodeOptions, run)


def run(options: NodeOptions) -> int:
    from briscola_client.cli.lifetime import run_to_end

    return run_to_end(lambda output: _list_tables(options), needs_window=False)


async def _list_tables(options: NodeOptions) -> None:
    """This starts no node and takes no home, so it works while a node is running."""
    from briscola.v1.player_pb2 import ListTablesResponse
    from briscola_client.cli.sitting.finding import can_join, nothing_found
    from briscola_client.streams.jsonform import as_line
    from briscola_client.text.phrases import listing_line
    from briscola_node.net.finder import Finder

    finder = Finder(not options.no_discovery)
    try:
        tables = await finder.tables()
    finally:
        await finder.close()
    if options.json:
        print(as_line(ListTablesResponse(tables=tables)))
        return
    for table in tables:
        print(listing_line(table))
        print(f"    briscola {'join' if can_join(table) else 'watch'} {table.invite}")
    if not tables:
        print(render(nothing_found()))
