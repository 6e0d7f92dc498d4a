"""A lasting table's keeper is believed about nothing that matters, and neither is its file."""

from pathlib import Path

import pytest

from briscola.v1.events_pb2 import Event, Said
from briscola.v1.game_pb2 import Settings
from briscola.v1.table_link_pb2 import Keeping
from briscola.v1.table_pb2 import Chat, Envelope
from briscola_client.local import open_player
from briscola_node import limits
from briscola_node.refusal import Refusal
from briscola_node.service.event_log import EventLog, Shown
from briscola_node.service.lasting import scorer
from briscola_node.table.talk import voice_of
from tests.evenings import Listener, evening, play_match, score_in
from tests.seats import play_out, seen, until


def table_of(player):
    (table,) = player.service.node.tables
    return table


async def test_a_keeper_cannot_change_the_score_with_a_forged_foreign_or_repeated_record(owner, monkeypatch):
    ana, bo = await owner("Ana"), await owner("Bo")
    foreign = (await play_out(await ana.create_table("Ana", bots=["random"])))[-1].match_ended.record
    host = await ana.create_table("Ana", bots=["random"], lasting=True)
    true = (await play_match(host, Listener(host))).record
    latecomer = await bo.join_table(host.invite, "Bo", lasting=True)
    score = score_in(await evening(latecomer, lambda table: table.matches == 1))

    verify, done = scorer.Scorer._verify, []

    async def noted(*args):
        await verify(*args)
        done.append(True)

    monkeypatch.setattr(scorer.Scorer, "_verify", noted)
    forged = bytearray(Path(true).read_bytes())
    forged[len(forged) // 2] ^= 1
    lies = [bytes(forged), *(Path(path).read_bytes() for path in (foreign, true))]
    for count, data in enumerate(lies, 1):
        table_of(bo)._scorer.compare(table_of(ana).machine.node)
        table_of(ana).wires.links.send_all(Envelope(keeping=Keeping(record=data)))
        await until(lambda count=count: len(done) == count)

    assert score_in(await evening(latecomer)) == score == score_in(await evening(host))


async def test_a_keeper_cannot_put_words_in_anothers_mouth(owner):
    ana = await owner("Ana")
    host = await ana.create_table("Ana", lasting=True)
    bo, cy = [await (await owner(name)).join_table(host.invite, name, lasting=True) for name in ("Bo", "Cy")]
    table, signer, voice = table_of(ana), ana.service.node.identity.signer, voice_of((await evening(bo)).you)
    for node in (signer.key, bo.service.node.identity.signer.key):
        chat = Chat(table_id=table.table_id, node=node, seat=voice, serial=1, text="I resign")
        table.wires.links.send_all(Envelope(chat=signer.sign("chat", chat)))
    await host.say("sorry")

    assert (await seen(cy, "said")).text == "sorry"


@pytest.mark.parametrize("harm", ["a flipped bit", "a later format", "cut off"])
async def test_a_table_whose_file_cannot_be_read_is_left_alone_and_its_match_is_still_resumed(tmp_path, harm):
    async with open_player(tmp_path) as ana:
        host = await ana.create_table("Ana", Settings(turn_time_ms=0), bots=["random"], lasting=True)
        await host.start()
        await seen(host, "turn")
    (path,) = (tmp_path / "tables").iterdir()
    whole = path.read_bytes()
    assert whole.startswith(b"briscola table 1\n")
    harmed = {
        "a flipped bit": whole[:-1] + bytes([whole[-1] ^ 1]),
        "a later format": whole.replace(b"table 1", b"table 2"),
        "cut off": whole[:60],
    }[harm]
    path.write_bytes(harmed)

    async with open_player(tmp_path) as ana:
        assert await ana.open_tables() == []
        assert (await play_out(await ana.resume(lasting=True)))[-1].match_ended.reason == "played"
    assert path.read_bytes() == harmed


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
    assert len(list(log)) < limits.CHAT_LINES + 10
