"""What a `TableMachine` asks its node to do."""

from typing import NamedTuple

from briscola.v1.game_pb2 import Text
from briscola.v1.keeping_pb2 import OwnMatch
from briscola.v1.table_link_pb2 import Keeping
from briscola_node.match.charter import CheckedCharter


class Send(NamedTuple):
    node: bytes
    message: Keeping


class HangUp(NamedTuple):
    """Close the links to a node that has gone silent, so that new ones are made."""

    node: bytes


class Answer(NamedTuple):
    """The outcome of a request. A refusal's words may be another node's."""

    number: int
    refusal: Text | None


class Dismiss(NamedTuple):
    """One of our people is at the table no more. The words may be another node's."""

    person: str
    why: Text


class Begin(NamedTuple):
    """Sign the charter and play."""

    charter: CheckedCharter
    match: OwnMatch


Effect = Send | HangUp | Answer | Dismiss | Begin
