"""A tournament in plain mode, through real nodes."""

from briscola.v1.evening_pb2 import TableOptions
from briscola.v1.tournament_pb2 import TournamentPlan


async def test_the_organiser_withdraws_somebody_from_numbered_menus_and_an_entrant_exits_at_the_end(owner, sit):
    options = TableOptions(tournament=TournamentPlan(format="knockout", break_ms=0))
    table = await (await owner("org")).create_table("Org", no_seat=True, options=options)
    organiser = sit(table)
    ana = sit(await (await owner("ana")).join_table(table.invite, "Ana", enter=True))
    await table.add_guest("Bo")
    await organiser.reads("Bo has joined.")
    organiser.type("start")
    await ana.reads("(?s)Table 1: you meet Bo.*The match begins")

    organiser.type("tournament")
    for label in ("Withdraw somebody", "Bo"):
        organiser.type("tournament " + (await organiser.reads(rf"  (\d)\. {label}\n"))[1])
    await organiser.reads("Withdraw Bo")
    organiser.type("yes")

    await ana.reads("(?s)The organiser withdrew Bo.*You have won the tournament!.*1. Ana: points 1")
    assert await ana.sitting is None
