import threading
from contextlib import closing

import pytest

from briscola_node.deal.group import BadPoint, Group, key_from
from briscola_node.rules import CARDS
from briscola_node.service.runtime.cores import TwoCoreGroup

POINTS = list(Group(CARDS).points.values())
KEYS = [key_from(bytes([place + 1]) * 64) for place in range(len(POINTS))]


def test_a_pass_does_not_wait_for_a_second_thread_that_is_stuck_in_a_card():
    stuck, freed, waited_out = threading.Event(), threading.Event(), []

    class Preempted(TwoCoreGroup):
        def lock(self, point, key):
            if threading.current_thread() is threading.main_thread():
                assert stuck.wait(30)
            else:
                stuck.set()
                waited_out.append(not freed.wait(5))
            return super().lock(point, key)

    with closing(Preempted()) as group:
        locked = group.lock_each(POINTS, KEYS)
        freed.set()

    assert waited_out == [False]
    assert locked == Group(CARDS).lock_each(POINTS, KEYS)


def test_a_bad_point_is_found_whichever_thread_meets_it():
    with closing(TwoCoreGroup()) as group:
        for place in range(len(POINTS)):
            with pytest.raises(BadPoint):
                group.lock_each([*POINTS[:place], bytes(32), *POINTS[place + 1 :]], KEYS)
