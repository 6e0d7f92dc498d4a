import asyncio
from contextlib import aclosing
from datetime import UTC, datetime
from pathlib import Path

import pytest

from briscola.v1.game_pb2 import Settings
from briscola.v1.player_pb2 import EventsRequest
from briscola_client.player import connect
from briscola_node.match.record import read_record
from briscola_node.refusal import Refusal, WrongToken
from briscola_node.service.api.player_server import serve_player
from tests.seats import match_of, matches_of, open_turn, play_out, seen, table_of, tables_of, until

PUBLIC = ("played", "trick_won", "switched", "round_ended")


def public(events):
    return [event for event in events if event.WhichOneof("kind") in PUBLIC]


async def table(owner, settings=None, seats=2):
    players = [await owner(name) for name in ["Ana", "Bo", "Cy", "Di"][:seats]]
    host = await players[0].create_table("Ana", settings)
    return players, [host, *[await player.join_table(host.invite, f"P{n}") for n, player in enumerate(players[1:], 1)]]


@pytest.mark.parametrize("rules", ["spanish", "italian"])
@pytest.mark.parametrize(("seats", "couples"), [(2, False), (3, False), (4, False), (4, True)])
async def test_every_mode_ends_alike_at_every_node_with_a_sound_record(owner, seats, couples, rules):
    _, chairs = await table(owner, Settings(seats=seats, couples=couples, rules=rules), seats)
    told = await asyncio.gather(*map(play_out, chairs))
    assert all(public(events) == public(told[0]) for events in told)
    ending = told[-1][-1].match_ended
    assert ending.reason == "played"
    assert read_record(Path(ending.record).read_bytes()).ending.winners == tuple(told[0][-1].match_ended.winners)


async def test_a_watcher_can_begin_mid_match_outlive_the_host_and_sees_no_hand(owner):
    ana, cy = await owner("Ana"), await owner("Cy")
    host = await ana.create_table("Ana", no_seat=True)
    seats = [await (await owner(name)).join_table(host.invite, name) for name in ("Bo", "Di")]
    seat, turn = await open_turn(seats)
    await seat.move(turn.legal[0])
    watcher = await cy.join_table(host.invite, "Cy", watch=True)
    assert (await seen(watcher, "played")).card == turn.legal[0]
    await host.leave()
    assert (await seen(watcher, "host_changed")).host == "Bo"
    watched, played, _ = await asyncio.gather(*map(play_out, [watcher, *seats]))
    assert public(watched) == public(played)
    assert not any(e.HasField("turn") or e.HasField("drew") or e.round_started.cards for e in watched)
    assert watched[-1].match_ended.winners == played[-1].match_ended.winners


async def test_a_late_or_repeated_move_lands_on_no_later_turn(owner):
    _, seats = await table(owner)
    seat, turn = await open_turn(seats)
    with pytest.raises(Refusal, match="open turn is"):
        await seat.move(turn.legal[0], turn.id - 1)
    await seat.move(f" {turn.legal[0].upper()} ", turn.id)
    with pytest.raises(Refusal, match="not your turn"):
        await seat.move(turn.legal[1], turn.id)


async def test_a_client_that_returns_gets_the_open_turn_once_with_the_true_time_left(owner):
    _, seats = await table(owner)
    seat, first = await open_turn(seats)
    async with asyncio.timeout(30):
        while (await seen(seat, "turn")).time_left_ms > 59_900:
            await asyncio.sleep(0.02)
    await seat.move(first.legal[0])
    await asyncio.gather(*map(play_out, seats))
    again = [response async for response in seat.service.events(EventsRequest(token=seat.token))]
    assert not any(response.event.HasField("turn") for response in again)
    tail = [response async for response in seat.service.events(EventsRequest(token=seat.token, after=again[-3].number))]
    assert tail[-1] == again[-1]
    assert len(tail) == 2


async def test_chat_reaches_everybody_as_text_and_a_flood_is_refused(owner):
    _, (ana, bo, cy) = await table(owner, Settings(seats=3), 3)
    await bo.say("¡hola!\n\x1b[31m")
    for seat in (ana, bo, cy):
        said = await seen(seat, "said")
        assert (said.name, said.text) == ("P1", "¡hola! \\x1b[31m")
    with pytest.raises(Refusal, match="300 characters"):
        await bo.say("x" * 301)
    with pytest.raises(Refusal, match="too fast"):
        for _ in range(100):
            await bo.say("again")


async def test_a_bot_can_take_over_a_seat(owner):
    _, seats = await table(owner)
    await open_turn(seats)
    with pytest.raises(Refusal, match="built-in bots"):
        await seats[0].set_autopilot("exec:true")
    for seat in seats:
        await seat.set_autopilot("greedy", switch_at_once=True)
    assert (await seen(seats[0], "match_ended")).reason == "played"


async def test_a_rematch_seats_players_guests_and_bots_as_before(owner):
    ana, bo = await owner("Ana"), await owner("Bo")
    host = await ana.create_table("Ana", Settings(couples=True), private=True, bots=["random"])
    second = await bo.join_table(host.invite, "Bo")
    seats = [host, second, await second.add_guest("Cy")]
    await asyncio.gather(*map(play_out, seats))
    first_to_ask = await seats[2].rematch()
    assert (await seen(host, "rematch_offered")).name == "Cy"
    again = [first_to_ask, *await asyncio.gather(host.rematch(), second.rematch())]
    assert again[1].invite == host.invite
    assert (await seen(again[0], "seated")).names == ["Ana", "Random bot", "Bo", "Cy"]
    assert all(told[-1].match_ended.reason == "played" for told in await asyncio.gather(*map(play_out, again)))


async def test_a_player_can_leave_and_resume_without_restarting_the_node(owner):
    (_, bo), (ana, seat) = await table(owner)
    dealt = await seen(seat, "round_started")
    await seat.leave()
    await seen(ana, "away")
    assert [match.names for match in await bo.unfinished()] == [["Ana", "P1"]]
    seat = await bo.resume()
    assert await seen(seat, "round_started") == dealt
    await seen(ana, "back")
    assert (await asyncio.gather(play_out(ana), play_out(seat)))[1][-1].match_ended.reason == "played"


async def test_a_seat_that_returns_too_late_is_told_that_it_lost(owner):
    (_, bo), (ana, seat) = await table(owner, Settings(grace_ms=1000, turn_time_ms=100))
    await seen(seat, "round_started")
    await seat.leave()
    assert (await seen(ana, "match_ended")).at_fault == [1]
    ending = await seen(await bo.resume(), "match_ended")
    assert (ending.reason, ending.winners) == ("absent", [0])


@pytest.mark.long
async def test_one_node_plays_at_many_tables_at_once_and_keeps_nothing_of_them(owner):
    ana, bo = await owner("Ana"), await owner("Bo")
    hosts = [await ana.create_table("Ana") for _ in range(6)]
    seats = [*hosts, *await asyncio.gather(*(bo.join_table(host.invite, "Bo") for host in hosts))]
    assert len({told[-1].match_ended.record for told in await asyncio.gather(*map(play_out, seats))}) == 12
    table, match = table_of(ana), match_of(ana)
    for seat in seats:
        await seat.leave()
    await until(lambda: not any(kept(node) for kept in (tables_of, matches_of) for node in (ana, bo)))
    await until(lambda: not (table.links.open or match.mesh.links))
    assert await ana.service.node.resources.storage.resumable() == []


async def test_the_client_library_plays_through_the_player_port(owner):
    local = await owner("Ana")
    async with serve_player(local.service, "127.0.0.1:0") as (address, _):
        async with connect(address, "wrong") as stranger:
            with pytest.raises(WrongToken):
                await stranger.profile()
        async with connect(address, local.token) as ana:
            with pytest.raises(Refusal, match="2 to 6 seats") as refused:
                await ana.create_table("Ana", Settings(seats=9))
            assert refused.value.values == {"seats": "9"}
            ending = (await play_out(await ana.create_table("Ana", bots=["greedy"])))[-1].match_ended
            assert (await ana.history()).matches[0].record == ending.record
    async with connect(address, local.token) as ana:
        with pytest.raises(Refusal, match="did not answer"):
            await ana.profile()


@pytest.mark.parametrize("keeper_is_slow", [False, True])
async def test_an_invite_that_is_made_good_for_the_next_table_leads_there_and_not_to_the_ended_one(
    owner, monkeypatch, keeper_is_slow
):
    (ana, bo), seats = await table(owner)
    if keeper_is_slow:  # Bo sees the match end, and the table's word of it has yet to come.
        (first,), (at_bos,) = tables_of(ana), tables_of(bo)
        await until(lambda: first.match and at_bos.match)
        monkeypatch.setattr(first.links.open, "send", lambda node, envelope: None)
    await asyncio.gather(*map(play_out, seats))
    await ana.create_table("Ana", Settings(rounds=2), invite=seats[0].invite)
    assert (await seen(await bo.join_table(seats[0].invite, "Bo"), "seated")).settings.rounds == 2


async def test_a_host_without_a_seat_can_resume_a_rematch_that_began_without_it(owner):
    ana = await owner("Ana")
    host = await ana.create_table("Ana", no_seat=True)
    seats = [await (await owner(name)).join_table(host.invite, name) for name in ("Bo", "Cy")]
    await asyncio.gather(*map(play_out, [host, *seats]))
    again = await asyncio.gather(*(seat.rematch() for seat in seats))
    await seen(again[0], "round_started")
    table_of(ana).close()
    assert (await seen(await ana.resume(), "seated")).names == ["Bo", "Cy"]


async def test_an_unfinished_match_is_listed_with_its_date_its_score_and_your_seat(owner):
    ana, before = await owner("Ana"), datetime.now(UTC).replace(microsecond=0)
    seat = await ana.create_table("Ana", Settings(couples=True), seat=1, bots=["random"] * 3)
    points = [0] * 4
    async with aclosing(seat.events()) as events:
        async for event in events:
            points[event.trick_won.seat] += event.trick_won.points
            if event.HasField("turn"):
                if any(points):
                    break
                await seat.move(event.turn.legal[0])
    await seat.leave()
    (match,) = await ana.unfinished()
    assert (match.seat, [side.seats for side in match.sides]) == (1, [[0, 2], [1, 3]])
    assert (match.rounds_won, match.points) == ([0] * 4, points)
    assert before <= datetime.fromisoformat(match.played_at) <= datetime.now(UTC)
