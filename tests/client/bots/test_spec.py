"""The words that name a bot, and where a bot finds its files."""

import shutil
import sys
from contextlib import closing
from pathlib import Path

import pytest

from briscola.v1.events_pb2 import Event
from briscola_client.bots import check
from briscola_client.bots.program import open_bot
from briscola_node.refusal import Refusal
from tests.client.bots.positions import turn
from tests.client.bots.programs import exec_bot, python_bot

EXAMPLES = Path(__file__).parents[3] / "docs" / "examples"
READER = "import pathlib\ndef choose(view): return open('rank').read() + pathlib.Path('suit').read_text()"


def move_of(spec, folder):
    with closing(open_bot(spec, folder)) as bot:
        bot.tell(Event(seated={"seat": 0}))
        bot.wait_until_ready()
        answer = bot.ask(turn())
    assert answer.fault is None
    return answer.move


@pytest.mark.parametrize("spec", ["ana", "ana/", "ana/BOT.PY"])
def test_a_python_bot_finds_the_files_beside_it(tmp_path, spec):
    (ana := tmp_path / "ana").mkdir()
    python_bot(ana, READER, "BOT.PY")
    (ana / "rank").write_text("A")
    (ana / "suit").write_text("c")
    assert move_of(spec, tmp_path) == "Ac"


def test_a_named_file_still_finds_the_working_folders_files_first(tmp_path):
    (ana := tmp_path / "ana").mkdir()
    python_bot(ana, READER)
    for folder, card in ((ana, "Ac"), (tmp_path, "7o")):
        (folder / "rank").write_text(card[0])
        (folder / "suit").write_text(card[1])
    assert move_of("ana/bot.py", tmp_path) == "7o"


@pytest.mark.parametrize("form", ["{}", "\ufeff# Ana's bot\r\n\r\n  {}  \r\n", "exec:{}\n"])
def test_a_folder_may_give_its_command_which_runs_there(tmp_path, form):
    (ana := tmp_path / "ana").mkdir()
    exec_bot(ana, "answer(open('card').read())")
    (ana / "card").write_text("7o")
    (ana / "Command.txt").write_bytes(form.format(f'"{sys.executable}" program.py').encode())
    assert move_of("ana", tmp_path) == "7o"


def test_a_command_can_start_the_runner_of_python_files_itself(tmp_path):
    python_bot(tmp_path, "def choose(view): return view.legal[1]")
    (tmp_path / "command.txt").write_text(f'"{sys.executable}" -m briscola_client.bots.script bot.py --seeded')
    assert move_of(".", tmp_path) == "7o"


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")
def test_a_javascript_file_is_run_with_node():
    assert move_of("thrifty.js", EXAMPLES) == "2b"


@pytest.mark.parametrize(
    "spec, advice",
    [
        ("mine", 'write "mine.py"'),
        ("bot.rb", 'write "exec:'),
        ("empty", "holds no bot.py"),
        ("two", "one command"),
        ("gone.js", "Cannot read the bot gone.js"),
        ("x" * 5000, "A bot is easy"),
        ("", "A bot is easy"),
    ],
    ids=lambda word: word[:20],
)
def test_a_near_miss_is_told_the_right_form(tmp_path, spec, advice):
    for name in ("mine.py", "bot.rb"):
        (tmp_path / name).touch()
    for name in ("empty", "two"):
        (tmp_path / name).mkdir()
    (tmp_path / "two" / "command").write_text("make\n./bot\n")
    with pytest.raises(Refusal, match=advice):
        check(spec, tmp_path)
