"""Which endings the evening's score counts."""

import asyncio
import random
from itertools import permutations
from types import SimpleNamespace

import pytest

from briscola.v1.keeping_pb2 import Alias, StoredResult, StoredScore, StoredScoreLine, StoredTable, TableState
from briscola.v1.table_link_pb2 import Counted, GivenRecord, Keeping
from briscola.v1.transcript_pb2 import Continuation
from briscola_node import versions
from briscola_node.match.charter import CheckedCharter
from briscola_node.match.record import read_record
from briscola_node.service.runtime.tasks import Tasks
from briscola_node.service.tables import scorer as scoring
from briscola_node.service.tables.scorer import Scorer
from briscola_node.signing import Signer
from briscola_node.store.home import record_path
from briscola_node.table.namesakes import merged
from briscola_node.table.score import BEST_RANK, OPEN_RESULTS, SHORT_ID, Score
from tests.seats import until
from tests.simulation.plan import Plan
from tests.simulation.world import World, draw_up

KEEPER, WATCHER = b"keeper", b"watcher"
ANA, MAL, THROWAWAY = (Signer(bytes([number]) * 32) for number in range(3))


def record_of(signers, first_id=None, table_id=bytes(16)):
    """The id and the record of a match that seat 0 wins."""
    plan = Plan(seed=1, real=True, resigns=((1, 3),))
    charter = draw_up(plan, signers, random.Random(0)).message
    charter.table_id = table_id
    if first_id:
        charter.settings.requires.append(versions.CONTINUED)
        charter.protocol_version = 2
        cited = Continuation(match_id=first_id, first_id=first_id, parts=1, round=1, rounds_won=[0, 0], replaced=[1])
        charter.continues.CopyFrom(cited)
    world = World(plan, signers=signers, charter=CheckedCharter.read(charter.SerializeToString()))
    world.run()
    return world.charter.match_id, world.nodes[0].record


async def winners_after(folder, *offers):
    """Each offer is a node, the match that it says it has, and the record that it then gives."""
    work = []
    links, tasks = SimpleNamespace(send=lambda *_: None), SimpleNamespace(spawn=work.append)
    scorer = Scorer(folder, StoredTable(table_id=bytes(16)), links, tasks, lambda _: False, lambda: None)
    scorer.learn(TableState(keeper=KEEPER))
    for node, match_id, record in offers:
        scorer.meet(node)
        scorer.hear(node, Keeping(counted=Counted(matches=[match_id[:SHORT_ID]], ranks=[BEST_RANK + 1])))
        if record:
            scorer.hear(node, Keeping(record=GivenRecord(match=match_id[:SHORT_ID], piece=record)))
        if work:
            await work.pop()
        while work:
            work.pop().close()  # It would only send our list, after a wait.
    return {line.node: line.won for line in scorer.score.lines if line.won}


async def test_a_match_that_the_table_never_called_is_not_scored(tmp_path):
    (real_id, real), (invented_id, invented) = record_of([ANA, MAL]), record_of([MAL, THROWAWAY])
    offers = [(WATCHER, invented_id, invented), (KEEPER, real_id, None), (WATCHER, real_id, invented)]

    assert await winners_after(tmp_path, *offers, (WATCHER, real_id, real)) == {ANA.key: 1}


async def test_an_invented_continuation_does_not_erase_a_win(tmp_path):
    real_id, real = record_of([ANA, MAL])
    invented = record_of([MAL, THROWAWAY], first_id=real_id)

    assert await winners_after(tmp_path, (KEEPER, *invented), (KEEPER, real_id, real)) == {ANA.key: 1}


async def test_a_keeper_cannot_change_the_score_with_a_forged_foreign_or_repeated_record(tmp_path):
    match_id, true = record_of([ANA, MAL])
    forged = bytearray(true)
    forged[len(forged) // 2] ^= 1
    lies = [(KEEPER, match_id, bytes(forged)), (KEEPER, *record_of([MAL, ANA], table_id=b"t" * 16))]

    assert await winners_after(tmp_path, *lies) == {}
    assert await winners_after(tmp_path, (KEEPER, match_id, true), (KEEPER, match_id, true)) == {ANA.key: 1}


def ending(parts, winner="", *, rank=BEST_RANK, final=True):
    lines = [StoredScoreLine(name=winner, played=1, won=1)] if winner else []
    return StoredResult(parts=[part.encode() * 32 for part in parts], rank=rank, final=final, lines=lines)


@pytest.mark.parametrize(
    ("endings", "wins"),
    [
        ([ending("a", rank=1, final=False), ending("a", "Ana", rank=5)], {"Ana": 1}),
        ([ending("a", "Ana", rank=5), ending("a", "Bo")], {"Bo": 1}),
        ([ending("a", "Ana", rank=5, final=False), ending("ab", "Bot")], {"Bot": 1}),
        ([ending("a", "Ana", rank=5), ending("ab", "Bo")], {"Ana": 1}),
        ([ending("ab", "Ana"), ending("ac", "Bo"), ending("d", "Cy")], {"Cy": 1}),
    ],
    ids=["an absence replaces silence", "a proof replaces it", "a later part", "a win that was taken", "both went on"],
)
def test_the_order_of_the_endings_and_a_restart_do_not_matter(endings, wins):
    for order in permutations(endings):
        score = Score(StoredScore())
        for one in order:
            score = Score(score.stored())
            score.count(one)
        assert ({line.name: line.won for line in score.lines}, score.matches) == (wins, 1)


def test_old_matches_and_those_of_format_1_keep_their_sums_and_are_not_counted_twice():
    old = StoredScore(lines=[StoredScoreLine(name="Ana", played=1, won=1)], matches=1, counted=[b"!" * 40])
    score, endings = Score(old), [ending("!", "Ana")]
    for number in range(OPEN_RESULTS + 5):
        endings.append(ending("", "Ana"))
        endings[-1].parts.append(bytes([100 + number]) * 32)
    for one in endings * 2:
        score.count(one)

    assert (score.matches, score.lines[0].won, score.whole) == (len(endings), len(endings), True)
    assert len(score.stored().results) == OPEN_RESULTS


async def test_a_record_longer_than_a_message_comes_in_pieces_and_counts(tmp_path, monkeypatch):
    monkeypatch.setattr(scoring, "PIECE_BYTES", 1000)
    monkeypatch.setattr(scoring, "REST_S", 0)
    match_id, record = record_of([ANA, MAL])
    (path := record_path(tmp_path, match_id)).parent.mkdir()
    path.write_bytes(record)
    scorers, sizes = {}, []

    def start(node, other, home):
        def send(to, envelope):
            sizes.append(envelope.ByteSize())
            asyncio.get_running_loop().call_soon(scorers[other].hear, node, envelope.keeping)

        stored = StoredTable(table_id=bytes(16))
        scorers[node] = Scorer(home, stored, SimpleNamespace(send=send), tasks, lambda _: False, lambda: None)
        scorers[node].learn(TableState(keeper=KEEPER))
        return scorers[node]

    tasks = Tasks()
    keeper, latecomer = start(KEEPER, WATCHER, tmp_path), start(WATCHER, KEEPER, tmp_path / "nothing")
    keeper.count(read_record(record))
    keeper.meet(WATCHER)
    latecomer.meet(KEEPER)
    await until(lambda: latecomer.score.matches)
    tasks.cancel()

    assert {line.node for line in latecomer.score.lines if line.won} == {ANA.key}
    assert len(record) > 2 * max(sizes)


@pytest.mark.parametrize(("guest", "wins"), [(True, {"Mal": 4}), (False, {"Ana": 3, "Mal": 1})])
def test_a_keepers_alias_moves_a_guests_wins_to_another_node_and_never_a_players(guest, wins):
    state = TableState(aliases=[Alias(old_node=ANA.key, old_name="Ana", node=MAL.key, name="Mal")])
    lines = [
        StoredScoreLine(node=ANA.key, name="Ana", played=4, won=3, guest=guest),
        StoredScoreLine(node=MAL.key, name="Mal", played=4, won=1),
    ]
    assert {line.name: line.won for line in merged(state, lines)} == wins
