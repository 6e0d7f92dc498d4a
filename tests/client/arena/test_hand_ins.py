"""What a class's folder is taken to hold. No bot runs here."""

import io
import json
import os
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from briscola_client.arena.entries import Field
from briscola_client.arena.hand_ins.unpacking import MOST_BYTES, MOST_FILES
from briscola_client.bots import check
from briscola_client.bots.spec import LONGEST_SOURCE
from briscola_node.refusal import Refusal
from tests.client.arena.running import FIRST, folder_of

PROGRAM = "process.stdin.resume()"


def zipped(files):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return packed.getvalue()


def notebook(*cells, outputs=()):
    code = [{"cell_type": "code", "metadata": {}, "source": cell, "outputs": list(outputs)} for cell in cells]
    text = {"cell_type": "markdown", "metadata": {}, "source": "My bot!"}
    return json.dumps({"cells": [text, *code], "metadata": {}, "nbformat": 4, "nbformat_minor": 2})


@pytest.fixture
def told():
    return []


@pytest.fixture
def entries(tmp_path, monkeypatch, told):
    monkeypatch.chdir(tmp_path)
    with closing(Field(told.append, Path("class/results"))) as field:

        def find(files, *words):
            folder_of(tmp_path, files)
            return {entry.name: entry for entry in field.entries_in(words or ["class"])}

        yield find


def main_of(entry):
    with entry.hand_in.unpacked() as unpacked:
        return unpacked.main.relative_to(unpacked.folder).as_posix()


@pytest.mark.parametrize(
    "files, name, main",
    [
        ({"BO.PY": FIRST}, "BO", "BO.PY"),
        ({"ana.py.txt": FIRST}, "ana", "ana.py"),
        ({"ana.txt": FIRST}, "ana", "ana.py"),
        ({"ana.py": "\ufeff" + FIRST + "\r\n"}, "ana", "ana.py"),
        ({"ana/mybot.py": FIRST, "ana/utils.py": "", "ana/train.py": "from mybot import choose"}, "ana", "mybot.py"),
        ({"ana/main.py": f"import old\n{FIRST}", "ana/old.py": FIRST}, "ana", "main.py"),
        ({"ana/a/b/bot.py": FIRST, "ana/a/b/other.py": FIRST}, "ana", "a/b/bot.py"),
        ({"ana/bot.py": "from brain import *", "ana/brain.py": FIRST}, "ana", "bot.py"),
        ({"ana/bot.py": FIRST, "ana/old/bot.py": FIRST, "ana/backup.zip": "junk"}, "ana", "bot.py"),
        ({"ana/mine.py": FIRST, "ana/env/pyvenv.cfg": "", "ana/env/lib/x.py": FIRST}, "ana", "mine.py"),
        ({"ana/index.js": PROGRAM, "ana/cards.js": "", "ana/node_modules/x/bot.js": PROGRAM}, "ana", "index.js"),
        ({"ana/command.txt": "java Bot", "ana/bot.py": FIRST}, "ana", "command.txt"),
        ({"ana.zip": zipped({"x/bot.py": FIRST, "__MACOSX/x/._bot.py": "\0"})}, "ana", "ana/x/bot.py"),
        ({"ana.ZIP": zipped({"x\\": "", "x\\bot.py": FIRST})}, "ana", "ana/x/bot.py"),
        ({"ana/work.zip": zipped({"in.zip": zipped({"b.ipynb": notebook(FIRST)})})}, "ana", "work/in/b.py"),
        ({"ana.ipynb": notebook("!pip install x\n%matplotlib inline", "%%bash\nls", FIRST)}, "ana", "ana.py"),
        ({"ana.ipynb": notebook(f"%%writefile bot.py\n{FIRST}", "!briscola arena bot.py greedy")}, "ana", "bot.py"),
        ({"ana/bot.py": FIRST, "ana/plots.ipynb": "{"}, "ana", "bot.py"),
        ({"Go\u0301mez_12_assignsubmission_file_/m.py": FIRST}, "Gómez", "m.py"),
        (
            {"Bo Lee_12_assignsubmission_file_m.py": FIRST, "Bo Lee_12_assignsubmission_onlinetext_/t.html": ""},
            "Bo Lee",
            "m.py",
        ),
        ({"di_LATE_48213_9912345_bot-2.py": FIRST, "di_LATE_48213_9912346_old.py": FIRST}, "di", "bot.py"),
        ({f"HW 3_blee_attempt_2026-10-01-09-30-00{end}": FIRST for end in ("_bot.py", ".txt")}, "blee", "bot.py"),
    ],
    ids=lambda value: str(next(iter(value)))[:24] if isinstance(value, dict) else "",
)
def test_the_bot_is_found_in_a_hand_in_as_students_make_it(entries, files, name, main):
    found = entries(files)
    assert list(found) == [name] and main_of(found[name]) == main
    assert not found[name].is_python or found[name].cause is None


@pytest.mark.parametrize(
    "files, cause",
    [
        ({"eva/essay.txt": ""}, "No bot was found in it.*It has: essay.txt"),
        ({"eva.py": "def play(view): pass"}, r"a function choose\(view\)"),
        ({"eva.pdf": ""}, "It has: eva.pdf"),
        ({"eva.tar.gz": ""}, "It has: eva.tar.gz"),
        ({"eva/v1.py": FIRST, "eva/v2.py": FIRST}, "not clear which file is the bot: v1.py, v2.py"),
        ({"eva/a/bot.py": FIRST, "eva/b/bot.py": FIRST}, "not clear which file is the bot: a/bot.py, b/bot.py"),
        ({"eva/mine.py": FIRST, "eva/old/bot.py": FIRST}, "not clear"),
        ({"eva.zip": zipped({"bot.py": FIRST})[:-30]}, "eva.zip cannot be unpacked"),
        ({"eva.zip": zipped({"a/" * 900 + "bot.py": FIRST})}, "more than 50 deep"),
        ({"eva.ipynb": "[]"}, "is not a notebook"),
        ({"eva.zip": zipped({"bot.py": FIRST, "../../../out.py": ""})}, "leaves its folder: ../../../out.py"),
        ({"eva.zip": zipped({"bot.py": FIRST, "a\\..\\..\\out.py": ""})}, "leaves its folder"),
        ({"eva.zip": zipped({"bot.py": FIRST, "/out.py": ""})}, "leaves its folder"),
        ({"eva.zip": zipped({"bot.py": FIRST, "C:/out.py": ""})}, "leaves its folder"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_a_hand_in_that_cannot_play_says_why(entries, files, cause):
    (eva,) = entries(files).values()
    assert (eva.name, eva.has_bot) == ("eva", False)
    with pytest.raises(Refusal, match=cause):
        raise eva.cause


@pytest.mark.parametrize("files, digits, cause", [(MOST_FILES + 1, 1, "10000 files"), (300, 60_000, "is 16 MiB")])
def test_a_zip_with_too_long_a_list_of_files_is_refused(entries, files, digits, cause):
    packed = zipped({f"{number:0{digits}}": "" for number in range(files)})
    assert cause in str(entries({"eva.zip": packed})["eva"].cause)


def test_a_zip_that_would_unpack_past_the_limit_is_refused_by_what_it_declares(entries):
    packed = bytearray(zipped({"bot.py": FIRST}))
    size_at = packed.index(b"PK\1\2") + 24
    packed[size_at : size_at + 4] = (MOST_BYTES + 1).to_bytes(4, "little")
    assert "the limit is 256 MiB" in str(entries({"eva.zip": bytes(packed)})["eva"].cause)


@pytest.mark.only_on("linux", "darwin")  # Where a file of zeros takes no room.
@pytest.mark.parametrize("name", ["eva.py", "eva.js", "eva.zip", "eva.ipynb", "eva/model.bin"])
def test_a_huge_hand_in_or_bot_is_refused(entries, name):
    entries({name: FIRST})
    os.truncate(f"class/{name}", 4 << 30)
    assert "too large" in str(entries({})["eva"].cause)
    if name.endswith((".py", ".js")):
        with pytest.raises(Refusal, match="too large"):
            check(f"class/{name}")


@pytest.mark.only_on("linux", "darwin")
def test_a_link_reaches_neither_a_classmate_nor_the_results(entries):
    entries({"zoe.py": FIRST, "eva/bot.py": FIRST, "results/contest.json": ""})
    Path("class/eva/copy.txt").symlink_to("../zoe.py")
    Path("class/seed.json").symlink_to("results/contest.json")
    found = entries({})
    assert "leaves its folder: copy.txt" in str(found["eva"].cause) and found["zoe"].hand_in.shared == ()


def test_helpers_and_data_are_shared_and_nothing_else_is(entries, told):
    bots = {"ana.py": f"import statistics, utils\n{FIRST}", "flo.py": FIRST, "flo/bot.py": FIRST, "statistics.py": ""}
    shared = {"utils.py": "import deep", "deep.py": "", "_common.py": "", "weights.json": ""}
    hidden = ".git/config", "__MACOSX/bot.py", "__pycache__/a.pyc", "results/x", "_old/contest.json", "_old/games.jsonl"
    hidden += "_random.py", "numpy.so", "package.json"  # Each would change how a classmate's bot loads.
    found = entries(bots | shared | dict.fromkeys(hidden, ""), "class", "greedy")
    assert list(found) == ["ana", str(Path("class/flo")), str(Path("class/flo.py")), "statistics", "greedy"]
    assert {path.name for path in found["ana"].hand_in.shared} == set(shared) and not found["statistics"].has_bot
    assert told == ["These are no entries, and every entry may read them: deep.py, utils.py, weights.json"]


def test_a_classmate_who_is_only_mentioned_is_not_taken_for_a_helper(entries):
    assert list(entries({"ana.py": f'"""Ideas from eva."""\n{FIRST}', "eva.py": ""})) == ["ana", "eva"]


def test_namesakes_on_a_platform_are_told_apart_by_their_numbers(entries):
    files = {f"Ana_{number}_assignsubmission_file_/bot.py": FIRST for number in (1, 2)}
    assert list(entries(files)) == ["Ana (1)", "Ana (2)"]


@pytest.mark.parametrize(
    "files, names",
    [
        ({"bot.py": FIRST, "ana.py": FIRST}, ["ana", "bot", "greedy"]),
        ({"bot.py": f"import ana, bo\n{FIRST}", "ana.py": FIRST, "bo.py": FIRST}, ["ana", "bo", "bot", "greedy"]),
        ({"bot.py": "from brain import choose", "brain.py": FIRST, "notes.pdf": ""}, ["class", "greedy"]),
    ],
)
def test_a_folder_with_a_bot_py_is_a_class_if_it_holds_other_bots(entries, told, files, names):
    assert list(entries(files, "class", "greedy")) == names
    assert any("taken for a class" in line for line in told) == ("bot" in names)


@pytest.mark.parametrize("inside", ["", "Homework 3/"])
@pytest.mark.parametrize("others", [[], ["greedy"]])
def test_a_platforms_download_is_a_class_zipped_or_not(entries, inside, others):
    files = {f"{inside}Ana_1_assignsubmission_file_/bot.py": FIRST, f"{inside}Bo_2_assignsubmission_file_/b.py": FIRST}
    Path("download.zip").write_bytes(zipped(files))
    assert (
        list(entries(files, "download.zip", *others)) == list(entries({}, "class", *others)) == ["Ana", "Bo", *others]
    )


def test_one_students_zip_can_be_named_by_itself(entries):
    Path("ana.zip").write_bytes(zipped({"x/mine.py": FIRST, "x/train.py": "from mine import choose"}))
    found = entries({}, "ana.zip", "greedy")
    assert list(found) == ["ana.zip", "greedy"] and main_of(found["ana.zip"]) == "ana/x/mine.py"


def test_every_file_of_an_entry_and_each_shared_one_that_it_uses_counts_towards_its_version(entries):
    def changed_by(files):
        before, after = entries({}), entries(files)
        return [name for name in after if after[name].version != before[name].version]

    uses = {"ana/command.txt": "./run", "ana/run": "1", "bo.py": f"import _common\n{FIRST}", "_common.py": "'w.json'"}
    entries(uses | {"w.json": "1", "cy.ipynb": notebook(FIRST), "di.zip": zipped({"bot.py": FIRST, "data": "1"})})
    assert changed_by({"ana/run": "2"}) == changed_by({"ana/deep/data.bin": ""}) == ["ana"]
    assert changed_by({"w.json": "2"}) == changed_by({"_common.py": ""}) == ["bo"]
    assert changed_by({"di.zip": zipped({"bot.py": FIRST, "data": "2"})}) == ["di"]
    litter = {"notes.txt": "", "ana/.DS_Store": "", "di.zip": zipped({"data": "2", "bot.py": FIRST})}
    assert changed_by(litter | {"cy.ipynb": notebook(FIRST, outputs=[{"output_type": "stream", "text": "hi"}])}) == []


@pytest.mark.parametrize(
    "litter", [("pyvenv.cfg", "lib/site/bot.py"), ("contest.json", "games.jsonl", "reports/a.html")]
)
def test_a_bot_plays_from_a_folder_that_is_also_an_environment_or_holds_results(entries, litter):
    files = {"mine.py": FIRST} | dict.fromkeys(litter, FIRST)
    in_zip = zipped({f"work/{name}": text for name, text in files.items()})
    found = entries(
        {f"ana/{name}": text for name, text in files.items()}
        | {"bo.zip": in_zip, "cy.py": FIRST}
        | {f"only-litter/{name}": "" for name in litter}
    )
    assert {name: entry.cause for name, entry in found.items()} == dict.fromkeys(("ana", "bo", "cy"))
    assert found["ana"].version == entries({"di/mine.py": FIRST})["di"].version


def test_a_bots_file_over_the_limit_is_told_so_but_another_file_may_be_larger(entries):
    large = FIRST + "\n" * LONGEST_SOURCE
    found = entries({"ana/mine.py": large, "bo/mine.py": FIRST, "bo/weights.py": large, "bo/library.jar": large})
    assert "too large" in str(found["ana"].cause) and found["bo"].cause is None
