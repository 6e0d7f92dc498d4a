"""A small sample of scripts/flip_bits.py, and proof that it finds what it looks for."""

import pytest

from briscola_node.store import seal
from briscola_node.store.identity import Identity
from briscola_node.store.marks import Marks
from scripts import flip_bits as script
from scripts.flip_bits import FAULTS, Outcome, flip_bits


@pytest.mark.parametrize(
    ("subject", "flips", "usual"),
    [
        ("journal", 60, Outcome.REFUSED),
        ("ledger", 10, Outcome.MENDED),
        ("record", 100, Outcome.REFUSED),
        ("identity", 200, Outcome.REFUSED),
    ],
)
def test_a_flipped_bit_is_never_a_silent_change_or_a_traceback(subject, flips, usual):
    outcomes = flip_bits(subject, flips, seed=1)
    assert outcomes[usual] and outcomes.keys().isdisjoint(FAULTS), outcomes


def test_without_its_marks_the_journal_shortens_silently(monkeypatch):
    monkeypatch.setattr(Marks, "write", lambda *unused: None)
    assert flip_bits("journal", 60, seed=1)[Outcome.SILENT_CHANGE]


@pytest.mark.long
def test_without_its_seal_the_ledger_changes_silently(monkeypatch):
    monkeypatch.setattr(seal, "inspect", lambda *unused: seal.State.UNCHECKED)
    assert flip_bits("ledger", 400, seed=1)[Outcome.SILENT_CHANGE]


def test_without_its_checksum_the_identity_changes_silently(monkeypatch):
    monkeypatch.setattr(Identity, "_checksum", "")
    assert flip_bits("identity", 50, seed=1)[Outcome.SILENT_CHANGE]


def test_a_crash_is_counted_as_a_traceback(monkeypatch):
    def crashing(home):
        return script.stored_identity(home)._replace(judge=lambda: 1 / 0)

    monkeypatch.setitem(script.SUBJECTS, "identity", crashing)
    assert flip_bits("identity", 2, seed=1) == {Outcome.TRACEBACK: 2}
