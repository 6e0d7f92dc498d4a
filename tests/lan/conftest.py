import json

import pytest

from tests.namespaces import Lan
from tests.nodes import BRISCOLA


@pytest.fixture
def lan():
    with Lan() as made:
        yield made


@pytest.fixture
def start(nodes):
    """`start(machine, "Ana", "host")` runs a command there as a user would: on every interface, with discovery."""
    return lambda machine, name, *words, **options: nodes.start(
        name, *words, command=machine.command(BRISCOLA), flags=[], **options
    )


@pytest.fixture
def tables():
    """What `briscola tables` lists on a machine."""

    def listed(machine):
        done = machine.run([*BRISCOLA, "tables", "--json"])
        assert (done.returncode, done.stderr) == (0, "")
        return json.loads(done.stdout)["tables"]

    return listed
