from contextlib import ExitStack

import pytest

from tests.simulation.plan import Plan
from tests.simulation.world import staged


@pytest.fixture
def stage():
    """Begins a simulated match on the given plan. A test that fails prints its story."""
    worlds = []
    with ExitStack() as stack:

        def begin(**plan):
            stack.close()
            worlds[:] = [stack.enter_context(staged(Plan(**plan), telling=True))]
            worlds[0].run_for(0)
            return worlds[0]

        yield begin
    for world in worlds:
        print(world.story)
