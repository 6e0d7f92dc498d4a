"""What all the tables of one node share."""

from dataclasses import dataclass

from briscola_node.deal.group import Group
from briscola_node.net.finder import Finder
from briscola_node.service.bots import Bots
from briscola_node.service.location import Location
from briscola_node.service.record_swap import Records
from briscola_node.service.storage import Storage
from briscola_node.service.tasks import Tasks
from briscola_node.signing import Signer


@dataclass(frozen=True, slots=True)
class NodeParts:
    """The node makes these once, and hands them down. None of them knows of tables."""

    signer: Signer
    group: Group
    storage: Storage
    records: Records
    location: Location
    finder: Finder
    bots: Bots
    tasks: Tasks
    # The identities of nodes in this process that leave a match when we do: those of the practice bots.
    followers: set[bytes]
