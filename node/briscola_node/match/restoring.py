"""Reads a match's journal back into a node that has restarted."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from briscola.v1.journal_pb2 import Entry
from briscola.v1.transcript_pb2 import Signed
from briscola_node.match.local_seats import LocalSeats
from briscola_node.match.log import MatchLog
from briscola_node.match.peers.members import Members


def read_back(
    entries: Iterable[Entry],
    log: MatchLog,
    local: LocalSeats,
    members: Members,
    endorse: Callable[[Iterable[Signed]], None],
) -> float:
    """Give each entry to the object that saved it, which checks it again. `endorse` takes the charter's signatures.

    Returns for how many seconds the node had already been away, if it stopped again before it had found the others.
    """
    missed_ms = 0
    with log.reading_back():
        for entry in entries:
            match entry.WhichOneof("kind"):
                case "endorsement":
                    endorse([entry.endorsement])
                case "seed":
                    local.restore_seed(entry.seed)
                case "action":
                    log.add_action(entry.action)
                case "proof":
                    log.add_proof(entry.proof)
                case "stop":
                    log.add_stop(entry.stop)
                case "pause":
                    log.add_pause(entry.pause)
                case "signal":
                    local.signals.add(entry.signal)
                case "unpaused":
                    members.pausing.restore_over(entry.unpaused)
                case "handover":
                    log.add_handover(entry.handover)
                case "vote" if members.witness:
                    members.witness.vote.restore(entry.vote)
                case "missed_ms":
                    missed_ms = entry.missed_ms
    return missed_ms / 1000
