"""Nodes that meet again come to one result."""

import asyncio
import json
from dataclasses import replace

import pytest

from briscola.v1.game_pb2 import Settings
from briscola.v1.swap_pb2 import Swap
from briscola.v1.table_pb2 import Envelope
from briscola_client.local import open_player
from briscola_node.match.ending import unproved_ending
from briscola_node.match.record import read_record, write_record
from briscola_node.match.verdict import Verdict
from briscola_node.refusal import Code, Refusal
from briscola_node.service.runtime import record_peer
from briscola_node.service.runtime.record_swap import Records
from briscola_node.store.home import record_path
from briscola_node.store.interrupted import Interrupted
from briscola_node.store.ledger import Ledger
from briscola_node.store.provisional import Provisional
from tests.node.match.scenes import finish, interrupted
from tests.node.store.matches import NAMES, Game, make_home, settings, signer
from tests.nodes import finish_together, run, until_played
from tests.seats import PATIENCE_S, cut, match_of, no_calls, open_turn, seen, table_of, until
from tests.simulation.plan import Plan
from tests.simulation.sequel import next_part
from tests.simulation.world import World

STAKED = Settings(room="passport", grace_ms=1000)


async def meet(host, *others, watch=False):
    """At a later table, which never fills. Gives the seats."""
    table = await host.create_table("Host", Settings(seats=4))
    return [table, *[await one.join_table(table.invite, f"Guest {n}", watch=watch) for n, one in enumerate(others)]]


async def comes_to(player, result):
    """The player's one match, once it has this result."""
    async with asyncio.timeout(PATIENCE_S):
        while [match.result for match in (await player.history()).matches] != [result]:
            await asyncio.sleep(0.05)
    return (await player.history()).matches[0]


async def chips(*players):
    return [(await player.profile()).chips for player in players]


def records_of(player):
    return player.service.node.resources.records


@pytest.fixture
def homes(tmp_path):
    return [make_home(tmp_path / name, name) for name in NAMES]


@pytest.fixture
def heard(monkeypatch):
    """Every message about records that any node hears."""
    swaps, hear = [], Records.hear

    def note_and_hear(records, link, envelope):
        swaps.extend([envelope.swap] if envelope.HasField("swap") else [])
        return hear(records, link, envelope)

    monkeypatch.setattr(Records, "hear", note_and_hear)
    return swaps


async def idle(heard, *players):
    """Wait until something has been offered, and no node has anything more to do about it."""
    await until(lambda: any(swap.offers for swap in heard))
    await until(lambda: not any(records_of(player)._tasks._running for player in players))


async def test_an_offer_that_is_lost_with_one_link_is_made_again_on_another(owner, homes, monkeypatch, heard):
    game = Game().play(2).abandon()
    game.save(homes[0], provisional=True)
    game.resign(1).save(homes[1], 1)
    fetch_offered, lost = record_peer.RecordPeer._fetch_offered, []

    async def lose_the_link_first(peer):
        if not lost:
            await until(lambda: sum(bool(swap.offers) for swap in heard) == 2)
            lost.extend(link for link, _ in peer._offered.values())
            monkeypatch.setattr(Records, "meet", lambda *_: None)  # A new link would ask again by itself.
            lost[0].close()
        await fetch_offered(peer)

    monkeypatch.setattr(record_peer.RecordPeer, "_fetch_offered", lose_the_link_first)
    ana, bo = await owner("Ana"), await owner("Bo")
    for _ in range(2):
        await meet(bo, ana, watch=True)

    assert (await comes_to(ana, "won")).reason == "resigned"
    assert lost


@pytest.mark.parametrize("how", ["plays", "watches", "in pieces"])
async def test_a_proved_ending_replaces_a_void_one(owner, homes, monkeypatch, heard, how):
    if how == "in pieces":
        monkeypatch.setattr(record_peer, "PIECE_BYTES", 1000)
    game = Game().play(2).abandon()
    game.save(homes[0], provisional=True)
    game.resign(1).save(homes[1], 1)
    ana, bo, changes = await owner("Ana"), await owner("Bo"), []
    records_of(ana).on_change(changes.append)
    records_of(ana).on_change(lambda verdict: changes.append("cancelled"))()
    await meet(bo, ana, watch=how == "watches")
    assert (await comes_to(ana, "won")).reason == "resigned"
    assert await chips(ana, bo) == [1010, 990]
    await until(lambda: changes)
    assert [(verdict.ending.winners, verdict.writer) for verdict in changes] == [((0,), 0)]
    assert (sum(swap.HasField("piece") for swap in heard) > 1) == (how == "in pieces")


@pytest.mark.parametrize("order", ["Ana first", "Ana last", "all at once"])
async def test_three_members_agree_in_whatever_order_they_meet(owner, homes, order):
    game = Game(settings(seats=3)).play(1).abandon()
    for keeper in 1, 2:
        game.save(homes[keeper], keeper, provisional=True)
    game.resign(0).save(homes[0])
    ana, bo, cy = [await owner(name) for name in NAMES[:3]]
    # Cy never has a link to Ana.
    meetings = {"Ana first": [(ana, bo), (bo, cy)], "Ana last": [(bo, cy), (ana, bo)], "all at once": [(bo, cy, ana)]}
    for players in meetings[order]:
        await meet(*players)
    async with asyncio.timeout(PATIENCE_S):
        while sum(await chips(ana, bo, cy)) != 3000 or 1000 in await chips(bo, cy):
            await asyncio.sleep(0.05)
    assert len({tuple((await player.history()).matches[0].winners) for player in (ana, bo, cy)}) == 1


async def test_a_record_that_changed_nothing_is_not_fetched_again(homes, heard):
    game = Game().play(1).vote_out()
    paths = [game.save(homes[keeper], keeper, provisional=True) for keeper in (0, 1)]
    before, fetched = [path.read_bytes() for path in paths], []
    for _ in range(2):
        async with open_player(homes[0], stay=False) as ana, open_player(homes[1], stay=False) as bo:
            await meet(ana, bo)
            await until(lambda: sum(bool(swap.offers) for swap in heard) >= 2)
            await idle(heard, ana, bo)
        fetched.append(sum(bool(swap.fetch) for swap in heard))
        heard.clear()
    assert fetched == [2, 0]
    assert [path.read_bytes() for path in paths] == before


async def test_a_node_that_was_not_away_does_not_take_one_opponents_word_for_its_absence(owner, homes, heard):
    game = Game().play(1).abandon()
    accused = game.transcript.awaited[0]
    game.save(homes[accused], accused, provisional=True)
    game.vote_out().save(homes[1 - accused], 1 - accused, provisional=True)
    players = [await owner(name) for name in NAMES[:2]]
    await meet(*players)
    await until(lambda: any(swap.piece.last for swap in heard))
    await idle(heard, *players)
    assert (await players[accused].history()).matches[0].result == "void"


async def test_a_stranger_gets_no_record_and_with_nothing_to_settle_nothing_is_asked(owner, homes, heard):
    game = Game().resign(1)
    game.save(homes[0])
    ana, cy = await owner("Ana"), await owner("Cy")
    await meet(ana, cy)
    assert heard == []
    match_id = game.charter.match_id
    table_of(cy).links.open.send_all(Envelope(swap=Swap(asked=[match_id, b"short"], fetch=match_id)))
    await until(lambda: any(swap.piece.last for swap in heard))
    await until(lambda: not records_of(ana)._tasks._running)
    assert not any(swap.offers or swap.piece.data for swap in heard)


async def test_a_bad_record_costs_only_itself(owner, homes):
    bad, good = Game(seed=1).abandon(), Game(seed=2).abandon()
    for game in good, bad:
        game.save(homes[0], provisional=True)
    good.resign(1).save(homes[1], 1)
    bad.gave_up = False  # It then has no ending at all.
    bad.save(homes[1], 1)
    ana, bo = await owner("Ana"), await owner("Bo")
    await meet(ana, bo)
    async with asyncio.timeout(PATIENCE_S):
        while await chips(ana) != [1010]:
            await asyncio.sleep(0.05)
    assert sorted(match.result for match in (await ana.history()).matches) == ["void", "won"]
    assert table_of(ana).links.open


@pytest.mark.long
@pytest.mark.parametrize("resigns", [False, True])
async def test_two_scripts_that_were_cut_apart_agree_at_a_later_table(owner, monkeypatch, heard, resigns):
    ana, bo = await owner("Ana"), await owner("Bo")
    table = await ana.create_table("Ana", Settings(room="passport", grace_ms=1000, turn_time_ms=1000))
    seats = [table, await bo.join_table(table.invite, "Bo")]
    await open_turn(seats)
    with no_calls(monkeypatch):
        cut(bo)
        await until(lambda: not match_of(ana).mesh.links)
        if resigns:
            await seats[1].move("resign")
        assert [(await seen(seat, "match_ended")).winners for seat in seats] == [[], []]
        for player in ana, bo:
            match_of(player).lifetime.close()
            table_of(player).close()
    await meet(ana, bo)
    await idle(heard, ana, bo)
    histories = [(await player.history()).matches[0] for player in (ana, bo)]
    assert [list(match.at_fault) for match in histories] == [[1] if resigns else []] * 2
    assert await chips(ana, bo) == [1000, 990 if resigns else 1000]
    assert any(swap.fetch for swap in heard) == resigns


def told(command, home):
    return json.loads(run(command, "--json", "--home", home).stdout)


@pytest.mark.long
@pytest.mark.parametrize("gives_up", [True, False])
def test_a_killed_node_learns_of_its_loss_when_it_next_meets_the_winner(nodes, gives_up):
    ana = nodes.start("Ana", "host", "--room", "passport", "--grace", 4)
    bo = nodes.start("Bo", "join", ana.invite, policy=until_played(2))
    bo.until(lambda: bo.open_turn)
    bo.kill()
    assert ana.finish()["winners"] == [ana.seat]
    if gives_up:
        assert nodes.start("Bo", "resume").finish()["winners"] == []
    profile = told("profile", bo.home)
    assert (profile["chips"], profile["chips_held"]) == ((1000, 0) if gives_up else (990, 10))

    host = nodes.start("Ana", "host")
    finish_together(host, nodes.start("Bo", "join", host.invite))

    first = told("history", bo.home)["matches"][-1]
    assert (first["result"], first["reason"], first["winners"]) == ("lost", "absent", [ana.seat])
    profiles = [told("profile", node.home) for node in (ana, bo)]
    assert [(one["chips"], one["chips_held"]) for one in profiles] == [(1010, 0), (990, 0)]


async def left_in_the_journal(homes, *, paused=False):
    """Ana and Bo leave a staked match. Gives Ana's copy of it."""
    async with open_player(homes[0], stay=False) as ana, open_player(homes[1], stay=False) as bo:
        seats = [table := await ana.create_table("Ana", STAKED), await bo.join_table(table.invite, "Bo")]
        mover, turn = await open_turn(seats)
        if mover is table:
            await table.move(turn.legal[0], turn.id)
            await seen(seats[1], "turn")
        if paused:
            await table.move("pause")
            await seen(seats[1], "pause_asked")
            await seats[1].move("pause")
            await asyncio.gather(*(seen(seat, "paused") for seat in seats))
        replica = match_of(ana)._replica
    return replica


def claim_absence(home, replica):
    """Ana's home, as if she had found Bo absent."""
    replica.members.witness.vote.cast([1])
    evidence = replica.evidence
    verdict = Verdict(evidence, unproved_ending(evidence), 0, gave_up=True, provisional=True)
    assert verdict.ending.winners == (0,)
    Interrupted(home, signer("Ana")).finish(verdict)


@pytest.mark.parametrize("paused", [False, True])
async def test_a_match_in_the_journal_ends_from_a_record_but_nobody_is_absent_from_a_pause(owner, homes, heard, paused):
    replica = await left_in_the_journal(homes, paused=paused)
    claim_absence(homes[0], replica)
    ana, bo = await owner("Ana"), await owner("Bo")
    assert (await bo.profile()).chips_held == 10
    (unfinished,) = await bo.service.node.resources.storage.resumable()
    await meet(ana, bo)
    await comes_to(bo, "void" if paused else "lost")
    assert (await bo.unfinished(), (await bo.profile()).chips_held) == ([], 0)
    with pytest.raises(Refusal) as refused:
        await bo.service.node.tables.resume(unfinished, "", lasting=False)
    assert refused.value.code is Code.MATCH_OVER


async def test_a_resumed_match_ends_from_a_record_that_comes_by_another_table(owner, homes):
    claim_absence(homes[0], await left_in_the_journal(homes))
    ana, bo = await owner("Ana"), await owner("Bo")
    seat = await bo.resume(lasting=True)
    await meet(ana, bo)
    await comes_to(bo, "lost")
    assert (await seen(seat, "match_ended")).winners == [0]


@pytest.mark.long
def test_a_replaced_member_gets_the_part_that_it_was_in_and_names_no_winner(tmp_path):
    world = interrupted(lambda **plan: World(Plan(real=True, **plan)))
    finish(sequel := next_part(world))
    (ana, bo), first = (node.signer for node in world.nodes[:2]), world.nodes[0].verdict
    match_id, homes = first.charter.match_id, [tmp_path / "Ana", tmp_path / "Bo"]
    for home in homes:
        home.mkdir()
    Interrupted(homes[0], ana).keep(first)
    Interrupted(homes[0], ana).finish(sequel.nodes[0].verdict)
    gave_up = read_record(write_record(first, ana))
    gave_up.evidence.forget_votes()
    Interrupted(homes[1], bo).finish(replace(gave_up, writer=1, was_away=True))

    (anas := Provisional(homes[0], ana)).survey()
    part = anas.find(match_id)
    assert bo.key in part.members and not record_path(homes[0], match_id).exists()
    assert Provisional(homes[1], bo).improve(read_record(part.data), b"")

    (match,) = Ledger(homes[1], bo.key).history().matches
    assert (match.reason, match.absent, match.winners, match.standings) == ("absent", [1], [], [])
