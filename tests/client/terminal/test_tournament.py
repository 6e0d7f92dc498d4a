"""A tournament in the terminal, through real nodes."""

import re

import pytest

from briscola.v1.evening_pb2 import TableOptions
from briscola.v1.tournament_pb2 import TournamentPlan
from tests.client.terminal.screens import terminal


@pytest.mark.long
async def test_an_organiser_who_plays_starts_is_taken_to_the_table_and_awards_a_walkover(owner, tmp_path):
    ana = await owner("ana")
    options = TableOptions(tournament=TournamentPlan(format="swiss", games=1, break_ms=0))
    mine = await ana.create_table("Ana", options=options)
    async with terminal(ana, mine, home=tmp_path / "ana") as t:
        await t.sees("It takes at least 2 players")
        await mine.add_guest("Bo")
        await t.sees("2 players have entered.")
        await t.press("s")
        await t.sees("34 to draw")
        await t.press("e")
        await t.click("Award a walkover")
        await t.click("Ana, against Bo")
        await t.sees("It cannot be taken back.")
        await t.press("down", "enter")
        await t.sees("The match is over")
        await t.press("enter")
        await t.sees("The tournament is over.", "You have won the tournament!", "1 forfeit")


async def test_nobody_is_said_to_have_a_bye_while_playing_the_next_round(owner, tmp_path):
    ana = await owner("ana")
    options = TableOptions(tournament=TournamentPlan(format="knockout", break_ms=0))
    mine = await ana.create_table("Ana", no_seat=True, options=options)
    async with terminal(ana, mine, home=tmp_path / "ana") as t:
        for name in ("Bo", "Cy", "Di", "Eve", "Flo"):
            await mine.add_guest(name)
        await t.sees("5 players have entered.")
        await t.press("s")
        await t.sees("Table 1:", "Table 2:")
        assert re.search(r"Bye: \w+\.", t.text)
