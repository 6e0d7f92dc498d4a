"""`briscola`, but it signals itself as it first journals something of its own: tripwire.py SIGNAL KIND WHEN ..."""

import os
import signal
import sys

from briscola.v1.transcript_pb2 import Action
from briscola_client.cli import main
from briscola_node.store.journal import Journal

name, kind, when, *words = sys.argv[1:]
append, tripped = Journal.append, []


def trip(moment, entries):
    # A node's own signature is the last entry of the batch that it forces to disk.
    last = entries[-1]
    body = Action.FromString(last.action.payload).WhichOneof("body") if last.HasField("action") else None
    if moment == when and kind in (body, last.WhichOneof("kind")) and not tripped:
        tripped.append(True)
        os.kill(os.getpid(), getattr(signal, name))


def tripping(journal, match_id, entries):
    trip("before", entries)
    append(journal, match_id, entries)
    trip("after", entries)


Journal.append = tripping
sys.exit(main(words))
