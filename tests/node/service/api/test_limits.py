"""Callers that break the protocol or pass a limit are refused, and the table plays on."""

import asyncio
import contextlib
import secrets
from dataclasses import replace
from types import SimpleNamespace

import grpc
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection_pb2, reflection_pb2_grpc

from briscola.v1.game_pb2 import Settings
from briscola.v1.table_pb2 import Envelope, Hello, LinkRequest, LinkResponse, Whereabouts
from briscola_node import limits
from briscola_node.net import connection, tls
from briscola_node.net.dial import Dialler
from briscola_node.net.finder import Finder
from briscola_node.net.invite import read_invite
from briscola_node.net.link import METHOD, packed
from briscola_node.net.tls import reach
from briscola_node.refusal import Refusal
from briscola_node.service.matches import mesh as meshes
from briscola_node.signing import Signer
from briscola_node.versions import LINK_VERSION
from tests.seats import PATIENCE_S, key_of, match_of, play_out, seen, until


@pytest.fixture
async def match(owner):
    """Ana's node, and her seat in a match in play. The match must still reach its end afterwards."""
    ana, bo = await owner("Ana"), await owner("Bo")
    host = await ana.create_table("Ana", Settings(turn_time_ms=0))
    guest = await bo.join_table(host.invite, "Bo")
    await seen(host, "round_started")
    yield ana, bo, host
    told = await asyncio.gather(play_out(host), play_out(guest))
    assert [events[-1].match_ended.reason for events in told] == ["played", "played"]


@contextlib.asynccontextmanager
async def call(invite):
    reached = await reach(read_invite(invite).addresses)
    async with reached.channel() as channel:
        stream = channel.stream_stream(METHOD)()
        yield stream, LinkResponse.FromString(await stream.read())


async def refusal_on(stream):
    while not (envelope := LinkResponse.FromString(await stream.read()).envelope).HasField("refusal"):
        pass
    return str(Refusal.from_text(envelope.refusal))


@contextlib.asynccontextmanager
async def stranger(invite, match_id=b""):
    """The raw stream of a stranger who has been let in to a table, or to one of its matches."""
    link = await dial_as_stranger(replace(read_invite(invite), match_id=match_id))
    try:
        yield link._stream
    finally:
        await link._hang_up()


async def dial_as_stranger(invite):
    return (await Dialler(Signer(secrets.token_bytes(32)), Finder(enabled=False)).dial(invite)).link


async def test_a_caller_of_another_version_is_told_both_versions(match):
    async with call(match[2].invite) as (stream, _):
        await stream.write(LinkRequest(hello=Hello(protocol_version=1)).SerializeToString())
        assert "version 1 and the other version 2. Update" in await refusal_on(stream)


async def test_a_host_of_another_version_is_refused_with_both_versions(match, owner, monkeypatch):
    cy = await owner("Cy")
    with monkeypatch.context() as patch:
        patch.setattr("briscola_node.net.answer.versions", SimpleNamespace(LINK_VERSION=1))
        with pytest.raises(Refusal, match=r"version 1 and the other version 2\. Update"):
            await cy.join_table(match[2].invite, "Cy")


async def test_a_caller_cannot_borrow_a_members_key(match):
    _, bo, host = match
    async with call(host.invite) as (stream, first):
        signer = bo.service.node.identity.signer
        # Bo's real answer to this nonce, but given to a node with another certificate.
        signature = signer.signature("caller", bytes(32) + first.challenge.nonce)
        hello = Hello(protocol_version=LINK_VERSION, key=signer.key, signature=signature)
        await stream.write(LinkRequest(hello=hello).SerializeToString())
        assert "signature is wrong" in await refusal_on(stream)


async def test_a_stranger_gets_no_seat_at_a_started_table(match, owner):
    with pytest.raises(Refusal, match="match has started"):
        await (await owner("Cy")).join_table(match[2].invite, "Cy")


async def test_a_node_speaks_tls_only_and_reports_its_health(match):
    address = read_invite(match[2].invite).addresses[0]
    request = health_pb2.HealthCheckRequest(service="briscola.v1.Table")
    async with grpc.aio.insecure_channel(address, [("grpc.enable_http_proxy", 0)]) as channel:
        with pytest.raises(grpc.aio.AioRpcError, match="UNAVAILABLE"):
            await health_pb2_grpc.HealthStub(channel).Check(request)
    async with (await reach([address])).channel() as channel:
        assert (
            await health_pb2_grpc.HealthStub(channel).Check(request)
        ).status == health_pb2.HealthCheckResponse.SERVING


@pytest.mark.long
async def test_callers_who_do_not_say_who_they_are_are_limited_and_timed_out(match, monkeypatch):
    monkeypatch.setattr(limits, "UNPROVEN_CALLERS_AN_ADDRESS", 2)
    invite = match[2].invite
    async with call(invite) as (silent, _), call(invite), call(invite) as (_, third):
        assert "too many callers" in third.envelope.refusal.id
        assert "in time" in await refusal_on(silent)


@pytest.mark.parametrize(
    ("method", "request_"),
    [
        ("/grpc.health.v1.Health/Watch", b""),
        ("/grpc.health.v1.Health/Watch", None),
        ("/grpc.health.v1.Health/Check", None),
        ("/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo", None),
        ("/briscola.v1.Table/Describe", None),
    ],
)
async def test_any_other_call_that_is_left_open_is_timed_out(owner, monkeypatch, method, request_):
    monkeypatch.setattr(limits, "HANDSHAKE_S", 0.2)
    async with (await reach((await owner("Ana")).service.node.addresses)).channel() as channel:
        stream = channel.stream_stream(method)()
        if request_ is not None:
            await stream.write(request_)
            await stream.read()
        assert (await stream.code(), "in time" in await stream.details()) == (grpc.StatusCode.DEADLINE_EXCEEDED, True)


async def test_any_other_call_counts_as_an_unproven_caller(owner, monkeypatch):
    monkeypatch.setattr(limits, "UNPROVEN_CALLERS_AN_ADDRESS", 1)
    monkeypatch.setattr(limits, "HANDSHAKE_S", 60)
    invite, request = (await (await owner("Ana")).create_table("Ana")).invite, health_pb2.HealthCheckRequest()
    async with (await reach(read_invite(invite).addresses)).channel() as channel:
        health = health_pb2_grpc.HealthStub(channel)
        watching = health.Watch(request)
        assert (await watching.read()).status == health_pb2.HealthCheckResponse.SERVING
        assert await health.Check(request).code() is grpc.StatusCode.RESOURCE_EXHAUSTED
        async with call(invite) as (_, first):
            assert "too many callers" in first.envelope.refusal.id


async def test_reflection_names_the_tables_service(owner):
    async with (await reach((await owner("Ana")).service.node.addresses)).channel() as channel:
        asking = reflection_pb2_grpc.ServerReflectionStub(channel).ServerReflectionInfo
        (answer,) = [one async for one in asking([reflection_pb2.ServerReflectionRequest(list_services="")])]
    assert "briscola.v1.Table" in [service.name for service in answer.list_services_response.service]


async def test_connections_past_the_limit_are_turned_away(owner, monkeypatch):
    options = dict(tls.SERVER_OPTIONS) | {"grpc.max_allowed_incoming_connections": 3}
    monkeypatch.setattr(tls, "SERVER_OPTIONS", tuple(options.items()))
    host = await (await owner("Ana")).create_table("Ana")
    async with contextlib.AsyncExitStack() as stack:
        with pytest.raises(Refusal, match="no more callers"):
            for _ in range(4):
                await stack.enter_async_context(stranger(host.invite))


async def test_a_message_past_the_size_limit_ends_the_call(match):
    async with stranger(match[2].invite) as stream:
        with contextlib.suppress(grpc.aio.AioRpcError, asyncio.InvalidStateError):
            await stream.write(packed(Envelope(chat={"payload": bytes(limits.MESSAGE_BYTES)})))
            while await stream.read() is not grpc.aio.EOF:
                pass
        assert await stream.code() is grpc.StatusCode.RESOURCE_EXHAUSTED


async def test_bytes_that_are_no_message_end_the_call(match):
    async with stranger(match[2].invite) as stream:
        await stream.write(b"\xff" * 20)
        assert "malformed" in await refusal_on(stream)


async def test_a_member_that_floods_loses_its_link_and_can_return(match):
    link = match_of(match[1]).mesh.links.newest(match[0].service.node.identity.signer.key)
    while link.open:
        # Our own end must not be the one to close the link. So we send no more at once than it will queue, and
        # only envelopes that get no answer: as many answers would be a flood too.
        for _ in range(limits.QUEUED_MESSAGES // 2):
            link.send(Envelope())
        await until(lambda: link.idle or not link.open)
    assert "Too many messages" in str(link.why)


async def test_watchers_past_the_limit_are_refused(match, owner, monkeypatch):
    monkeypatch.setattr(limits, "WATCHERS", 1)
    cy = await owner("Cy")
    await cy.join_table(match[2].invite, "", watch=True)
    with pytest.raises(Refusal, match="as many watchers"):
        await cy.join_table(match[2].invite, "", watch=True)


@pytest.mark.long
async def test_a_watcher_that_stops_reading_is_dropped_and_one_that_reads_is_not(match, owner, monkeypatch):
    monkeypatch.setattr(limits, "WATCHER_SILENT_S", 2)
    ana, _, host = match
    cy = await owner("Cy")
    await seen(await cy.join_table(host.invite, "", watch=True), "seated")
    (reader,) = watching = match_of(ana).mesh.watchers._fed
    async with stranger(host.invite, match_of(ana).charter.match_id):
        assert len(watching) == 2
        await until(lambda: len(watching) < 2)
    assert list(watching) == [reader]


async def test_a_caller_who_takes_no_seat_is_dropped_from_the_lobby(owner, monkeypatch):
    monkeypatch.setattr(limits, "ANSWER_S", 0.05)
    host = await (await owner("Ana")).create_table("Ana")
    link = await dial_as_stranger(read_invite(host.invite))
    await link.run(lambda link, envelope: None, lambda link: None)
    assert "no seat in time" in str(link.why)


async def test_a_joiner_who_keeps_changing_seat_is_ignored_before_the_others_are_flooded(owner, monkeypatch):
    monkeypatch.setattr(limits, "ANSWER_S", 1)
    host = await (await owner("Ana")).create_table("Ana", Settings(seats=4))
    calm, restless = [await (await owner(name)).join_table(host.invite, name) for name in ("Bo", "Cy")]
    with pytest.raises(Refusal, match="did not answer"):
        for number in range(5000):
            await restless.change_seat(2 + number % 2)
    await calm.say("still here")
    await seen(host, "said")


async def test_a_members_new_addresses_are_passed_on_only_so_fast(match):
    ana, bo, _ = match
    signer, mesh, heard = bo.service.node.identity.signer, match_of(bo).mesh, match_of(ana).mesh.addresses
    first = mesh.addresses.of(signer.key)
    for serial in range(1, 200):
        moved = Whereabouts(node=first.node, serial=first.serial + serial, certificate_hash=first.certificate_hash)
        mesh.hear_whereabouts(signer.sign("whereabouts", moved))
    link = mesh.links.newest(key_of(ana))
    link.close()
    await until(lambda: key_of(ana) in mesh.links and mesh.links.newest(key_of(ana)) is not link)
    assert 0 < heard.of(signer.key).serial - first.serial < 100


async def test_a_match_shares_its_tables_connection(owner, monkeypatch):
    fetch, fetched = tls._fetch, []
    monkeypatch.setattr(tls, "_fetch", lambda address, pin: fetched.append(address) or fetch(address, pin))
    monkeypatch.setattr(meshes, "DEAL_S", PATIENCE_S)  # The host would dial too, if the joiner were slow to.
    monkeypatch.setattr(connection, "ALIVE_S", PATIENCE_S)
    ana = await owner("Ana")
    host = await ana.create_table("Ana")
    await seen(await (await owner("Bo")).join_table(host.invite, "Bo"), "round_started")
    assert fetched == list(ana.service.node.addresses)
