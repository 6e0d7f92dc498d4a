import json

import pytest

from briscola_client.preferences import FILE, Preferences, load, save
from briscola_node.refusal import Refusal


def test_choices_are_remembered(tmp_path):
    chosen = Preferences("Iñaki", "es", switch_at_once=True)
    save(tmp_path / "new", chosen)
    assert load(tmp_path / "new") == chosen
    assert [path.name for path in (tmp_path / "new").iterdir()] == [FILE]


@pytest.mark.parametrize("content", [b"", b"\xff{", b"[]", b'{"name": 7, "language": ["es"], "switch_at_once": "no"}'])
def test_a_damaged_file_gives_the_defaults(tmp_path, content):
    (tmp_path / FILE).write_bytes(content)
    assert load(tmp_path) == Preferences()


def test_what_a_later_version_stored_is_kept(tmp_path):
    (tmp_path / FILE).write_text('{"version": 2, "name": "Ana", "deck": "napoletane"}')
    save(tmp_path, Preferences("Bo"))
    assert (
        json.loads((tmp_path / FILE).read_text()).items() >= {"version": 2, "name": "Bo", "deck": "napoletane"}.items()
    )


def test_a_home_that_cannot_be_written_is_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(Refusal, match=r"file.preferences\.json cannot be written"):
        save(tmp_path / "file", Preferences("Ana"))
