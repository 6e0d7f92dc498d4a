"""What a table asks its node to do. The node carries them out in order, and stops at the first that fails."""

from typing import NamedTuple

from briscola.v1.events_pb2 import Event
from briscola.v1.journal_pb2 import Entry
from briscola.v1.table_pb2 import Envelope
from briscola_node.refusal import Refusal
from briscola_node.table.verdict import Verdict

EVERYBODY = -1
SEATLESS = -2


class Save(NamedTuple):
    """Append to the journal. A durable entry, and all before it, must be on disk before the next effect."""

    entry: Entry
    durable: bool = False


class Send(NamedTuple):
    member: int
    envelope: Envelope


class Show(NamedTuple):
    event: Event
    to: int = EVERYBODY  # Or SEATLESS, or one of this node's seats.


class Finish(NamedTuple):
    """Write the record, and tell the clients."""

    verdict: Verdict


class Halt(NamedTuple):
    """The table cannot go on here. With `keep`, the journal is left as it is."""

    why: Refusal
    keep: bool


Effect = Save | Send | Show | Finish | Halt
