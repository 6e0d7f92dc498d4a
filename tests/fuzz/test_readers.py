"""The quick, seeded form of scripts/fuzz.py."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.fuzz.readers import TARGETS, samples

EDITS = st.lists(st.tuples(st.floats(0, 1), st.integers(0, 3), st.binary(max_size=3)), max_size=3)


@pytest.mark.parametrize("name", TARGETS)
def test_a_reader_refuses_or_takes_whatever_it_is_given(name):
    @settings(max_examples=150, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck))
    @given(st.sampled_from(samples(name)), EDITS)
    def read(data, edits):
        for where, cut, paste in edits:
            place = int(where * len(data))
            data = data[:place] + paste + data[place + cut :]
        TARGETS[name](data)

    read()
