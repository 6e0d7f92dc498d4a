"""Somebody in a browser is not told to type a command for which the page has a button."""

from briscola_client.text.language import render
from briscola_client.web.wording import IN_A_BROWSER, for_the_page
from briscola_node.refusal import Code, Refusal
from scripts.update_catalogues import messages


def test_each_of_the_nodes_sentences_about_resuming_has_other_words_on_the_page():
    advice = {text for text, path in messages().items() if "briscola resume" in text and path.startswith("node/")}
    assert advice == IN_A_BROWSER.keys()
    for text in advice:
        refusal = Refusal(text, Code.INTERNAL, path="journal", cause="full")
        with for_the_page("en"):
            assert "briscola resume" not in render(refusal)
        assert "briscola resume" in render(refusal)
