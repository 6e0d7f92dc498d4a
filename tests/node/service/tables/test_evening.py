"""An evening from match to match: seats, bench, settings, chat and score."""

import pytest

from briscola.v1.evening_pb2 import TableOptions
from briscola.v1.game_pb2 import Settings
from briscola_client.local import open_opponents, open_player
from briscola_node.refusal import Code, Refusal
from tests.evenings import Listener, bench_in, evening, person_in, play_match, score_in, seats_in
from tests.seats import matches_of, play_out, seen

COUPLES, STAKED = Settings(couples=True), Settings(room="passport")


async def refused(call):
    with pytest.raises(Refusal) as refusal:
        await call
    return refusal.value.code


async def open_table(owner, settings=None, **options):
    return await (await owner("Ana")).create_table("Ana", settings, lasting=True, options=TableOptions(**options))


async def join(owner, host, name, **options):
    return await (await owner(name)).join_table(host.invite, name, **{"lasting": True} | options)


async def test_one_ticket_and_one_chat_last_through_matches_and_a_watcher_follows(owner):
    host = await open_table(owner)
    bo, television = await join(owner, host, "Bo"), await join(owner, host, "Tv", watch=True)
    listeners = [Listener(seat) for seat in (host, bo, television)]
    assert (await evening(bo, lambda table: len(seats_in(table)) == 2)).state == "between"
    await bo.say("before")
    first = await play_match(host, *listeners)
    await host.say("between")
    second = await play_match(host, *listeners)

    for listener in listeners:
        await listener.wait("said", 2)
        assert [said.text for said in listener.seen("said")] == ["before", "between"]
        table = await evening(listener.seat, lambda table: table.matches == 2)
        wins = [sum(seat in ending.winners for ending in (first, second)) for seat in (0, 1)]
        assert score_in(table) == {"Ana": (2, wins[0]), "Bo": (2, wins[1])}
        assert table.invite == host.invite
    latecomer = await join(owner, host, "Cy")
    assert score_in(await evening(latecomer, lambda table: table.matches == 2)) == score_in(table)
    assert person_in(table, "Tv").kind == "watcher"
    phone = await host.add_guest("Di")
    await host.say("welcome")
    assert [(await seen(seat, "said")).text for seat in (latecomer, phone)] == ["welcome"] * 2


async def test_a_newcomer_takes_only_the_seat_of_the_guest_who_left_and_everybody_is_told(owner):
    host = await open_table(owner, COUPLES)
    guests = [await host.add_guest(name) for name in ("Bo", "Cy", "Di")]
    await play_match(host, *map(Listener, (host, *guests)))
    await guests[1].leave()
    await host.add_guest("Eve")
    await host.add_guest("Flo")

    table = await evening(guests[2])
    assert (seats_in(table), bench_in(table)) == ({0: "Ana", 1: "Bo", 2: "Eve", 3: "Di"}, ["Flo"])
    assert person_in(table, "Cy").left


async def test_a_seatless_host_follows_every_match_and_can_sit_down_later(owner):
    host = await (await owner("Ana")).create_table("Ana", no_seat=True, lasting=True)
    guests = [await host.add_guest(name) for name in ("Bo", "Cy")]
    listeners = [Listener(seat) for seat in (host, *guests)]
    assert (await play_match(host, *listeners)).record
    await host.place(1)
    await play_match(host, *listeners)

    assert [seated.HasField("seat") for seated in listeners[0].seen("seated")] == [False, True]
    assert [seated.HasField("seat") for seated in listeners[2].seen("seated")] == [True, False]
    assert not listeners[1].seen("match_ended")[0].record


async def test_winners_stay_and_the_bench_of_another_node_watches_chats_and_comes_on(owner):
    host = await open_table(owner, rotation="Winners stay")
    guest, cy = await host.add_guest("Bo"), await join(owner, host, "Cy")
    listeners = [Listener(seat) for seat in (host, guest, cy)]
    await cy.say("me next")
    ending = await play_match(host, *listeners)

    table, (winner,) = await evening(cy, lambda table: table.state == "between"), ending.winners
    assert seats_in(table) == {winner: ["Ana", "Bo"][winner], 1 - winner: "Cy"}
    assert listeners[2].seen("played") == listeners[0].seen("played")
    assert listeners[1].seen("said")[0].text == "me next"
    await play_match(host, *listeners)
    assert listeners[2].seen("turn")


async def test_settings_change_between_matches_and_those_without_a_seat_are_first_on_the_bench(owner):
    host = await open_table(owner, Settings(seats=3))
    bo, cy = await join(owner, host, "Bo"), await host.add_guest("Cy")
    await host.add_guest("Di")
    await host.set_settings(Settings(rules="italian"))

    table = await evening(bo, lambda table: table.settings.rules == "italian")
    assert (seats_in(table), bench_in(table)) == ({0: "Ana", 1: "Bo"}, ["Cy", "Di"])
    await play_match(host, *(listeners := [Listener(seat) for seat in (host, bo, cy)]))
    assert listeners[1].seen("seated")[0].settings.rules == "italian"


async def test_a_stale_repeated_or_forbidden_request_gets_one_refusal_and_changes_nothing(owner):
    host = await open_table(owner)
    assert await refused(host.start()) == Code.NOT_READY
    old = (await evening(host)).edition
    bo, guest = await join(owner, host, "Bo"), await host.add_guest("Cy")
    before = await evening(host)

    assert await refused(host.start(edition=old)) == Code.STALE_TABLE
    for other in (bo, guest):
        for call in (other.start(), other.set_settings(COUPLES), other.place(None, before.you), other.close_table()):
            assert await refused(call) == Code.NOT_ALLOWED
        assert await refused(other.remove(before.you)) == Code.NOT_ALLOWED
        assert await refused(other.place(0)) == Code.SEAT_TAKEN
    assert await refused(host.place(7)) == await refused(host.remove("nobody")) == Code.NOT_FOUND
    assert await refused(host.set_settings(Settings(rounds=0))) == Code.BAD_SETTINGS
    assert await refused(host.set_options(TableOptions(rotation="musical chairs"))) == Code.BAD_SETTINGS
    assert await refused(host.add_bot("random")) == Code.TABLE_FULL
    assert await evening(host) == before
    await host.start()
    assert await refused(host.start()) == await refused(bo.place(None)) == Code.MATCH_STARTED


async def test_nobody_is_moved_into_a_stake(owner):
    host, bos = await open_table(owner), await owner("Bo")
    bo = await bos.join_table(host.invite, "Bo", lasting=True)
    friendly = await evening(bo, lambda table: person_in(table, "Bo").ready)
    await host.set_settings(STAKED)
    staked = await evening(bo, lambda table: table.settings.room)

    assert await refused(host.start()) == Code.NOT_READY
    assert await refused(bo.set_ready(edition=friendly.edition)) == Code.STALE_TABLE
    assert (await bos.profile()).chips_held == 0
    await bo.set_ready(edition=staked.edition)
    assert (await bos.profile()).chips_held == staked.settings.stakes.stake > 0
    assert (await play_match(host, Listener(host), Listener(bo))).HasField("settlement")
    assert await refused(host.start()) == Code.NOT_READY


async def test_a_script_sees_one_match_as_ever_and_its_rematch_is_a_use_of_the_table(owner):
    host = await open_table(owner)
    script, listener = await join(owner, host, "Bo", lasting=False), Listener(host)
    assert await refused(join(owner, host, "Cy", lasting=False)) == Code.TABLE_FULL
    await host.start()
    kinds = [event.WhichOneof("kind") for event in await play_out(script)]
    assert (kinds[:2], kinds[-1], "evening" in kinds) == (["table", "lobby"], "match_ended", False)

    await evening(host, lambda table: table.state == "between")
    assert await refused(host.start()) == Code.NOT_READY
    await host.set_ready()
    assert (await seen(script, "rematch_offered")).name == "Ana"
    again = await script.rematch()
    await evening(host, lambda table: not table.HasField("cannot_start"))
    await host.start()
    assert (await play_out(again))[-1].match_ended.reason == "played"
    await listener.wait("match_ended", 2)


async def test_a_dead_phones_seat_goes_to_a_bot_and_then_to_another_phone_at_once(owner):
    host = await open_table(owner, Settings(seats=3, turn_time_ms=0))
    phone, bo = await host.add_guest("Cy"), await join(owner, host, "Bo")
    spare = await host.add_guest("Di")
    ana, dead, other, di = (Listener(seat, playing=False) for seat in (host, phone, bo, spare))
    await host.start()
    await dead.wait("round_started")
    await phone.set_away(True)
    await evening(bo, lambda table: person_in(table, "Cy").away)
    assert await refused(spare.give_seat(1, bot="greedy")) == await refused(host.give_seat(2, bot="greedy"))

    await host.give_seat(1, bot="greedy")
    assert (await other.wait("seat_replaced")).was == "Cy"
    await host.give_seat(1, person=(await evening(spare)).you)
    assert (await other.wait("seat_replaced", 2)).name == "Di"
    assert (await di.wait("seated", 2)).seat == 1
    assert await refused(phone.move("resign")) == Code.NOT_SEATED
    for listener in (ana, other, di):
        await listener.play_on()
    assert (await dead.wait("match_ended")).reason == "played"
    assert di.seen("turn")
    assert bench_in(await evening(bo, lambda table: table.state == "between")) == ["Cy"]


async def test_a_series_starts_by_itself_takes_turns_and_ends_with_its_creator(owner):
    host = await open_table(owner, start="full", rotation="take_turns")
    listeners = [Listener(seat) for seat in (host, await join(owner, host, "Bo"), await join(owner, host, "Cy"))]
    await listeners[0].wait("match_ended")
    await host.set_ready()
    await listeners[0].wait("match_ended", 2)
    await host.leave()

    assert [seated.names for seated in listeners[0].seen("seated")] == [["Ana", "Bo"], ["Ana", "Cy"]]
    for listener in listeners[1:]:
        assert (await listener.wait("closed")).code == Code.TABLE_CLOSED


async def test_a_removed_node_is_told_and_stays_out_and_closing_ends_the_evening(owner):
    host, bos = await open_table(owner), await owner("Bo")
    bo, cy = await bos.join_table(host.invite, "Bo", lasting=True), await join(owner, host, "Cy")
    await host.remove((await evening(bo)).you)

    assert (await seen(bo, "closed")).code == await refused(bos.join_table(host.invite, "Bo")) == Code.REMOVED
    assert seats_in(await evening(host)) == {0: "Ana", 1: "Cy"}
    await host.close_table()
    assert (await seen(cy, "closed")).code == Code.TABLE_CLOSED


@pytest.mark.parametrize("in_a_match", [False, True])
async def test_whoever_leaves_is_not_told_that_the_table_has_closed(owner, in_a_match):
    host = await open_table(owner)
    bo = await join(owner, host, "Bo")
    if in_a_match:
        await host.start()
        await seen(bo, "round_started")

    await bo.leave()

    assert not [event async for event in bo.events() if event.HasField("closed")]


async def test_a_script_that_hosts_without_a_seat_is_shown_its_match(owner):
    settings = Settings(stand_in="greedy")
    host = await (await owner("Ana")).create_table("Ana", settings, no_seat=True, bots=["random", "random"])

    assert (await play_out(host))[-1].match_ended.record


async def test_a_practice_match_at_a_lasting_table_waits_for_its_player_and_has_a_next(tmp_path):
    async with open_player(tmp_path) as ana, open_opponents(tmp_path / "bots", ana) as bots:
        seat = await ana.create_table("Ana", private=True, lasting=True)
        await bots.join_table(seat.invite, "", bot="greedy")
        await seat.start()
        seated = await seen(seat, "seated")
        assert seated.waits
        await seat.leave()
        assert matches_of(bots) == []

        seat = await ana.resume(lasting=True)
        await bots.resume(seated.match_id, seat.invite)
        listener = Listener(seat)
        assert (await listener.wait("match_ended")).reason == "played"
        await play_match(seat, listener)
