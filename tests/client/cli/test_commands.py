import pkgutil
import sys

import pytest

from briscola_client.cli import commands, main, parse
from tests.client.cli.mistakes import refused
from tests.nodes import LOOPBACK, run

COMMANDS = sorted({module.name for module in pkgutil.iter_modules(commands.__path__)} - {"home"})


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help_with_an_example(command, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([command, "--help"])
    assert f"Example: briscola {command}" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("words", "usage"),
    [
        (["help"], "briscola [-h]"),
        (["help", "host"], "briscola host"),
        (["--lang", "en", "help", "join"], "briscola join"),
    ],
)
def test_help_is_a_command_too(words, usage, capsys):
    with pytest.raises(SystemExit, match="0"):
        main(words)
    assert capsys.readouterr().out.startswith(f"usage: {usage}")


def test_seats_and_levels_may_be_given_in_everyday_words():
    everyday, exact = (
        parse(["play", *words.split()]) for words in ("--players 3 --against Hard", "--seats 3 --against expert")
    )
    assert (everyday.seats, everyday.against) == (exact.seats, exact.against) == (3, "expert")


def test_damaged_preferences_are_named_and_stop_nothing(tmp_path):
    (tmp_path / "preferences.json").write_text('{"name": "Ana",}')
    done = run("history", "--home", tmp_path)
    assert done.returncode == 0
    assert "preferences.json" in done.stderr


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        (["join", "abcdefgh"], 1, "mistyped"),
        (["join"], 1, "Discovery is off"),
        (["node", "--player-listen", "0"], 1, "HOST:PORT"),
        (["host", "--room", "pa\udcf1"], 1, "room"),
        (["resume"], 1, "no unfinished match"),
        (["host", "--bots", "2"], 1, "room for 1"),
        (["host", "--name", ""], 1, "1 to 24 characters"),
        (["play", "--seats", "3", "--couples"], 1, "Couples need 4"),
        (["play", "--bot", "missing.py"], 1, "missing.py"),
        (["play", "--turn-time", "nan"], 2, "not a number of seconds"),
        (["play", "--rounds", "-1"], 2, "not a whole number"),
        (["deal"], 2, 'no command "deal". Try: play, host'),
        (["hots"], 2, "Did you mean briscola host?"),
        (["play", "--seets=3"], 2, "Did you mean --seats? (see: briscola play --help)"),
        (["play", "couples"], 2, "Did you mean --couples?"),
        (["play", "--zzz"], 2, "unrecognized arguments: --zzz"),
        (["play", "--against", "good"], 2, "not easy, medium, hard"),
    ],
)
def test_a_mistake_gets_one_clear_line(words, status, message):
    assert message in refused(*words, *LOOPBACK, status=status)


def test_the_language_may_come_before_the_command():
    assert "partida" in refused("--lang", "es", "resume", *LOOPBACK)


def test_the_parser_imports_nothing_heavy():
    # --help builds every command's parser.
    code = "import sys, atexit; from briscola_client.cli import parse; atexit.register(lambda: print(*sys.modules))"
    loaded = run("-c", f"{code}; parse(['--help'])", command=[sys.executable]).stdout.split()
    assert "briscola_client.cli.commands.host" in loaded
    assert {"asyncio", "google.protobuf", "grpc", "numpy", "rich", "textual"}.isdisjoint(loaded)
