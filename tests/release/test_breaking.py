"""What `buf breaking` guards. CI compares the protocol with the release's, and these tests with edited copies."""

import shutil
import subprocess
from pathlib import Path

import pytest

PROTOS = Path(__file__).parents[2] / "protos"
HEADER = 'syntax = "proto3";\npackage briscola.v1;\n'


@pytest.fixture
def copies(tmp_path):
    """The folders of the .proto files before and after a change."""
    if not shutil.which("buf"):
        pytest.skip("there is no buf on PATH")
    for name in ("before", "after"):
        shutil.copytree(PROTOS, tmp_path / name, ignore=shutil.ignore_patterns("*.py", "*.pyi", "__pycache__"))
    return tmp_path / "before" / "briscola" / "v1", tmp_path / "after" / "briscola" / "v1"


def complaints(before, after):
    command = ["buf", "breaking", "after", "--against", "before", "--error-format", "json"]
    done = subprocess.run(command, cwd=before.parents[2], capture_output=True, encoding="utf-8")
    assert done.returncode in (0, 100) and '"COMPILE"' not in done.stdout, done.stdout + done.stderr
    return done.stdout


def replace(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), encoding="utf-8")


def append(path, text):
    path.write_text((path.read_text(encoding="utf-8") if path.exists() else HEADER) + text, encoding="utf-8")


@pytest.mark.parametrize(
    ("file", "old", "new", "rule"),
    [
        ("player", "rpc Leave(", "rpc Depart(", "RPC_NO_DELETE"),
        ("events", "string guest_url = 7;", "reserved 7;", "FIELD_NO_DELETE"),
        ("events", "string guest_url = 7;", "string guests_url = 7;", "FIELD_SAME_NAME"),
        ("transcript", "Settings settings =", "bytes settings =", "FIELD_SAME_TYPE"),
        ("journal", "uint64 missed_ms = 8;", "", "FIELD_NO_DELETE"),
        ("keeping", "StoredScore score = 8;", "", "FIELD_NO_DELETE_UNLESS_NUMBER_RESERVED"),
        ("keeping", "uint32 won = 4;", "string won = 4;", "FIELD_SAME_TYPE"),
    ],
)
def test_a_change_to_the_player_service_or_to_a_stored_message_is_refused(copies, file, old, new, rule):
    replace(copies[1] / f"{file}.proto", old, new)

    assert f'"{rule}"' in complaints(*copies)


def test_internal_messages_may_move_change_and_go_and_a_tables_field_may_be_reserved(copies):
    before, after = copies
    append(before / "keeping.proto", "message Moved { uint32 changed = 1; bool gone = 2; }\nmessage Dropped {}\n")
    append(after / "table_link.proto", "message Moved { string changed = 1; }\n")
    append(before / "table.proto", "message Altered { uint32 changed = 1; bool gone = 2; }\nmessage Removed {}\n")
    append(after / "table.proto", "message Altered { string changed = 1; }\n")
    replace(after / "keeping.proto", "uint32 won = 4;", "reserved 4;")

    assert complaints(before, after) == ""
