"""A charter says which features it requires, and a node that lacks one is told which before it signs."""

import pytest

from briscola.v1.game_pb2 import Settings
from briscola.v1.transcript_pb2 import Charter
from briscola_node import versions
from briscola_node.game.settings import with_defaults
from briscola_node.match.charter import CheckedCharter
from briscola_node.match.record import NewerRecord, read_record
from briscola_node.refusal import Code, Refusal
from briscola_node.signing import Signer
from tests.charters import charter_of
from tests.node.match.scenes import finish
from tests.node.match.test_record import rewritten


def drawn_up(*requires):
    """A charter from a node that has all the features that it requires."""
    nodes = Signer(b"a" * 32), Signer(b"b" * 32)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(versions, "FEATURES", {*requires})
        charter = charter_of(with_defaults(Settings(requires=requires)), nodes)
        return charter.SerializeToString()


@pytest.mark.parametrize(("requires", "version"), [([], 1), (["jokers"], 2), ([], 3), (["jokers"], 3)])
def test_the_charter_of_every_release_is_read(monkeypatch, requires, version):
    monkeypatch.setattr(versions, "FEATURES", {"jokers"})
    charter = Charter.FromString(drawn_up(*requires))
    charter.protocol_version = version

    assert CheckedCharter.read(charter.SerializeToString()).is_older == (version < 3)


def test_a_node_is_told_which_features_it_lacks(monkeypatch):
    monkeypatch.setattr(versions, "FEATURES", {"jokers"})
    charter = drawn_up("wagers", "jokers", "\x1b")

    with pytest.raises(Refusal, match=r"lacks: wagers, \\x1b\. Update") as raised:
        CheckedCharter.read(charter)

    assert raised.value.code == Code.NEEDS_UPDATE


@pytest.mark.parametrize(
    ("requires", "version", "code"),
    [(["jokers"], 1, Code.BAD_MESSAGE), ([], 2, Code.BAD_MESSAGE), ([], 4, Code.NEEDS_UPDATE)],
)
def test_a_charter_whose_version_does_not_fit_is_refused(monkeypatch, requires, version, code):
    monkeypatch.setattr(versions, "FEATURES", {"jokers"})
    charter = Charter.FromString(drawn_up(*requires))
    charter.protocol_version = version

    with pytest.raises(Refusal) as raised:
        CheckedCharter.read(charter.SerializeToString())

    assert raised.value.code == code


def test_a_record_that_needs_a_feature_is_called_newer_and_not_damaged(stage):
    world = stage(resigns=((1, 2),))
    finish(world)

    with pytest.raises(NewerRecord):
        read_record(rewritten(world.nodes[0], lambda record: setattr(record, "charter", drawn_up("wagers"))))
