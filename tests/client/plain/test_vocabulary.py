import pytest

from briscola_client.plain.vocabulary import cards_named, command_in, command_like, number_in, yes_or_no
from briscola_client.text.language import speaking

HAND = ["Ao", "Jo", "3b"]


@pytest.mark.parametrize(
    ("code", "line", "cards"),
    [
        ("en", "Ace of coins", ["Ao"]),
        ("en", " play the JACK. ", ["Jo"]),
        ("en", "3 of clubs", ["3b"]),
        ("en", "club", ["3b"]),
        ("en", "jo", ["Jo"]),
        ("en", "coins", ["Ao", "Jo"]),
        ("es", "la sota de oros", ["Jo"]),
        ("es", "10 de oros", ["Jo"]),
        ("es", "ace", ["Ao"]),
        ("it", "l'asso di denari", ["Ao"]),
        ("en", "ace of cups", []),
        ("en", "nice ace", []),
        ("en", "a", []),
        ("en", "the", []),
        ("en", "3", []),
    ],
)
def test_a_card_is_chosen_only_by_words_that_all_fit_it(code, line, cards):
    with speaking(code):
        assert cards_named(line, HAND) == cards


@pytest.mark.parametrize(
    ("line", "meant"),
    [
        ("SAY  Hola, Iñaki ", ("say", "Hola, Iñaki")),
        ("decir hola", ("say", "hola")),
        ("/Salir", ("quit", "")),
        ("?", ("help", "")),
        ("Rematch!", ("rematch", "")),
        ("¡Revancha!", ("rematch", "")),
        ("score?", ("score", "")),
        ("say: hi!", ("say", "hi!")),
        ("quit stalling", ("", "")),
        ("", ("", "")),
    ],
)
def test_commands_are_read_in_english_and_in_the_users_language(line, meant):
    with speaking("es"):
        assert command_in(line) == meant


def test_yes_and_no_are_understood_in_every_language():
    assert list(map(yes_or_no, ["Yes", "sí", "Sì!", "n", "1", ""])) == [True, True, True, False, None, None]


@pytest.mark.parametrize("line", ["3", " 3. ", "3)", "#3", "play 3", "Play card 3!", "juego la 3", "\uff13"])
def test_a_cards_number_is_read_however_it_is_dressed(line):
    assert number_in(line) == 3


@pytest.mark.parametrize("line", ["3 of clubs", "1 3", "1.3", "-3", "3b", "three", ""])
def test_a_line_that_says_more_than_a_number_is_not_one(line):
    assert number_in(line) is None


def test_a_slip_is_answered_with_the_command_that_it_resembles():
    with speaking("en"):
        assert list(map(command_like, ["remach", "quit stalling", "nonsense", ""])) == ["rematch", "quit", "", ""]
