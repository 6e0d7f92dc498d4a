"""`briscola tables`, and choosing one of them for `join` and `watch`."""

from __future__ import annotations

import argparse

from briscola.v1.player_pb2 import Listing, ListTablesResponse
from briscola_client import stdin
from briscola_client.jsonform import as_line
from briscola_client.language import _, render
from briscola_client.narration import listing_line
from briscola_client.player import Player
from briscola_node.net.finder import Finder
from briscola_node.refusal import Refusal


def nothing_found() -> Refusal:
    return Refusal(
        "No table was found on this network. The host may not have opened it yet, or made it private; or a firewall, "
        "a VPN or access-point isolation on the Wi-Fi hides it. Ask the host for the invite, and run: "
        "briscola join INVITE"
    )


async def list_tables(args: argparse.Namespace) -> None:
    """Needs no home, so it works beside a running node."""
    finder = Finder(not args.no_discovery)
    try:
        tables = await finder.tables()
    finally:
        await finder.close()
    if args.json:
        print(as_line(ListTablesResponse(tables=tables)))
        return
    for table in tables:
        print(listing_line(table))
        print(f"    briscola {'watch' if table.started else 'join'} {table.invite}")
    if not tables:
        print(render(nothing_found()))


async def choose_table(player: Player, args: argparse.Namespace) -> str:
    """The invite of the only table that suits, or of the one that the user picks."""
    found = await player.tables()
    tables = [table for table in found if args.command == "watch" or not table.started]
    if found and not tables:
        raise Refusal("Every table on this network has started. You can follow one with: briscola watch")
    if not tables:
        raise nothing_found()
    if len(tables) == 1 or args.bot:
        return tables[0].invite
    if args.json:
        raise Refusal("There are several tables. Choose one from: briscola tables")
    return await _ask(tables)


async def _ask(tables: list[Listing]) -> str:
    choices = {str(number): table for number, table in enumerate(tables, 1)}
    for number, table in choices.items():
        print(f"{number}. {listing_line(table)}")
    question = _("Which table? Type a number from 1 to {most}.", most=len(tables))
    print(question, flush=True)
    async for line in stdin.lines():
        if chosen := choices.get(line.strip().rstrip(".")):
            return chosen.invite
        print(question, flush=True)
    raise Refusal("There are several tables. Choose one from: briscola tables")
