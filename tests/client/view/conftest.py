import pytest

from briscola_client.language import set_language


@pytest.fixture(autouse=True)
def english():
    set_language("en")
