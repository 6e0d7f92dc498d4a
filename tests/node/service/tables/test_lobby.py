import asyncio
import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from briscola.v1.game_pb2 import Settings
from briscola_node.names import checked_name, tidy, unique_name
from briscola_node.net.invite import Invite, read_invite
from briscola_node.refusal import Refusal, WrongToken
from tests.seats import names_in, play_out, seen, tables_of

COUPLES = Settings(couples=True)


async def test_namesakes_are_numbered_and_accents_kept(owner):
    host = await (await owner("a")).create_table("Iñaki", Settings(seats=3))
    await (await owner("b")).join_table(host.invite, " in\u0303aki ")
    await (await owner("c")).join_table(host.invite, "\x1b[2J")
    assert (await seen(host, "seated")).names == ["Iñaki", "iñaki 2", "\\x1b[2J"]


async def test_partners_sit_opposite_whoever_comes_first(owner):
    host = await (await owner("a")).create_table("Ana", COUPLES)
    await (await owner("b")).join_table(host.invite, "Bo", partner="di")
    await (await owner("c")).join_table(host.invite, "Cy", partner="Ana")
    await (await owner("d")).join_table(host.invite, "Di")
    assert (await seen(host, "seated")).names == ["Ana", "Bo", "Cy", "Di"]


async def test_a_seat_can_be_asked_for_and_changed_but_not_taken(owner):
    host = await (await owner("a")).create_table("Ana", COUPLES, seat=2)
    bo = await owner("b")
    with pytest.raises(Refusal, match="Ana has that seat"):
        await bo.join_table(host.invite, "Bo", seat=2)
    await seen(host, "lobby")
    seat = await (await owner("c")).join_table(host.invite, "Cy", seat=3)
    await seat.change_seat(0)
    with pytest.raises(Refusal, match="no such seat"):
        await seat.change_seat(4)
    await seen(host, "lobby", lambda lobby: names_in(lobby) == {0: "Cy", 2: "Ana"})


async def test_a_refused_player_can_ask_again_at_once(owner):
    host, bo = await (await owner("a")).create_table("Ana", COUPLES), await owner("b")
    for _ in range(10):
        with pytest.raises(Refusal, match="Ana has that seat"):
            await bo.join_table(host.invite, "Bo", seat=0)
    assert (await seen(await bo.join_table(host.invite, "Bo"), "lobby")).seat == 1


async def test_a_removed_player_is_told_and_stays_out(owner):
    host, bo = await (await owner("a")).create_table("Ana", COUPLES), await owner("b")
    seat = await bo.join_table(host.invite, "Bo")
    with pytest.raises(Refusal, match="Only the host"):
        await seat.free_seat(0)
    await host.free_seat(1)
    assert "removed you" in (await seen(seat, "closed")).reason
    with pytest.raises(Refusal, match="removed you"):
        await bo.join_table(host.invite, "Bo")


async def test_a_player_who_leaves_frees_the_seat_and_a_host_who_leaves_closes_the_table(owner):
    host = await (await owner("a")).create_table("Ana", COUPLES)
    bo = await (await owner("b")).join_table(host.invite, "Bo")
    cy = await (await owner("c")).join_table(host.invite, "Cy")
    await bo.leave()
    await seen(cy, "lobby", lambda lobby: names_in(lobby) == {0: "Ana", 2: "Cy"})
    await host.leave()
    assert (await seen(cy, "closed")).reason == "The host closed the table."


async def test_of_two_who_race_for_the_last_seat_one_is_told_that_it_is_full(owner):
    host = await (await owner("a")).create_table("Ana")
    joins = [(await owner(name)).join_table(host.invite, name) for name in ("Bo", "Cy")]
    refused = [
        outcome for outcome in await asyncio.gather(*joins, return_exceptions=True) if isinstance(outcome, Refusal)
    ]
    assert len(refused) == 1
    assert "full" in str(refused[0])


async def test_a_private_table_admits_only_holders_of_its_invite(owner):
    host, bo = await (await owner("a")).create_table("Ana", private=True), await owner("b")
    real = read_invite(host.invite)
    for guess in (real.addresses[0], str(Invite(real.addresses, real.pin, real.tag, b"12345678"))):
        for watch in (False, True):
            with pytest.raises(Refusal, match="private"):
                await bo.join_table(guess, "Bo", watch=watch)
    await seen(await bo.join_table(host.invite, "Bo"), "seated")


async def test_an_invite_refuses_another_node_at_its_address_but_a_bare_address_trusts_it(owner):
    host, bo = await (await owner("a")).create_table("Ana"), await owner("b")
    real = read_invite(host.invite)
    with pytest.raises(Refusal, match="not the one that made this invite"):
        await bo.join_table(str(Invite(real.addresses, bytes(12), real.tag)), "Bo")
    assert (await bo.join_table(real.addresses[0], "Bo")).invite == host.invite


async def test_a_guest_sees_its_own_cards_and_has_none_of_the_owners_powers(owner):
    ana = await owner("a")
    host = await ana.create_table("Ana", Settings(seats=3))
    guest = await host.add_guest("Bo")
    for forbidden in (guest.add_bot("random"), guest.free_seat(0), type(ana)(ana.service, guest.token).profile()):
        with pytest.raises(WrongToken):
            await forbidden
    await host.add_bot("random")
    own, guests = await asyncio.gather(play_out(host), play_out(guest))
    dealt = [next(e.round_started.cards for e in told if e.HasField("round_started")) for told in (own, guests)]
    assert set(dealt[0]).isdisjoint(dealt[1])
    assert own[-1].match_ended.record
    assert not guests[-1].match_ended.record


@pytest.mark.parametrize(
    ("wanted", "message"),
    [
        (Settings(seats=7), "2 to 6 seats"),
        (Settings(seats=3, couples=True), "Couples need 4"),
        (Settings(rounds=0), "rounds"),
        (Settings(rules="french"), "spanish, italian or chiamata"),
        (Settings(grace_ms=0), "grace time"),
        (Settings(turn_time_ms=1), "turn time"),
        (Settings(room="cellar"), "room"),
    ],
)
async def test_impossible_settings_open_no_table(owner, wanted, message):
    ana = await owner("a")
    with pytest.raises(Refusal, match=message):
        await ana.create_table("Ana", wanted)
    assert tables_of(ana) == []


@settings(derandomize=True, database=None, max_examples=300)
@given(st.text("\x1a\u0301\u0323a ß\u202e\u2028", max_size=30) | st.text(max_size=30))
@pytest.mark.long
def test_a_name_that_one_node_accepts_every_node_finds_tidy(typed):
    with contextlib.suppress(Refusal):
        name = checked_name(typed)
        assert all(tidy(seated) == seated for seated in (name, unique_name(name, [name])))


@pytest.mark.parametrize("lasting", [False, True])
async def test_a_public_address_makes_this_table_and_the_next_private(owner, lasting):
    ana, bo = await owner("a"), await owner("b")
    (address,) = ana.service.node.addresses
    for public_address in (address, ""):
        seat = await ana.create_table("Ana", public_address=public_address, lasting=lasting)
        for watch in (False, True):
            with pytest.raises(Refusal, match="private"):
                await bo.join_table(address, "Bo", watch=watch)
    assert (await seen(await bo.join_table(seat.invite, "Bo"), "table")).private


async def test_a_public_address_leads_this_invite_and_the_next(owner):
    ana = await owner("a")
    for public_address in ("127.0.0.2:5000", ""):
        seat = await ana.create_table("Ana", public_address=public_address)
        assert read_invite(seat.invite).addresses == ("127.0.0.2:5000", *ana.service.node.addresses)
