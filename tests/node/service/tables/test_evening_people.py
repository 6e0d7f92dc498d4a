"""What an evening does for its people: deputies, borrowed phones, pauses from the bench, locked rooms and its end."""

from contextlib import aclosing

import pytest

from briscola.v1.game_pb2 import Settings
from briscola_client.local import open_player
from briscola_node.refusal import Code
from tests.evenings import Listener, bench_in, evening, person_in, score_in, seats_in
from tests.node.service.tables.test_evening import join, open_table, refused
from tests.seats import seen

UNHURRIED = Settings(turn_time_ms=0)


async def id_of(seat):
    return (await evening(seat)).you


async def win_by_resignation(host, loser):
    before = await evening(host, lambda table: table.state == "between" and not table.HasField("cannot_start"))
    last = (await loser.view()).number
    await host.start()
    async with aclosing(loser.events(after=last, linger=True)) as events:
        await anext(event async for event in events if event.HasField("round_started"))
    await loser.move("resign")
    await evening(host, lambda table: table.state == "between" and table.matches > before.matches)


async def test_a_deputy_runs_the_evening_but_only_the_host_appoints_changes_the_game_or_closes(owner):
    host = await open_table(owner, Settings(seats=3, turn_time_ms=0))
    bo, cy = await host.add_guest("Bo"), await host.add_guest("Cy")
    bos, cys = await id_of(bo), await id_of(cy)
    assert await refused(bo.appoint_deputy(bos)) == await refused(bo.start()) == Code.NOT_ALLOWED
    await host.appoint_deputy(bos)
    for call in (bo.appoint_deputy(cys), bo.set_settings(Settings()), bo.close_table(), bo.remove(cys)):
        assert await refused(call) == Code.NOT_ALLOWED

    await bo.place(None, cys)
    await bo.add_bot("random")
    await bo.remove(person_in(await evening(bo), "Random bot").id)
    await bo.place(2, cys)
    await bo.place(0, cys)
    assert seats_in(await evening(bo)) == {0: "Cy", 1: "Bo", 2: "Ana"}
    await bo.start()
    await seen(bo, "round_started")
    await bo.give_seat(0, bot="greedy")
    assert (await seen(host, "seat_replaced")).was == "Cy"
    await host.appoint_deputy(bos, False)
    assert await refused(bo.give_seat(0, person=cys)) == Code.NOT_ALLOWED


@pytest.mark.parametrize("how", ["another phone", "another node", "another node, after leaving"])
async def test_a_guest_who_returns_has_their_name_seat_and_wins_once_the_host_agrees(owner, how):
    host = await open_table(owner, UNHURRIED)
    old = await host.add_guest("Bo")
    await win_by_resignation(host, host)
    way_in = host if how == "another phone" else await join(owner, host, "Cy")
    if way_in is not host:
        await way_in.place(None)
    olds = await id_of(old)
    await (old.leave() if how.endswith("leaving") else old.set_away(True))
    new = await way_in.add_guest("bo" if way_in is host else "Bo")
    news = await id_of(new)
    table = await evening(host, lambda table: any(one.id == news and one.namesake == olds for one in table.people))
    assert [line.person for line in table.score if line.won] == [olds]
    assert await refused(new.same_person(news)) == Code.NOT_ALLOWED

    await host.same_person(news)
    name = "bo" if way_in is host else "Bo"
    table = await evening(new, lambda table: olds not in [person.id for person in table.people])
    assert (seats_in(table)[1], person_in(table, name).id) == (name, news)
    await win_by_resignation(host, host)
    assert score_in(await evening(new, lambda table: table.matches == 2)) == {name: (2, 2), "Ana": (2, 0)}


async def test_a_borrowed_phone_goes_on_with_the_dead_ones_cards_and_a_true_namesake_stays_apart(owner):
    host = await open_table(owner, UNHURRIED)
    old = await host.add_guest("Bo")
    await host.start()
    cards = (await seen(old, "round_started")).cards
    other = await host.add_guest("Bo")
    assert await refused(host.same_person(await id_of(other))) == Code.NOT_FOUND  # The first Bo is still here.
    await old.set_away(True)
    await host.same_person(await id_of(other), False)
    new = await host.add_guest("Bo")
    await host.same_person(await id_of(new))

    assert (await seen(old, "closed")).reason == "You are at the table on another phone now."
    assert (await seen(new, "round_started")).cards == cards
    await host.move("resign")
    table = await evening(host, lambda table: table.matches == 1)
    assert (score_in(table), bench_in(table)) == ({"Bo": (1, 1), "Ana": (1, 0)}, ["Bo 2"])
    assert not any(person.namesake for person in table.people)


async def test_a_seatless_host_and_the_bench_pause_a_match_that_other_nodes_play(owner):
    host = await (await owner("Ana")).create_table("Ana", UNHURRIED, no_seat=True, lasting=True)
    bo, _cy, di = [await join(owner, host, name) for name in ("Bo", "Cy", "Di")]
    television = await host.add_guest("", watch=True)
    ana, player, bench = (Listener(seat, playing=False) for seat in (host, bo, di))
    await host.start()
    for listener in (ana, bench):
        await listener.wait("round_started")
    assert await refused(television.move("pause")) == Code.NOT_SEATED
    assert await refused(di.move("go_on")) == Code.ILLEGAL_MOVE

    await host.move("pause")
    for listener in (player, bench):
        await listener.wait("paused")
    assert (await evening(bo)).bench_call.name == "Ana"
    assert await refused(di.move("pause")) == Code.PAUSED
    await di.move("go_on")
    await player.wait("unpaused")


async def test_nobody_without_a_seat_pauses_a_match_for_chips(owner):
    host = await open_table(owner, Settings(room="passport", turn_time_ms=0))
    await host.add_guest("Bo")
    bench = await host.add_guest("Cy")
    await host.start()
    await seen(bench, "round_started")
    assert await refused(bench.move("pause")) == Code.NOT_ALLOWED


async def test_a_watcher_chats_and_a_nameless_television_is_told_why_it_cannot(owner):
    host = await open_table(owner)
    await (await join(owner, host, "Bo", watch=True)).say("good luck")
    assert (await seen(host, "said")).name == "Bo"
    assert await refused((await host.add_guest("", watch=True)).say("boo")) == Code.NOT_ALLOWED


async def test_a_player_below_the_rooms_level_and_the_host_are_both_told_at_once(owner):
    host = await (await owner("Ana")).create_table("Ana", no_seat=True, lasting=True, bots=["random"])
    bo = await join(owner, host, "Bo")
    await host.set_settings(Settings(room="tourist"))

    assert (await evening(bo, lambda table: table.HasField("barred"))).barred.values["room"] == "Tourist"
    table = await evening(host, lambda table: person_in(table, "Bo").barred)
    assert "lacks the level" in table.cannot_start.id and table.cannot_start.values["name"] == "Bo"
    await host.set_settings(Settings(room="passport"))
    await evening(bo, lambda table: table.settings.room == "passport" and not person_in(table, "Bo").barred)


@pytest.mark.parametrize("host_restarts", [False, True])
async def test_a_player_who_resumes_after_the_evening_was_ended_is_told_so(tmp_path, host_restarts):
    async def resume():
        async with open_player(tmp_path / "bo") as bo:
            assert (await seen(await bo.resume(lasting=True), "closed")).reason == "The host closed the table."

    async with open_player(tmp_path / "ana") as ana:
        host, port = await ana.create_table("Ana", lasting=True, private=True), ana.service.node.resources.location.port
        async with open_player(tmp_path / "bo") as bo:
            await evening(await bo.join_table(host.invite, "Bo", lasting=True))
        await host.close_table()
        assert (await host.view()).evening.ended
        if not host_restarts:
            await resume()
    if host_restarts:
        async with open_player(tmp_path / "ana", f"127.0.0.1:{port}") as ana:
            await resume()
            assert await ana.open_tables() == []


@pytest.mark.parametrize("leaves_first", [False, True])
async def test_the_ending_of_a_resumed_match_names_its_record(tmp_path, leaves_first):
    async with open_player(tmp_path) as ana:
        host = await ana.create_table("Ana", UNHURRIED, lasting=True)
        await host.add_guest("Bo")
        await host.start()
        await seen(host, "round_started")
        if leaves_first:
            await host.leave()
            await ana.service.node.tables.get(bytes.fromhex((await ana.open_tables())[0].table_id)).store()
    async with open_player(tmp_path) as ana:
        host = await ana.resume(lasting=True)
        await seen(host, "round_started")
        await host.move("resign")
        assert (await seen(host, "match_ended")).record
