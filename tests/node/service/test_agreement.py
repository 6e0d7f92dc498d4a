"""A node signs and stakes only what its player was shown, and a host decides who is at its table."""

import asyncio
from dataclasses import replace

import pytest

from briscola.v1.game_pb2 import Settings
from briscola.v1.table_pb2 import Envelope, RematchCall, Whereabouts
from briscola.v1.transcript_pb2 import Charter
from briscola_node.net import tls
from briscola_node.net.invite import read_invite
from briscola_node.refusal import Code, Refusal
from briscola_node.table.partners import Lobby
from tests.seats import play_out, seen, session_of, sessions_of, until

STAKED = Settings(room="passport")


def swap_seats(table):
    first, second = table.seats[1].SerializeToString(), table.seats[2].SerializeToString()
    table.seats[1].ParseFromString(second)
    table.seats[2].ParseFromString(first)


def rename_bo(table):
    table.seats[1].name = "Dunce"


def rename_another(table):
    table.seats[2].name = "Eve"


async def fill_table(owner):
    """Bo's node and seat at a table of three."""
    host, bo = await (await owner("Ana")).create_table("Ana", Settings(seats=3)), await owner("Bo")
    seat = await bo.join_table(host.invite, "Bo")
    await host.add_guest("Cy")
    return bo, seat


@pytest.mark.parametrize("change", [swap_seats, rename_bo, rename_another])
async def test_a_joiner_signs_no_charter_that_differs_from_the_lobby(owner, monkeypatch, change):
    honest = Lobby.charter

    def changed(lobby, table_id):
        change(charter := Charter.FromString(honest(lobby, table_id)))
        return charter.SerializeToString()

    monkeypatch.setattr(Lobby, "charter", changed)
    bo, seat = await fill_table(owner)
    assert (await seen(seat, "closed")).code == Code.NOT_AGREED
    assert await bo.unfinished() == []


@pytest.mark.parametrize("change", [swap_seats, rename_bo])
async def test_a_host_cannot_move_or_rename_a_joiner_in_the_lobbys_last_moment_either(owner, monkeypatch, change):
    honest = Lobby.seating

    def changed(lobby):
        seating = honest(lobby)
        if lobby.full:
            change(seating)
        return seating

    monkeypatch.setattr(Lobby, "seating", changed)
    bo, seat = await fill_table(owner)
    assert (await seen(seat, "closed")).code == Code.NOT_AGREED
    assert await bo.unfinished() == []


async def ended_match(owner, settings, bot=""):
    """Ana's and Bo's nodes and seats after a match at her private table."""
    ana, bo = await owner("Ana"), await owner("Bo")
    host = await ana.create_table("Ana", settings, private=True)
    seat = await bo.join_table(host.invite, "Bo", bot=bot)
    await seen(host, "round_started")
    await host.move("resign")
    await asyncio.gather(seen(host, "match_ended"), seen(seat, "match_ended"))
    return ana, bo, host, seat


def call_rematch(player, name, invite):
    session_of(player).broadcast(Envelope(rematch=RematchCall(name=name, invite=invite)))


@pytest.mark.parametrize("private", [False, True])
async def test_a_stake_does_not_follow_a_member_to_a_strangers_table(owner, private):
    _, bo, host, _ = await ended_match(owner, STAKED)
    eve = await owner("Eve")
    call_rematch(bo, "Bo", (await eve.create_table("Eve", STAKED, private=private)).invite)
    await seen(host, "rematch_offered")
    table = await seen(await host.rematch(), "table")
    assert (table.host, table.private) == ("Ana", True)
    assert not session_of(eve).links


async def test_nor_if_the_member_has_passed_the_stranger_off_as_itself(owner):
    ana, bo, host, _ = await ended_match(owner, STAKED)
    eve = await owner("Eve")
    invite = (await eve.create_table("Eve", STAKED, private=True)).invite
    signer, eves = bo.service.node.identity.signer, eve.service.node
    where = Whereabouts(node=signer.key, serial=2**63, addresses=eves.addresses)
    where.certificate_hash = eves.identity.certificate_hash
    session_of(bo).hear_whereabouts(signer.sign("whereabouts", where))
    call_rematch(bo, "Bo", invite)
    await seen(host, "rematch_offered")
    with pytest.raises(Refusal) as refused:
        await host.rematch()
    assert refused.value.code is Code.WRONG_NODE
    assert (await ana.profile()).chips_held == 0


async def test_the_rematch_of_a_private_table_is_not_a_members_public_one(owner):
    _, bo, host, _ = await ended_match(owner, STAKED)
    old, public = session_of(bo), read_invite((await bo.create_table("Bo", STAKED)).invite)
    old.broadcast(Envelope(rematch=RematchCall(name="Bo", invite=str(replace(public, secret=bytes(8))))))
    await seen(host, "rematch_offered")
    with pytest.raises(Refusal, match="not what was agreed"):
        await host.rematch()


async def test_a_node_with_only_bots_follows_a_rematch_but_dials_no_address_that_it_names(owner, monkeypatch):
    ana, _, host, seat = await ended_match(owner, Settings(), bot="greedy")
    elsewhere = read_invite((await (await owner("Eve")).create_table("Eve", private=True)).invite)
    fetch, dialled = tls._fetch, set()
    monkeypatch.setattr(tls, "_fetch", lambda address, pin: dialled.add(address) or fetch(address, pin))
    call_rematch(ana, "Ana", str(elsewhere))
    await seen(seat, "rematch_offered")
    assert (await seen(await host.rematch(), "seated")).names == ["Ana", "Greedy bot"]
    assert elsewhere.addresses[0] not in dialled


async def test_a_rematch_gives_a_free_seat_if_a_newcomer_has_the_old_one(owner):
    host = await (await owner("Ana")).create_table("Ana", Settings(seats=3))
    seats = [host, *[await (await owner(name)).join_table(host.invite, name) for name in ("Bo", "Cy")]]
    await asyncio.gather(*map(play_out, seats))
    again = await host.rematch()
    await (await owner("Eve")).join_table(again.invite, "Eve")
    assert (await seen(await seats[1].rematch(), "seated")).names == ["Ana", "Eve", "Bo"]


async def test_a_player_removed_from_a_private_table_can_neither_watch_it_nor_join_the_next(owner):
    ana, bo = await owner("Ana"), await owner("Bo")
    host = await ana.create_table("Ana", Settings(seats=3), private=True)
    await bo.join_table(host.invite, "Bo")
    watching = await bo.join_table(host.invite, "", watch=True)
    await host.free_seat(1)
    assert (await seen(watching, "closed")).code == Code.REMOVED
    await until(lambda: not sessions_of(bo))

    async def is_kept_out():
        for watch in (False, True):
            with pytest.raises(Refusal, match="removed you"):
                await bo.join_table(host.invite, "Bo", watch=watch)

    await is_kept_out()
    await host.leave()
    await ana.create_table("Ana", private=True, invite=host.invite)
    await is_kept_out()
    await bo.join_table((await ana.create_table("Ana", private=True)).invite, "Bo")
