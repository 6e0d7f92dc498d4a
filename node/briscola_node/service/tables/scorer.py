"""Brings a table's score up to date, from this node's own endings and from the records that other nodes have."""

from __future__ import annotations

import asyncio
import contextlib
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from briscola.v1.keeping_pb2 import StoredTable, TableState
from briscola.v1.table_link_pb2 import Counted, GivenRecord, Keeping, WantedRecords
from briscola.v1.table_pb2 import Envelope
from briscola_node import limits
from briscola_node.match.better import convinces_anybody
from briscola_node.match.charter import CheckedCharter
from briscola_node.match.continuation import lost_seats
from briscola_node.match.record import read_record
from briscola_node.match.verdict import Verdict
from briscola_node.net.links import Links
from briscola_node.refusal import Refusal
from briscola_node.service.runtime.record_peer import PIECE_BYTES, REST_S
from briscola_node.service.runtime.tasks import Tasks
from briscola_node.service.runtime.threads import in_thread
from briscola_node.store.home import record_path
from briscola_node.store.results import read_record_file
from briscola_node.table.score import SHORT_ID, Score, has_all_parts, result_of, same_result
from briscola_node.table.state import heirs, node_with

# After a match, the others get this long to finish it themselves before we send our list.
SETTLE_S = 2.0
# So many of the records that we were given are kept in memory, for nodes that are linked only to us.
_PASSED_ON = 16


@dataclass(slots=True)
class _Peer:
    """What we know of a linked node's score."""

    brought: list[bytes] | None = None  # The calls in its first list, which may be from the other half of a split.
    ranks: dict[bytes, int] = field(default_factory=dict)
    tried: dict[bytes, int] = field(default_factory=dict)  # The rank at which we last asked it for each match.
    asked: dict[bytes, int] = field(default_factory=dict)  # What it owes an answer about. No other record is read.
    fetched: bytearray = field(default_factory=bytearray)  # The pieces so far of the record that it is sending.
    verifying: bool = False
    serving: bool = False


class Scorer:
    """Linked nodes send each other the lists of the endings that they know, and ask for the records of better ones.

    Which matches the table called is the word of its keepers. How they ended is nobody's word: it takes a verdict of
    our own, or a record that we have verified.
    """

    def __init__(
        self,
        home: Path,
        stored: StoredTable,
        links: Links,
        tasks: Tasks,
        is_unfinished: Callable[[bytes], bool],
        changed: Callable[[], None],
    ) -> None:
        """`is_unfinished` says whether a match, by its short id, is one whose ending we are about to see ourselves."""
        self.score = Score(stored.score)
        self._home, self._table_id, self._links, self._tasks = home, stored.table_id, links, tasks
        self._is_unfinished, self._changed = is_unfinished, changed
        self._state = TableState()
        self._peers: dict[bytes, _Peer] = {}
        self._passed_on: dict[bytes, bytes] = {}
        self._telling = False

    def start(self) -> None:
        """Our records may have been replaced while we were away from the table."""
        for match_id in self.score.unproved():
            self._tasks.spawn(self.recount(match_id))

    def learn(self, state: TableState) -> None:
        before, self._state = self._state, state
        if state.call.charter and state.call.charter != before.call.charter:
            with contextlib.suppress(Refusal):
                self.score.note_call(CheckedCharter.read(state.call.charter).match_id)
        for node, peer in self._peers.items():
            self._merge_calls(node, peer)

    # This node's own endings.

    def count(self, verdict: Verdict, *, in_touch: bool = True) -> None:
        """We have played or watched this match to its end."""
        charter = verdict.charter
        if charter.message.table_id != self._table_id:
            return
        self.score.note_call(charter.match_id)
        if not has_all_parts(verdict):
            self._tasks.spawn(self.recount(charter.match_id))
        elif verdict.writer is not None or convinces_anybody(verdict) or self._are_away(verdict, in_touch):
            self._count(verdict)

    async def recount(self, match_id: bytes) -> None:
        """Count what our own record of this match says, if we have one."""
        await self._count_own_record(match_id)

    def count_replaced(self, verdict: Verdict) -> None:
        """Another member's evidence has changed our record. A part that was to go on is not the match's ending."""
        if not lost_seats(verdict.evidence, verdict.ending):
            self.count(verdict)
        for peer in self._peers.values():
            peer.tried.pop(verdict.charter.match_id[:SHORT_ID], None)
        self.review()

    def review(self) -> None:
        """Ask for what we lack. Call it when a match is no longer unfinished here."""
        for node, peer in self._peers.items():
            self._ask(node, peer)

    # Other nodes.

    def meet(self, node: bytes) -> None:
        """On each new link. Whatever was on its way over an older one may be lost."""
        self._peers[node] = _Peer()
        self._tell(node)

    def forget(self, node: bytes) -> None:
        self._peers.pop(node, None)

    def hear(self, node: bytes, message: Keeping) -> None:
        peer = self._peers[node]
        match message.WhichOneof("kind"):
            case "counted":
                self._hear_list(node, peer, message.counted)
            case "wanted" if not peer.serving:
                peer.serving = True
                self._tasks.spawn(self._serve(node, peer, message.wanted))
            case "record" if peer.asked:
                self._hear_piece(node, peer, message.record)

    def _hear_piece(self, node: bytes, peer: _Peer, given: GivenRecord) -> None:
        peer.fetched += given.piece
        if given.more and len(given.piece) == PIECE_BYTES and len(peer.fetched) < limits.RECORD_BYTES:
            self._send(node, Keeping(wanted=WantedRecords(matches=[given.match], offset=len(peer.fetched))))
            return
        # It gives the first of the wanted records that it has, so it has none of those that come before this one.
        for short, rank in peer.asked.items():
            peer.tried[short] = rank
            if short == given.match:
                break
        data, peer.fetched, peer.asked, peer.verifying = bytes(peer.fetched), bytearray(), {}, True
        self._tasks.spawn(self._verify(node, peer, data))

    def _hear_list(self, node: bytes, peer: _Peer, counted: Counted) -> None:
        peer.ranks = dict(zip(counted.matches[: limits.SCORE_MATCHES], counted.ranks, strict=False))
        peer.tried = {short: rank for short, rank in peer.tried.items() if short in peer.ranks}
        calls = [*peer.ranks, *counted.called[: limits.SCORE_MATCHES]]
        if node == self._state.keeper:
            self.score.hear_calls(calls)
        if peer.brought is None:
            peer.brought = calls
            self._merge_calls(node, peer)
        self.review()

    def _merge_calls(self, node: bytes, peer: _Peer) -> None:
        if peer.brought and (node == self._state.keeper or node in heirs(self._state)):
            self.score.hear_calls(peer.brought)
            peer.brought = []
            self.review()

    def _ask(self, node: bytes, peer: _Peer) -> None:
        score = self.score
        if peer.asked or peer.verifying or not (peer.ranks and score.whole):
            return
        ours = score.ranks()
        for short, rank in peer.ranks.items():
            better = rank > max(ours.get(short, 0), peer.tried.get(short, 0))
            if better and score.was_called(short) and not self._is_unfinished(short):
                peer.asked[short] = rank
        if peer.asked:
            self._send(node, Keeping(wanted=WantedRecords(matches=peer.asked)))

    async def _serve(self, node: bytes, peer: _Peer, wanted: WantedRecords) -> None:
        ids, passed_on, end = self.score.whole_ids(), dict(self._passed_on), wanted.offset + PIECE_BYTES

        def piece_of_first_record() -> GivenRecord:
            for short in (short for short in wanted.matches[: limits.SCORE_MATCHES] if short in ids):
                if data := passed_on.get(short) or self._own_file(ids[short]):
                    return GivenRecord(match=short, piece=data[wanted.offset : end], more=end < len(data))
            return GivenRecord()

        if wanted.offset:
            await asyncio.sleep(REST_S)  # So that a long record leaves room on the link for the table's own messages.
        self._send(node, Keeping(record=await in_thread(piece_of_first_record)))
        peer.serving = False

    async def _verify(self, node: bytes, peer: _Peer, data: bytes) -> None:
        if theirs := await in_thread(lambda: _whole_verdict(data)):
            match_id = theirs.charter.match_id
            wanted = self.score.was_called(match_id) and not self._is_unfinished(match_id[:SHORT_ID])
            # If we were a member, our own record decides, and the members' swap of records is what improves it.
            # Theirs can only bear ours out, as an absent node's own does. Those who were no members need that one.
            if wanted and (ours := await self._count_own_record(match_id)):
                wanted = same_result(ours, theirs)
            if wanted and convinces_anybody(theirs) and self._count(theirs):
                self._passed_on[match_id[:SHORT_ID]] = data
                while (
                    len(self._passed_on) > _PASSED_ON or sum(map(len, self._passed_on.values())) > limits.RECORD_BYTES
                ):
                    del self._passed_on[next(iter(self._passed_on))]
        peer.verifying = False
        if self._peers.get(node) is peer:
            self._ask(node, peer)

    # The score.

    async def _count_own_record(self, match_id: bytes) -> Verdict | None:
        """None unless we have one with all of the match's resources."""
        if verdict := await in_thread(lambda: _whole_verdict(self._own_file(match_id))):
            self._count(verdict)
        return verdict

    def _own_file(self, match_id: bytes) -> bytes:
        """Empty for a match that we only watched. It blocks."""
        with contextlib.suppress(Refusal):
            return read_record_file(record_path(self._home, match_id))
        return b""

    def _are_away(self, verdict: Verdict, in_touch: bool) -> bool:
        """Whether the table bears out an absence for which a watcher has only the word of half the seats."""
        charter, state = verdict.charter, self._state
        for key in {charter.member_keys[charter.holders[seat]] for seat in verdict.ending.absent}:
            entry = node_with(state, key)
            if entry and not entry.away and (in_touch or key != state.keeper):
                return False
        return True

    def _count(self, verdict: Verdict) -> bool:
        if new := verdict.charter.message.table_id == self._table_id and self.score.count(result_of(verdict)):
            self._passed_on.pop(verdict.charter.match_id[:SHORT_ID], None)
            self._changed()
            if not self._telling:
                self._telling = True
                self._tasks.spawn(self._tell_soon())
        return new

    async def _tell_soon(self) -> None:
        await asyncio.sleep(SETTLE_S)
        self._telling = False
        for node in self._peers:
            self._tell(node)

    def _tell(self, node: bytes) -> None:
        ranks = self.score.ranks()
        self._send(node, Keeping(counted=Counted(matches=ranks, ranks=ranks.values(), called=self.score.called)))

    def _send(self, node: bytes, message: Keeping) -> None:
        self._links.send(node, Envelope(keeping=message))


def _whole_verdict(data: bytes) -> Verdict | None:
    """A continuation counts only with the earlier parts that it cites. It blocks."""
    with contextlib.suppress(Refusal):
        if data and has_all_parts(verdict := read_record(data)):
            return verdict
    return None
