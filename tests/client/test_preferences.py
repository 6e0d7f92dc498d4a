import json

import pytest

from briscola_client.preferences import FILE, LastMatch, Preferences, changed, load, problem, save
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


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'{\n"name": "Ana",\n}', "mistake near line 3"),
        (b"['Ana']", "mistake near line 1"),
        ('{"name": "Iñaki"}'.encode("cp1252"), "not UTF-8"),
    ],
)
def test_a_file_with_a_mistake_is_named_and_left_alone(tmp_path, content, cause):
    (tmp_path / FILE).write_bytes(content)
    assert str(tmp_path / FILE) in str(problem(tmp_path))
    with pytest.raises(Refusal, match=cause):
        save(tmp_path, Preferences("Bo"))
    assert (tmp_path / FILE).read_bytes() == content


def test_a_wrong_value_is_named_and_costs_no_other(tmp_path):
    (tmp_path / FILE).write_text('{"name": "Ana", "language": "ES", "switch_at_once": "yes"}')
    assert load(tmp_path) == Preferences("Ana", "es")
    assert "a value for switch_at_once that" in str(problem(tmp_path))
    (tmp_path / FILE).write_text(json.dumps({"name": "A" * 25}))
    assert "a value for name that" in str(problem(tmp_path))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_as_notepad_saves_it_is_no_problem(tmp_path, encoding):
    assert problem(tmp_path) is None
    (tmp_path / FILE).write_bytes('{\r\n"name": "Iñaki"\r\n}\r\n'.encode(encoding))
    assert (load(tmp_path), problem(tmp_path)) == (Preferences("Iñaki"), None)


def test_what_a_later_version_stored_is_kept(tmp_path):
    (tmp_path / FILE).write_text('{"version": 2, "name": "Ana", "felt": "blue"}')
    save(tmp_path, Preferences("Bo"))
    assert json.loads((tmp_path / FILE).read_text()).items() >= {"version": 2, "name": "Bo", "felt": "blue"}.items()


def test_a_home_that_cannot_be_written_is_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(Refusal, match=r"file.preferences\.json cannot be written"):
        save(tmp_path / "file", Preferences("Ana"))


def test_a_deck_that_the_page_does_not_have_is_reported_and_passed_over(tmp_path):
    (tmp_path / FILE).write_text('{"name": "Ana", "deck": "tarot"}')
    assert load(tmp_path) == Preferences("Ana")
    assert "a value for deck that" in str(problem(tmp_path))


def test_a_file_of_the_release_opens_whole_and_new_choices_join_it(tmp_path):
    (tmp_path / FILE).write_text('{"version": 1, "name": "Ana", "language": "it", "switch_at_once": true}')
    assert (load(tmp_path), problem(tmp_path)) == (Preferences("Ana", "it", switch_at_once=True), None)
    save(tmp_path, changed(load(tmp_path), {"speed": "fast", "hide_score": True, "last_match": {"bot": "easy"}}))
    save(tmp_path, changed(load(tmp_path), {"last_match": {"seats": 4, "couples": True}}))
    last_match = LastMatch(seats=4, couples=True, bot="easy")
    assert load(tmp_path) == Preferences("Ana", "it", True, speed="fast", hide_score=True, last_match=last_match)


@pytest.mark.parametrize(
    "change",
    [{"speed": 2}, {"muted": "yes"}, {"felt": True}, {"last_match": []}, {"last_match": {"seats": True}}],
)
def test_a_change_that_is_no_preference_is_refused(change):
    with pytest.raises(Refusal, match="not a preference"):
        changed(Preferences(), change)
