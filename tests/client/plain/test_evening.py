"""An evening in plain mode, through real nodes."""

import pytest

from briscola.v1.game_pb2 import Settings
from tests.client.plain.user import TURN
from tests.evenings import evening, seats_in


async def test_an_evening_is_arranged_played_and_closed_by_typing(owner, sit):
    seat = await (await owner("Ana")).create_table("Ana", Settings(turn_time_ms=0), lasting=True)
    ana = sit(seat)
    await ana.reads(f"briscola join {seat.invite}\nWaiting for 1 more player")
    bo = sit(await (await owner("Bo")).join_table(seat.invite, "Bo", lasting=True))
    await bo.reads("Waiting for Ana to start")
    cy = sit(await (await owner("Cy")).join_table(seat.invite, "Cy", lasting=True))
    await cy.reads("You are on the bench, and next for a seat")
    bo.type("start")
    await bo.reads("Only the host")
    await ana.reads("Cy is on the bench")
    for line, answer in (
        ("set rounds many", "That takes a number"),
        ("set rules italian", "The next match: 2 players, Italian rules"),
        ("set after winners", "The losers give their seats"),
        ("seat 1 bo", "You sit in seat 2"),
        ("start", "In playing order: Bo and Ana"),
    ):
        ana.type(line)
        await ana.reads(answer)
    await bo.reads("Round 1")
    cy.type("say good luck")
    await bo.reads("Cy says: good luck")
    bo.type("resign", "yes")
    await bo.reads("(?s)You resigned.*You are on the bench")
    await cy.reads("(?s)Ana won the match.*Type ready to play")
    cy.type("ready", "score")
    await cy.reads(r"Wins after 1 match: Ana \(1\), Bo \(0\)")
    await ana.reads("Cy is ready")
    ana.type("rematch")
    await bo.reads("In playing order: Cy and Ana")
    await ana.reads("Round 1")
    ana.type("resign", "yes")
    await ana.reads("Type start")
    ana.type("close", "yes")
    assert await bo.sitting is None
    assert await ana.sitting is None
    for user in (ana, bo):
        await user.reads("(?s)Cy and Ana share the evening!.*closed the table")


async def test_a_deputy_is_appointed_the_bench_pauses_and_a_guest_is_known_again_by_typing(owner, sit):
    seat = await (await owner("Ana")).create_table("Ana", Settings(turn_time_ms=0), lasting=True)
    old = await seat.add_guest("Bo")
    ana, cy = sit(seat), sit(await (await owner("Cy")).join_table(seat.invite, "Cy", lasting=True))
    await ana.reads("Cy is on the bench")
    ana.type("deputy cy")
    await cy.reads("Cy can now start matches")
    cy.type("start")
    await cy.reads("Round 1")
    cy.type("pause")
    await ana.reads("Cy paused the match")
    await cy.reads("Type continue")
    cy.type("continue")
    await ana.reads("Cy ends the pause")
    await old.set_away(True)
    await seat.add_guest("Bo")
    await ana.reads("Is Bo 2 the same person as Bo, on another phone[?]\nIf so, type same")
    ana.type("same")
    await evening(seat, lambda table: [person.name for person in table.people] == ["Ana", "Bo", "Cy"])


async def test_a_guests_seat_is_given_away_and_a_lost_players_is_filled_by_choice(owner, sit):
    settings = Settings(seats=3, turn_time_ms=0, grace_ms=1000)
    seat = await (await owner("Ana")).create_table("Ana", settings, lasting=True)
    guest = await seat.add_guest("Cy")
    bo = await (await owner("Bo")).join_table(seat.invite, "Bo", lasting=True)
    await evening(seat, lambda table: len(seats_in(table)) == 3)
    ana = sit(seat)
    await ana.reads("Type start")
    ana.type("start")
    await ana.reads("Round 1")
    await guest.set_away(True)
    await ana.reads("Cy is away")
    ana.type("give 2")
    await ana.reads(r"Ettore \(Hard\) takes the seat of Cy")
    await bo.leave()
    ana.type("")  # If she is to lead, this repeats the question that was read past.
    await ana.plays_until(r"\d\. Go on with a bot")
    ana.type("choose 9", "choose 1")
    await ana.reads("(?s)a number from 1 to.*Still waiting for Bo")
    ana.type("replace")
    await ana.reads(f"(?s)The round is dealt again.*{TURN}")


@pytest.mark.long
async def test_a_match_that_is_resumed_with_no_table_can_be_ended_with_no_result(owner, sit):
    player = await owner("Ana")
    seat = await player.create_table("Ana", Settings(turn_time_ms=0, grace_ms=1000, room="passport"))
    bo = await (await owner("Bo")).join_table(seat.invite, "Bo")
    first, other = sit(seat), sit(bo)
    await first.reads("Round 1")
    first.type("pause")
    await other.reads("asks for a pause")
    other.type("pause")
    for user, each in ((first, seat), (other, bo)):
        await user.reads("paused the match")
        await each.leave()
    ana = sit(await player.resume(lasting=True))
    await ana.reads("Type continue")
    ana.type("continue")
    await ana.reads(r"(?s)Play goes on when Bo is back.*End with no result \(void\)")
    ana.type("void")
    await ana.reads("The match has no result.\nYour stake of 10 chips returns.")
