import asyncio
import os
import subprocess
import sys

import pytest

from briscola_client.text import language
from briscola_client.text.language import (
    _,
    card_name,
    get_language,
    ngettext,
    printable,
    render,
    set_language,
    the_card,
)
from briscola_node.refusal import Refusal, sentence


@pytest.mark.skipif(sys.platform == "win32", reason="with no variable set, Windows has a language of its own")
@pytest.mark.parametrize(
    ("variables", "code"),
    [
        ({}, "en"),
        ({"LANG": "es_AR.UTF-8"}, "es"),
        ({"LANG": "it"}, "it"),
        ({"LANG": "de_DE.UTF-8"}, "en"),
        ({"LANG": "es_ES", "LC_MESSAGES": "it_IT@euro"}, "it"),
        ({"LANG": "es_ES", "LC_ALL": ""}, "es"),
        ({"LANG": "es_ES", "LC_ALL": "C", "LANGUAGE": "it"}, "en"),
        ({"LANG": "ca_ES.UTF-8", "LANGUAGE": "ca:es:en"}, "es"),
    ],
)
def test_the_locale_chooses_the_language(monkeypatch, variables, code):
    for name in ("LANG", "LC_ALL", "LC_MESSAGES", "LANGUAGE"):
        monkeypatch.delenv(name, raising=False)
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    set_language(None)
    assert get_language() == code


def test_an_unknown_language_is_refused_and_changes_nothing():
    with pytest.raises(Refusal, match="en, es and it"):
        set_language("../fr")
    assert get_language() == "en"


@pytest.mark.parametrize(
    ("code", "names"),
    [
        ("en", ["Queen of coins", "the Jack of clubs", "the Ace of swords"]),
        ("es", ["Caballo de oros", "la Sota de bastos", "el As de espadas"]),
        ("it", ["Cavallo di denari", "il Fante di bastoni", "l'Asso di spade"]),
    ],
)
def test_cards_have_each_languages_own_names(code, names):
    set_language(code)
    assert [card_name("Qo"), the_card("Jb"), the_card("Ae")] == names


def test_counts_choose_singular_or_plural():
    set_language("it")
    assert [ngettext("{n} point", "{n} points", n) for n in (0, 1, 2)] == ["0 punti", "1 punto", "2 punti"]


def test_a_nodes_sentence_is_translated_with_its_card():
    set_language("es")
    assert render(sentence("You draw {card}.", card="the Jack of cups")) == "Robas la Sota de copas."


def test_a_systems_error_is_translated_with_its_refusal():
    set_language("it")
    refusal = Refusal("{path} cannot be read: {cause}.", path="Ace", cause="No such file or directory")
    assert render(refusal) == "Impossibile leggere Ace: il file o la cartella non esiste."


def test_a_sentence_from_a_later_version_shows_in_english_and_cannot_drive_the_terminal():
    set_language("es")
    assert render(sentence("New\x1b[2J {a} {b.__class__}", a="{a}\n")) == r"New\x1b[2J {a}\n {b.__class__}"


def test_control_codes_show_as_text_and_letters_stay():
    assert printable("José 👩‍👧\x1b]0;x\x07\x9b\u202e\udc80") == "José 👩‍👧" + r"\x1b]0;x\x07\x9b\u202e\udc80"


async def test_tasks_can_speak_different_languages_at_once():
    async def title(code):
        with language.speaking(code):
            await asyncio.sleep(0)
            return _("How to play")

    assert await asyncio.gather(title("es"), title("it"), title("xx")) == [
        "Cómo se juega",
        "Come si gioca",
        "How to play",
    ]


def test_translating_an_error_imports_no_protobuf():
    script = (
        "import sys; from briscola_client.text.language import *; set_language('es');"
        "render(Refusal('Type yes or no.')); sys.exit('google.protobuf' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


@pytest.mark.parametrize(
    ("encoding", "shown"), [("ascii", b'Senor "Ca" ?...'), ("latin-1", b"\xbfSe\xf1or \xabC\xe0\xbb ?...")]
)
def test_output_is_respelled_for_a_terminal_that_lacks_letters(encoding, shown):
    script = (
        f"from briscola_client.streams.stdout import *; respell_where_needed(); print({'¿Señor «Cà» 王…'!a}, end='')"
    )
    done = subprocess.run(
        [sys.executable, "-c", script], env=os.environ | {"PYTHONIOENCODING": encoding}, capture_output=True
    )
    assert (done.stdout, done.stderr) == (shown, b"")
