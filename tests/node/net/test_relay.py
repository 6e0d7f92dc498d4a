"""Nodes in this process that meet through a relay on loopback."""

import asyncio
import contextlib
import itertools
import json
import secrets
import signal
import ssl
from dataclasses import replace

import psutil
import pytest

from briscola.v1.game_pb2 import Settings
from briscola.v1.table_pb2 import DescribeRequest
from briscola.v1.table_pb2_grpc import TableStub
from briscola_node import limits
from briscola_node.net import dial
from briscola_node.net.addresses import PUBLIC_RELAY
from briscola_node.net.finder import Finder
from briscola_node.net.invite import Invite, read_invite
from briscola_node.net.link import METHOD
from briscola_node.net.relay import checked_relay, relays, transit
from briscola_node.net.relay.calling import Calls
from briscola_node.net.relay.meeting import Meeting
from briscola_node.net.tls import NobodyListens, reach
from briscola_node.refusal import Code, Refusal
from briscola_node.service.matches import mesh
from briscola_node.service.matches.driver import Driver
from briscola_node.signing import Signer
from tests.nodes import LOOPBACK, run
from tests.relays import TransitRelay
from tests.seats import key_of, open_turn, play_out, seen, until

with_real_relay = pytest.mark.only_on("linux")
INVITE = Invite(("192.168.1.20:47440",), b"p" * 12, b"tt", b"8 secret", relay="relay.test:4001")


@pytest.fixture(scope="module")
def relay():
    with TransitRelay() as running:
        yield running


@pytest.fixture
def far_apart(monkeypatch):
    """Each node's address is that of some other machine in the caller's own home, which refuses the call."""

    async def refused(addresses, pin=b""):
        raise NobodyListens("Nothing listens there.")

    monkeypatch.setattr(dial, "reach", refused)
    monkeypatch.setattr(mesh, "reach", refused)


@pytest.fixture
def found_down(monkeypatch):
    """The members that any match has been told are down."""
    members = []
    monkeypatch.setattr(Driver, "note_down", lambda driver, member, at: members.append(member))
    return members


@contextlib.asynccontextmanager
async def listening(answer):
    """Gives the address of a server that runs `answer` for each connection."""

    async def serve(reader, writer):
        with contextlib.closing(writer), contextlib.suppress(OSError, asyncio.CancelledError):
            await answer(reader, writer)

    with contextlib.closing(await asyncio.start_server(serve, "127.0.0.1", 0)) as server:
        yield f"127.0.0.1:{server.sockets[0].getsockname()[1]}"


def tapped(relay, change):
    """Like `listening`, for a way to the relay on which all bytes pass through `change`."""

    async def copy(reader, writer):
        with contextlib.closing(writer), contextlib.suppress(OSError):
            while data := await reader.read(65536):
                writer.write(change(data))

    async def tap(reader, writer):
        from_relay, to_relay = await asyncio.open_connection(relay.host, relay.port)
        await asyncio.gather(copy(reader, to_relay), copy(from_relay, writer))

    return listening(tap)


async def host_at(player, address, settings=None, **options):
    return await player.create_table("Ana", settings, internet=True, relay=address, **options)


def connections_to(relay):
    own = psutil.Process().net_connections()
    return sum(one.raddr == (relay.host, relay.port) and one.status == "ESTABLISHED" for one in own)


@pytest.mark.parametrize("relay", ["relay.test:4001", "[fd77::1]:9", PUBLIC_RELAY])
@pytest.mark.parametrize("others", [(), ("ana.example.org:5000",)])
def test_an_invite_carries_its_relay_and_is_refused_without_it(relay, others):
    invite = replace(INVITE, addresses=INVITE.addresses + others, relay=relay)
    word = str(invite)
    assert read_invite(f"Come and play: briscola join {word}") == invite
    for length in range(len(word)):
        with pytest.raises(Refusal, match="cut short"):
            read_invite(word[:length])


def test_an_invite_with_a_relay_and_no_secret_is_refused():
    with pytest.raises(Refusal, match="mistyped"):
        read_invite(str(replace(INVITE, secret=b"")))


@pytest.mark.parametrize("typed", ["relay.test", " Relay.Test:4001\n", "tcp:relay.test:4001", '"relay.test:4001"'])
def test_a_relay_is_read_as_people_write_it(typed):
    assert checked_relay(typed) == "relay.test:4001"


@pytest.mark.parametrize("typed", [" ", ":4001", "4001", "a:0", "a:b:c", "a..b", "a b", "0.0.0.0", "10.1", "ws://a:1"])
def test_what_is_no_relays_address_is_refused(typed):
    with pytest.raises(Refusal, match="is not an address"):
        checked_relay(typed)


def test_each_node_of_each_table_has_a_token_of_its_own():
    others = [replace(INVITE, **change) for change in ({"pin": b"q" * 12}, {"tag": b"uu"}, {"secret": b"9 secret"})]
    assert len({Meeting(invite).token for invite in (INVITE, *others)}) == 4


@with_real_relay
async def test_a_match_is_played_and_watched_and_the_relay_can_read_none_of_it(owner, relay, far_apart):
    passed = bytearray()

    def note(data):
        passed.extend(data)
        return data

    async with tapped(relay, note) as address:
        players = ana, bo, eve = [await owner(name) for name in ("a", "b", "e")]
        host = await host_at(ana, address)
        watcher = await eve.join_table(host.invite, "Evangelina", watch=True)
        guest = await bo.join_table(host.invite, "Bonifacio")
        for events in await asyncio.gather(*map(play_out, (host, guest, watcher))):
            assert [event.match_ended.reason for event in events if event.HasField("match_ended")] == ["played"]

    table, invite = await seen(guest, "table"), read_invite(host.invite)
    assert (table.invite, table.relay, table.private) == (host.invite, address, True)
    hidden = [invite.secret, invite.pin, b"Bonifacio", *map(key_of, players)]
    hidden += [ssl.PEM_cert_to_DER_cert(player.service.node.identity.certificate)[-32:] for player in players]
    assert len(passed) > 20_000
    assert not [one for one in hidden if one in passed or one.hex().encode() in passed]


@with_real_relay
async def test_rubbish_in_mid_match_costs_only_a_new_connection(owner, relay, far_apart, found_down):
    rubbish = []
    async with tapped(relay, lambda data: rubbish.pop() if rubbish else data) as address:
        host = await host_at(await owner("a"), address)
        seats = [host, await (await owner("b")).join_table(host.invite, "Bo")]
        await open_turn(seats)
        rubbish += [b"rubbish" * 50] * 4
        await asyncio.gather(*map(play_out, seats))
        assert [(await seen(seat, "match_ended")).reason for seat in seats] == ["played"] * 2
    assert not (rubbish or found_down)


@with_real_relay
async def test_a_direct_way_is_preferred_and_each_node_keeps_one_connection_waiting(owner, relay, monkeypatch):
    monkeypatch.setattr(dial, "HEAD_START_S", 30)  # However busy this machine is.
    host = await host_at(await owner("a"), relay.address)
    await open_turn([host, await (await owner("b")).join_table(host.invite, "Bo")])
    await until(lambda: connections_to(relay) == 2)
    assert host.service.node.resources.location.relayed._listener is None


@with_real_relay
async def test_the_way_through_a_relay_leads_to_no_table_of_the_lan(owner, relay, far_apart):
    ana = await owner("a")
    lan = read_invite((await ana.create_table("Ana")).invite)
    invite, other = [read_invite((await host_at(ana, relay.address)).invite) for _ in range(2)]
    async with contextlib.AsyncExitStack() as stack:
        stack.push_async_callback((used := relays.Relays()).close)
        async with (await Calls(used).reach(invite, 10)).channel() as channel:
            assert not (await TableStub(channel).Describe(DescribeRequest())).tables

        dialler = dial.Dialler(Signer(secrets.token_bytes(32)), Finder(enabled=False), used)
        link = (await dialler.dial(invite)).link
        running = asyncio.create_task(link.run(lambda link, envelope: None, lambda link: None))
        stack.push_async_callback(asyncio.wait, [running])
        stack.callback(link.close)
        # These go by the connection that the first dial opened.
        for tag, code in ((lan.tag, Code.TABLE_CLOSED), (other.tag, Code.TABLE_PRIVATE)):
            with pytest.raises(Refusal) as refusal:
                await dialler.dial(replace(invite, tag=tag))
            assert refusal.value.code is code


@with_real_relay
async def test_callers_on_the_port_leave_room_for_those_through_the_relay(owner, relay, far_apart, monkeypatch):
    monkeypatch.setattr(limits, "UNPROVEN_CALLERS_AN_ADDRESS", 1)
    host = await host_at(await owner("a"), relay.address, Settings(seats=3))

    async with (await reach(read_invite(host.invite).addresses)).channel() as channel:
        await (silent := channel.stream_stream(METHOD)()).read()
        assert (await seen(await (await owner("b")).join_table(host.invite, "Bo"), "table")).host == "Ana"
        silent.cancel()


@pytest.mark.long
@with_real_relay
@pytest.mark.parametrize("fate", ["restarts", "freezes"])
async def test_a_relay_that_fails_is_named_and_makes_nobody_absent(owner, far_apart, found_down, fate, monkeypatch):
    monkeypatch.setattr(transit, "TRY_OUT_S", 1.5)
    with TransitRelay() as relay:
        ana, bo = await owner("a"), await owner("b")
        host = await host_at(ana, relay.address)
        seats = [host, await bo.join_table(host.invite, "Bo")]
        await open_turn(seats)
        relay.stop() if fate == "restarts" else relay.process.send_signal(signal.SIGSTOP)
        for seat in seats:
            trouble = await seen(seat, "relay_changed")
            assert (trouble.reachable, trouble.why.values["address"]) == (False, relay.address)
            await seen(seat, "away")
        await asyncio.to_thread(relay.start) if fate == "restarts" else relay.process.send_signal(signal.SIGCONT)
        for seat in seats:
            await seen(seat, "relay_changed", lambda changed: changed.reachable)
        await asyncio.gather(*map(play_out, seats))
        assert [(await seen(seat, "match_ended")).reason for seat in seats] == ["played"] * 2
        assert not found_down


@pytest.mark.long
@with_real_relay
def test_a_housemate_who_is_killed_is_still_absent(nodes, relay):
    host, ana = nodes.table(2, "--internet", "--relay", relay.address, "--rounds", 50, "--grace", 2)
    host.wait("round_ended", 2)
    ana.kill()
    ending = host.finish()
    assert (ending["reason"], ending["winners"]) == ("absent", [host.seat])


@with_real_relay
async def test_all_dials_to_a_missing_node_share_one_connection_and_do_not_blame_the_relay(relay):
    calls = Calls(used := relays.Relays())
    invite = replace(INVITE, relay=relay.address)
    for _ in range(3):
        refusals = await asyncio.gather(*(calls.reach(invite, 0.2) for _ in range(3)), return_exceptions=True)
        assert all("works, but the host is not there" in str(refusal) for refusal in refusals)
    await until(lambda: connections_to(relay) == 1)
    await used.close()
    await until(lambda: connections_to(relay) == 0)


@with_real_relay
async def test_a_node_that_has_left_its_table_waits_at_the_relay_no_more(owner, relay, far_apart):
    ana, bo = await owner("a"), await owner("b")
    host = await host_at(ana, relay.address)
    seats = [host, await bo.join_table(host.invite, "Bo")]
    await asyncio.gather(*map(play_out, seats))
    waits = [player.service.node.resources.location.relayed._relays[relay.address]._waits for player in (ana, bo)]
    await until(lambda: all(waits))
    for seat in seats:
        await seat.leave()
    await until(lambda: not any(waits))


@pytest.mark.parametrize(
    ("says", "hangs_up", "cause"),
    [
        (b"", True, "out of order"),
        (b"", False, "cannot be reached"),
        (b"HTTP/1.1 400 Bad Request\r\n", True, "out of order"),
        (b"ok\n", True, "out of order"),
        (b"ok\n" + b"\x00\x05\x1b[2J" * 20_000, False, "out of order"),
    ],
    ids=["hangs up", "is silent", "is a web server", "says ok and hangs up", "says ok and sends rubbish"],
)
async def test_a_bad_relay_is_named_and_not_pestered(owner, far_apart, monkeypatch, caplog, says, hangs_up, cause):
    monkeypatch.setattr(transit, "TRY_OUT_S", 0.5)
    monkeypatch.setattr(dial, "NEWCOMER_S", 0.5)
    calls = 0

    async def answer(reader, writer):
        nonlocal calls
        calls += 1
        await reader.readline()
        writer.write(says)
        await (writer.drain() if hangs_up else reader.read())

    async with listening(answer) as address:
        host = await host_at(await owner("a"), address)
        with pytest.raises(Refusal, match=f"The relay at {address} .*{cause}") as refusal:
            await (await owner("b")).join_table(host.invite, "Bo")
        assert refusal.value.code is Code.UNREACHABLE
        assert cause in (await seen(host, "relay_changed")).why.id
    assert calls < 40
    assert not caplog.records


async def test_a_relay_that_stays_down_is_tried_less_and_less_often(monkeypatch):
    now, tried_at = 0, []

    async def fail(address):
        tried_at.append(now)
        raise transit.RelayFault("It is down.")

    monkeypatch.setattr(relays, "try_out", fail)
    monkeypatch.setattr(relays.clock, "now", lambda: now)
    relay = relays.Relay("relay.test:4001")
    while now < 100:
        await relay.check()
        now += 0.1
    rests = [later - earlier for earlier, later in itertools.pairwise(tried_at)]
    assert rests[0] < 0.5
    assert all(5 < rest < 8.5 for rest in rests[5:])
    assert len(rests) > 10


@with_real_relay
@pytest.mark.long
def test_doctor_tries_the_relay_only_when_asked():
    with TransitRelay() as relay:
        asking = "doctor", *LOOPBACK, "--internet", "--relay", relay.address
        assert f"The relay at {relay.address} works." in run(*asking).stdout
    down = run(*asking, "--json")
    assert (down.returncode, down.stderr) == (0, "")
    told = json.loads(down.stdout)["relay"]
    assert (told["reachable"], told["delay_ms"], "cannot be reached" in told["why"]) == (False, None, True)
    assert "Give --internet too" in run("doctor", "--relay", relay.address).stderr
