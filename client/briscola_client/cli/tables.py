"""`briscola tables`, and choosing one of them for `join` and `watch`."""

from __future__ import annotations

from briscola.v1.player_pb2 import Listing, ListTablesResponse
from briscola_client.cli.lifetime import run_to_end
from briscola_client.cli.options import NodeOptions, VisitOptions, WatchOptions
from briscola_client.player import Player
from briscola_client.streams import stdin
from briscola_client.streams.jsonform import as_line
from briscola_client.text.language import _, render
from briscola_client.text.phrases import listing_line
from briscola_node.net.finder import Finder
from briscola_node.refusal import Code, Refusal


def nothing_found() -> Refusal:
    return Refusal(
        "No table was found on this network. The host may not have opened it yet, or made it private; or a firewall, "
        "a VPN or access-point isolation on the Wi-Fi hides it. briscola doctor, on both computers, says more. "
        "Ask the host for the invite, and run: briscola join INVITE",
        Code.NOT_FOUND,
    )


def run(options: NodeOptions) -> int:
    return run_to_end(lambda output: _list_tables(options), needs_window=False)


async def _list_tables(options: NodeOptions) -> None:
    """Needs no home, so it works beside a running node."""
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
        print(f"    briscola {'join' if _joinable(table) else 'watch'} {table.invite}")
    if not tables:
        print(render(nothing_found()))


async def choose_table(player: Player, options: VisitOptions) -> str:
    """The invite of the only table that suits, or of the one that the user picks."""
    found = await player.tables()
    tables = [table for table in found if isinstance(options, WatchOptions) or _joinable(table)]
    if found and not tables:
        raise Refusal(
            "Every table on this network has started. You can follow one with: briscola watch", Code.MATCH_STARTED
        )
    if not tables:
        raise nothing_found()
    if len(tables) == 1 or options.bot:
        return tables[0].invite
    if options.json:
        raise Refusal("There are several tables. Choose one from: briscola tables", Code.AMBIGUOUS)
    return await _ask(tables)


def _joinable(table: Listing) -> bool:
    return table.lasting or not table.started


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
    raise Refusal("There are several tables. Choose one from: briscola tables", Code.AMBIGUOUS)
