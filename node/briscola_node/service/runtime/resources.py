"""What all the tables of one node share."""

from dataclasses import dataclass

from briscola_node.deal.group import Group
from briscola_node.net.dial import Dialler
from briscola_node.net.finder import Finder
from briscola_node.service.runtime.bots import Bots
from briscola_node.service.runtime.location import Location
from briscola_node.service.runtime.record_swap import Records
from briscola_node.service.runtime.storage import Storage
from briscola_node.service.runtime.tasks import Tasks
from briscola_node.signing import Signer


@dataclass(frozen=True, slots=True)
class Resources:
    """The node makes these once, and hands them down. None of them knows of tables."""

    signer: Signer
    group: Group
    storage: Storage
    records: Records
    location: Location
    finder: Finder
    dialler: Dialler
    bots: Bots
    tasks: Tasks
    # The identities of nodes in this process that leave a match when we do: those of the practice bots.
    followers: set[bytes]
