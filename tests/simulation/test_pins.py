import pytest

from tests.simulation.pins import FOLDER, PLANS, written_down


@pytest.mark.parametrize("name", PLANS)
def test_a_seed_gives_the_bytes_that_it_always_gave(name):
    assert written_down(PLANS[name]).splitlines() == (FOLDER / f"{name}.txt").read_text().splitlines()
