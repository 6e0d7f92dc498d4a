import subprocess
from contextlib import ExitStack, closing

import pytest

from briscola_client.cli import main
from briscola_node.store.ledger import Ledger
from tests.node.store.matches import signer


@pytest.fixture
def open_ledger():
    with ExitStack() as ledgers:
        yield lambda home, name="Ana": ledgers.enter_context(closing(Ledger(home, signer(name).key)))


@pytest.fixture
def ledger(tmp_path, open_ledger):
    """Ana's, with `tmp_path` as her home."""
    return open_ledger(tmp_path)


@pytest.fixture
def briscola(capsys):
    """Runs a command in this process, in English."""

    def run(*words, home):
        status = main([*map(str, words), "--home", str(home), "--lang", "en"])
        return subprocess.CompletedProcess(words, status, *capsys.readouterr())

    return run
