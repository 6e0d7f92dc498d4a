"""What a match asks its node to do. The node carries them out in order, and stops at the first that fails."""

from collections.abc import Callable
from typing import NamedTuple

from briscola.v1.journal_pb2 import Entry
from briscola.v1.table_pb2 import Envelope
from briscola_node.game.events import Show as Show
from briscola_node.match.verdict import Verdict
from briscola_node.refusal import Refusal


class Save(NamedTuple):
    """Append to the journal. A durable entry, and all before it, must be on disk before the next effect."""

    entry: Entry
    durable: bool = False


class Send(NamedTuple):
    member: int
    envelope: Envelope


class Finish(NamedTuple):
    """Write the record, and tell the clients."""

    verdict: Verdict


class Halt(NamedTuple):
    """The match cannot go on here. With `keep`, the journal is left as it is."""

    why: Refusal
    keep: bool


Effect = Save | Send | Show | Finish | Halt
Emit = Callable[[Effect], None]
