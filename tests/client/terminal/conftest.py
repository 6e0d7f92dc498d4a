import pytest

from briscola_client.text.language import set_language


@pytest.fixture(autouse=True)
def english_in_colour(monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)
    set_language("en")
    yield
    set_language("en")
