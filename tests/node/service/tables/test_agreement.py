"""A node signs and stakes only what its player was shown, and a host decides who is at its table."""

import asyncio

import pytest

from briscola.v1.evening_pb2 import TableOptions
from briscola.v1.game_pb2 import Settings
from briscola.v1.table_pb2 import Whereabouts
from briscola.v1.transcript_pb2 import Charter
from briscola_node.refusal import Code, Refusal
from briscola_node.table import calls, seating
from briscola_node.table.state import by_seat
from tests.evenings import evening, person_in
from tests.seats import kinds, matches_of, names_in, play_out, seen, table_of, tables_of, until

STAKED = Settings(room="passport")


def swap_seats(charter):
    first, second = charter.seats[1].SerializeToString(), charter.seats[2].SerializeToString()
    charter.seats[1].ParseFromString(second)
    charter.seats[2].ParseFromString(first)


def rename_bo(charter):
    charter.seats[1].name = "Dunce"


def rename_another(charter):
    charter.seats[2].name = "Eve"


def lengthen(charter):
    charter.settings.rounds = 9


async def fill_table(owner):
    """Ana's node, and Bo's node and seat, at a table of three."""
    ana, bo = await owner("Ana"), await owner("Bo")
    host = await ana.create_table("Ana", Settings(seats=3))
    seat = await bo.join_table(host.invite, "Bo")
    await host.add_guest("Cy")
    return ana, bo, seat


@pytest.mark.parametrize("change", [swap_seats, rename_bo, rename_another, lengthen])
async def test_a_joiner_signs_no_charter_that_differs_from_the_lobby(owner, monkeypatch, change):
    agree, sent = calls.agree, []

    def agree_and_change(state, *args):
        agree(state, *args)
        if state.call.charter:
            change(charter := Charter.FromString(state.call.charter))
            state.call.charter = charter.SerializeToString()
            sent.append(state.progress)

    monkeypatch.setattr(calls, "agree", agree_and_change)
    _, bo, seat = await fill_table(owner)
    await until(lambda: sent and table_of(bo).state.progress > sent[0])
    assert (matches_of(bo), await bo.unfinished()) == ([], [])
    assert "seated" not in kinds(seat)


async def test_a_host_cannot_move_a_script_in_the_lobbys_last_moment(owner, monkeypatch):
    call = calls.call

    def swap_and_call(state, salt):
        seating.swap(state, by_seat(state)[1], 2)
        call(state, salt)

    monkeypatch.setattr(calls, "call", swap_and_call)
    _, bo, seat = await fill_table(owner)
    assert (await seen(seat, "closed")).code == Code.NOT_AGREED
    assert await bo.unfinished() == []


async def test_nor_rename_it(owner, monkeypatch):
    call, decline, declined = calls.call, calls.decline, []

    def rename_and_call(state, salt):
        by_seat(state)[1].name = "Dunce"
        call(state, salt)

    monkeypatch.setattr(calls, "call", rename_and_call)
    monkeypatch.setattr(calls, "decline", lambda *args: declined.append(decline(*args)))
    _, bo, _ = await fill_table(owner)
    await until(lambda: declined)
    assert (matches_of(bo), await bo.unfinished()) == ([], [])


async def test_an_honest_host_is_refused_when_it_tries_to_move_a_script(owner):
    host = await (await owner("Ana")).create_table("Ana", Settings(seats=3))
    bo = await owner("Bo")
    seat = await bo.join_table(host.invite, "Bo")
    for attempt in (host.place(2, table_of(bo).machine.people[0].id), host.place(1)):
        with pytest.raises(Refusal):
            await attempt
    assert names_in((await seat.view()).lobby) == {0: "Ana", 1: "Bo"}


async def ended_match(owner, settings, bot=""):
    """Ana's and Bo's nodes and seats after a match at her private table."""
    ana, bo = await owner("Ana"), await owner("Bo")
    host = await ana.create_table("Ana", settings, private=True)
    seat = await bo.join_table(host.invite, "Bo", bot=bot)
    await seen(host, "round_started")
    await host.move("resign")
    await asyncio.gather(seen(host, "match_ended"), seen(seat, "match_ended"))
    return ana, bo, host, seat


async def test_a_rematch_is_on_the_same_terms_whatever_the_keeper_has_made_of_them(owner):
    _, bo, host, seat = await ended_match(owner, Settings())
    await host.set_settings(STAKED)
    await until(lambda: table_of(bo).state.settings.room)
    with pytest.raises(Refusal) as refused:
        await seat.rematch()
    assert (refused.value.code, (await bo.profile()).chips_held) == (Code.NOT_AGREED, 0)


async def test_a_stake_does_not_follow_a_keeper_that_passes_a_stranger_off_as_itself(owner):
    ana, bo, host, seat = await ended_match(owner, STAKED)
    eve = await owner("Eve")
    await eve.create_table("Eve", STAKED)
    signer, eves = ana.service.node.identity.signer, eve.service.node
    where = Whereabouts(node=signer.key, serial=2**63, addresses=eves.addresses)
    where.certificate_hash = eves.identity.certificate_hash
    table_of(ana).machine.set_whereabouts(signer.sign("whereabouts", where))
    table_of(ana).settle()
    await until(lambda: table_of(bo).links.addresses.of(signer.key).serial == 2**63)
    await host.leave()

    table = await seen(await seat.rematch(), "table")
    assert (table.host, table.private) == ("Bo", True)
    assert len(table_of(eve).state.nodes) == 1


@pytest.mark.parametrize("stand_in", ["", "greedy"])
async def test_a_node_with_only_bots_follows_a_rematch(owner, stand_in):
    _, _, host, seat = await ended_match(owner, Settings(stand_in=stand_in), bot="greedy")
    again = await host.rematch()
    await seen(seat, "rematch_offered")
    assert (await seen(again, "seated")).names == ["Ana", "Greedy bot"]
    assert (await play_out(again))[-1].match_ended.reason == "played"


@pytest.mark.long
@pytest.mark.parametrize("stand_in", ["", "greedy"])
async def test_the_players_have_a_rematch_after_the_creator_has_left(owner, stand_in):
    host = await (await owner("Ana")).create_table("Ana", Settings(stand_in=stand_in), no_seat=True)
    seats = [await (await owner(name)).join_table(host.invite, name) for name in ("Bo", "Cy")]
    await asyncio.gather(*map(play_out, [host, *seats]))
    await host.leave()
    again = await asyncio.gather(*(seat.rematch() for seat in seats))
    assert [told[-1].match_ended.reason for told in await asyncio.gather(*map(play_out, again))] == ["played"] * 2


async def test_a_rematch_gives_a_free_seat_if_a_newcomer_has_the_old_one_and_else_the_truth(owner):
    host = await (await owner("Ana")).create_table("Ana", Settings(seats=3))
    seats = [host, *[await (await owner(name)).join_table(host.invite, name) for name in ("Bo", "Cy")]]
    await asyncio.gather(*map(play_out, seats))
    eve = await owner("Eve")
    with pytest.raises(Refusal, match="no longer open"):
        await eve.join_table(host.invite, "Eve")
    again = await host.rematch()
    await eve.join_table(again.invite, "Eve")
    assert (await seen(await seats[1].rematch(), "seated")).names == ["Ana", "Eve", "Bo"]
    with pytest.raises(Refusal, match="full"):
        await seats[2].rematch()


async def test_a_player_removed_from_a_private_table_can_neither_watch_it_nor_join_the_next(owner):
    ana, bo = await owner("Ana"), await owner("Bo")
    host = await ana.create_table("Ana", Settings(seats=3), private=True)
    await bo.join_table(host.invite, "Bo")
    watching = await bo.join_table(host.invite, "", watch=True)
    await host.free_seat(1)
    assert (await seen(watching, "closed")).code == Code.REMOVED
    await until(lambda: not tables_of(bo))

    async def is_kept_out():
        for watch in (False, True):
            with pytest.raises(Refusal, match="removed you"):
                await bo.join_table(host.invite, "Bo", watch=watch)

    await is_kept_out()
    await host.leave()
    await ana.create_table("Ana", private=True, invite=host.invite)
    await is_kept_out()
    await bo.join_table((await ana.create_table("Ana", private=True)).invite, "Bo")


async def side_match(owner, settings):
    """The host's ticket for a side match between Bo and Cy, and each one's node and summons."""
    options = TableOptions(start="league")
    host = await (await owner("Ana")).create_table("Ana", settings, lasting=True, no_seat=True, options=options)
    nodes = {name: await owner(name) for name in ("Bo", "Cy")}
    entrants = [await node.join_table(host.invite, name, lasting=True) for name, node in nodes.items()]
    table = await evening(host, lambda table: len(table.people) == 3)
    side = await host.open_side_match([person_in(table, name).id for name in nodes])
    return side, list(nodes.values()), [await seen(entrant, "summoned") for entrant in entrants]


async def test_an_entrant_cannot_take_its_rivals_seat_at_a_side_table(owner):
    _, (bo, cy), (summons, _) = await side_match(owner, Settings())
    seat = await bo.join_table(summons.invite, "Bo", seat=0)
    for attempt in (seat.add_guest("Cy"), seat.add_bot("random", 1), seat.change_seat(1)):
        with pytest.raises(Refusal) as refused:
            await attempt
        assert refused.value.code is Code.SEAT_TAKEN
    assert (await seen(await cy.join_table(summons.invite, "Cy"), "seated")).names == ["Bo", "Cy"]


@pytest.mark.long
async def test_the_keeper_gets_the_ending_of_a_side_match_in_which_a_stand_in_took_over(owner):
    side, nodes, summonses = await side_match(owner, Settings(stand_in="greedy", grace_ms=1000))
    bo, cy = [await node.join_table(one.invite, "", seat=one.seat) for node, one in zip(nodes, summonses, strict=True)]
    await seen(cy, "round_started")
    await cy.leave()
    kept, played = await asyncio.gather(play_out(side), play_out(bo))
    assert (kept[-1].match_ended.reason, played[-1].match_ended.reason) == ("played", "played")
    assert kept[-1].match_ended.record


async def test_a_person_at_a_scripts_table_is_shown_who_watches_and_finds_no_bench(owner):
    host = await (await owner("Ana")).create_table("Ana")
    bo = await (await owner("Bo")).join_table(host.invite, "Bo", lasting=True)
    await (await owner("Eye")).join_table(host.invite, "Eye", watch=True)
    table = await evening(bo, lambda table: len(table.people) == 3)
    assert (table.scripted, person_in(table, "Eye").kind) == (True, "watcher")
    with pytest.raises(Refusal, match="match has started"):
        await (await owner("Cy")).join_table(host.invite, "Cy", lasting=True)
