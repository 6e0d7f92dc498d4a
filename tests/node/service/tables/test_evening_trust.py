"""A lasting table's keeper is believed about nothing that matters, and neither is its file."""

import asyncio

import pytest

from briscola.v1.evening_pb2 import Change, GiveSeat, TableOptions
from briscola.v1.events_pb2 import Event, Said
from briscola.v1.game_pb2 import Settings
from briscola.v1.table_pb2 import Chat, Envelope
from briscola_client.local import open_player
from briscola_node import limits
from briscola_node.net.invite import read_invite
from briscola_node.refusal import Code, Refusal
from briscola_node.service.tables.event_log import EventLog, Shown
from briscola_node.store.journal import Journal
from briscola_node.table.talk import voice_of
from tests.evenings import Listener, evening, person_in, play_match, score_in
from tests.seats import seen, table_of, until


async def test_a_player_who_returns_gets_what_was_said_meanwhile_and_nothing_from_before(owner, tmp_path):
    host = await (await owner("Ana")).create_table("Ana", lasting=True)
    await host.say("before")
    async with open_player(tmp_path / "Bo") as player:
        bo = await player.join_table(host.invite, "Bo", lasting=True)
        await host.say("with Bo")
        await seen(bo, "said")
    await evening(host, lambda table: person_in(table, "Bo").away)
    await host.say("meanwhile")

    async with open_player(tmp_path / "Bo") as player:
        listener = Listener(await player.resume(lasting=True))
        await listener.wait("said", 2)
        assert [said.text for said in listener.seen("said")] == ["with Bo", "meanwhile"]


async def test_a_node_that_links_and_brings_nobody_hears_no_chat(owner):
    host, eve = await (await owner("Ana")).create_table("Ana", lasting=True), await owner("Eve")
    await host.say("before")
    table, heard = await eve.service.node.tables.reach(read_invite(host.invite)), []
    table.chat.hear = lambda signed, source: heard.append(signed)
    await host.say("while she is linked")
    await host.add_guest("Bo")

    await until(lambda: len(table.state.people) == 2)
    assert (heard, list(table.chat.history().lines)) == ([], [])


async def test_a_summons_to_a_room_is_refused_at_a_friendly_league(owner):
    ana, bo = await owner("Ana"), await owner("Bo")
    host = await ana.create_table("Ana", lasting=True, no_seat=True, options=TableOptions(start="league"))
    entrant = await bo.join_table(host.invite, "Bo", lasting=True)
    await entrant.set_ready()
    room = await ana.create_table("Ana", Settings(room="passport"), private=True)
    league, side = ana.service.node.tables
    league.league.summon(side.links.own_invite(), table_of(bo).machine.people, lambda: True)

    with pytest.raises(Refusal) as refusal:
        await bo.join_table((await seen(entrant, "summoned")).invite, "Bo")
    assert refusal.value.code is Code.NOT_AGREED
    assert len(side.state.people) == 1
    await room.leave()


@pytest.mark.long
async def test_a_series_ends_when_its_table_moves_to_a_room(owner, nodes):
    host = await (await owner("Ana")).create_table("Ana", Settings(seats=3), lasting=True)
    series = nodes.start("Bo", "join", host.invite, "--bot", "random", "--matches", 0)
    await evening(host, lambda table: len(table.people) == 2)
    await asyncio.to_thread(series.wait, "evening")
    await host.set_settings(Settings(seats=3, room="passport"))

    assert await asyncio.to_thread(series.exit) == 1
    assert not person_in(await evening(host, lambda table: person_in(table, "Bo").left), "Bo").ready


async def test_a_full_disk_closes_the_table_with_one_message_and_resume_then_works(tmp_path, monkeypatch):
    full = Refusal("The disk is full.", Code.FILE_ERROR)

    def fail(*_):
        raise full

    async with open_player(tmp_path) as ana:
        host = await ana.create_table("Ana", Settings(turn_time_ms=0), bots=["random"], lasting=True)
        await host.start()
        await seen(host, "turn")
        with monkeypatch.context() as patch:
            patch.setattr(Journal, "append", fail)
            listener = Listener(host)
            assert (await listener.wait("closed")).code == Code.FILE_ERROR
            assert listener.seen("refused") == []
    async with open_player(tmp_path) as ana:
        again = await ana.resume(lasting=True)
        assert (await Listener(again).wait("match_ended")).reason == "played"
        await evening(again, lambda table: table.matches == 1)


async def test_the_score_credits_the_guest_who_finished_the_match(owner):
    host = await (await owner("Ana")).create_table("Ana", Settings(turn_time_ms=0), lasting=True)
    _, cy = await host.add_guest("Bo"), await host.add_guest("Cy")
    await host.start()
    await seen(host, "round_started")
    await host.arrange(Change(give_seat=GiveSeat(seat=1, person=(await evening(cy)).you)))
    Listener(host), Listener(cy)

    assert set(score_in(await evening(host, lambda table: table.matches == 1))) == {"Ana", "Cy"}


async def test_a_keeper_cannot_put_words_in_anothers_mouth(owner):
    ana = await owner("Ana")
    host = await ana.create_table("Ana", lasting=True)
    bo, cy = [await (await owner(name)).join_table(host.invite, name, lasting=True) for name in ("Bo", "Cy")]
    table, signer, voice = table_of(ana), ana.service.node.identity.signer, voice_of((await evening(bo)).you)
    for node in (signer.key, bo.service.node.identity.signer.key):
        chat = Chat(table_id=table.table_id, node=node, seat=voice, serial=1, text="I resign")
        table.links.open.send_all(Envelope(chat=signer.sign("chat", chat)))
    await host.say("sorry")

    assert (await seen(cy, "said")).text == "sorry"


@pytest.mark.parametrize("harm", ["a flipped bit", "a later format", "cut off"])
async def test_a_table_whose_file_cannot_be_read_is_set_aside_and_the_journal_brings_the_table_back(tmp_path, harm):
    async with open_player(tmp_path) as ana:
        host = await ana.create_table("Ana", Settings(turn_time_ms=0), bots=["random"], lasting=True)
        await host.start()
        await seen(host, "turn")
    (path,) = (tmp_path / "tables").iterdir()
    whole = path.read_bytes()
    assert whole.startswith(b"briscola table 2\n")
    harmed = {
        "a flipped bit": whole[:-1] + bytes([whole[-1] ^ 1]),
        "a later format": whole.replace(b"table 2", b"table 4"),
        "cut off": whole[:60],
    }[harm]
    path.write_bytes(harmed)

    async with open_player(tmp_path) as ana:
        assert await ana.open_tables() == []
        with pytest.raises(Refusal, match="join it with its invite"):
            await ana.resume(table_id=path.stem)
        listener = Listener(host := await ana.resume(lasting=True))
        assert (await listener.wait("match_ended")).reason == "played"
        assert (await play_match(host, listener)).reason == "played"
    assert path.with_suffix(".unreadable").read_bytes() == harmed


async def test_going_home_forgets_the_table_and_stopping_the_node_does_not(tmp_path):
    async with open_player(tmp_path) as ana:
        await (await ana.create_table("Gone", lasting=True)).leave()
        await ana.create_table("Ana", lasting=True)
    async with open_player(tmp_path) as ana:
        assert [table.host for table in await ana.open_tables()] == ["Ana"]
        await (await ana.resume(lasting=True)).leave()
        with pytest.raises(Refusal, match="no unfinished match"):
            await ana.resume(lasting=True)


async def test_a_log_stays_short_all_evening_and_a_new_reader_gets_the_chat_and_the_present_match():
    log = EventLog(lambda: False)
    log.add(Shown.now(Event(table={})))
    for match in range(300):
        log.add(Shown.now(Event(said=Said(text=str(match)))))
        log.add(Shown.now(Event(evening={"edition": match})))
        log.begin_match()
        log.add(Shown.now(Event(seated={"match_id": str(match)})))
        log.add(Shown.now(Event(match_ended={})))

    told = [response async for response in log.stream(0, linger=False)]
    kinds = [response.event.WhichOneof("kind") for response in told]
    assert kinds == ["table", *["said"] * limits.CHAT_LINES, "evening", "seated", "match_ended"]
    assert (told[-2].event.seated.match_id, told[-1].number) == ("299", 1201)
    assert len(log._events) < limits.CHAT_LINES + 10
