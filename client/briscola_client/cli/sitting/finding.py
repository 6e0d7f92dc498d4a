"""Choosing a table on the network, for a `join` or a `watch` that was given no invite."""

from __future__ import annotations

from briscola.v1.player_pb2 import Listing
from briscola_client.cli.flags.options import VisitOptions
from briscola_client.player import Player
from briscola_client.streams import stdin
from briscola_client.text.language import _
from briscola_client.text.phrases import listing_line
from briscola_node.refusal import Code, Refusal


def nothing_found() -> Refusal:
    return Refusal(
        "No table was found on this network. The host may not have opened it yet, or made it private; or a firewall, "
        "a VPN or access-point isolation on the Wi-Fi hides it. briscola doctor, on both computers, says more. "
        "Ask the host for the invite, and run: briscola join INVITE",
        Code.NOT_FOUND,
    )


async def choose_table(player: Player, options: VisitOptions, *, to_watch: bool = False) -> str:
    """The invite of the only table that suits, or of the one that the user picks."""
    found = await player.tables()
    tables = [table for table in found if to_watch or can_join(table)]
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


def can_join(table: Listing) -> bool:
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
