"""When one of these fails, run scripts/update_catalogues.py and fill in the entries at the end of each .po file."""

import re

import pytest

from briscola_client.plain.vocabulary import COMMANDS, command_in, folded, is_choice
from briscola_client.text.language import _, card_name, catalogue, speaking
from briscola_node.rules import CARDS
from scripts.update_catalogues import TRANSLATED, javascript_messages, messages, python_messages, read, refusals

each_language = pytest.mark.parametrize("code", TRANSLATED)


def forms(message):
    return [message] if isinstance(message, str) else list(message)


@pytest.fixture(scope="module")
def in_source():
    return {form for message in messages() for form in forms(message)}


@each_language
def test_every_message_is_translated(code, in_source):
    assert sorted(in_source - set(catalogue(code))) == []


@each_language
def test_no_translation_outlives_its_message(code, in_source):
    assert sorted(set(catalogue(code)) - in_source) == []


@each_language
def test_translations_keep_their_placeholders_and_flags(code):
    def marks(text):
        return set(re.findall(r"\{\w*\}|%\(\w+\)[sr]|%[sr]|(?<![\w-])--[a-z-]+", text))

    assert {english: text for english, text in catalogue(code).items() if marks(english) != marks(text)} == {}


@each_language
def test_the_game_reads_a_catalogue_as_babel_does(code):
    entries = [entry for entry in read(code) if entry.id]
    pairs = (pair for entry in entries for pair in zip(forms(entry.id), forms(entry.string), strict=True))
    assert catalogue(code) == {english: text for english, text in pairs if text}


@each_language
def test_each_card_has_a_name_of_its_own(code):
    with speaking(code):
        assert len(set(map(card_name, CARDS))) == 40


@each_language
def test_each_translated_command_can_be_typed(code):
    with speaking(code):
        for command in COMMANDS:
            word = _(command.usage).split()[0]
            assert command_in(word) == command_in(folded(word)) == command_in(command.verb) == (command.verb, "")
            assert len(_(command.usage).split()) == len(command.usage.split())
            assert not is_choice(word)


def test_messages_are_found_wherever_python_may_put_them():
    source = b"""
_("a " "b", x=language._("nested"))
raise errors.IllegalMove("yes" if x else "no")
print(f"{ngettext('one', 'many', n)}", _(variable), other("not this"))
"""
    assert list(python_messages(source, {"_", *refusals()})) == ["a b", "nested", "yes", "no", ("one", "many")]


def test_messages_are_found_wherever_javascript_may_put_them():
    source = b"""f(_("a {x}", {x: _('nested')}), `${N_("b")}`, ngettext("one", "many", n), _(variable), other("c"))"""
    assert set(javascript_messages(source)) == {"a {x}", "nested", "b", ("one", "many")}
