import json

import pytest

from tests.node.store.matches import lost, won


@pytest.fixture
def records(tmp_path):
    """Two sound ones, with one that is cut off between them."""
    (cut := tmp_path / "cut.briscola").write_bytes(won(2).record()[:100])
    return won(0).save(tmp_path), cut, lost(1).save(tmp_path)


def test_one_record_is_reported_without_its_name(briscola, records, tmp_path):
    sound, cut = (briscola("verify", path, home=tmp_path) for path in records[:2])
    assert (sound.returncode, sound.stdout.splitlines()[0]) == (0, "The record is sound.")
    assert (cut.returncode, cut.stdout, cut.stderr) == (1, "", "The record is cut off.\n")


def test_many_records_are_each_named_and_a_bad_one_stops_none(briscola, records, tmp_path):
    result = briscola("verify", *records, home=tmp_path)
    heads = [line for line in result.stdout.splitlines() if not line.startswith("  ")]
    assert heads == [*(f"{path}: The record is sound." for path in records[::2]), "Sound records: 2 of 3."]
    assert (result.returncode, result.stderr) == (1, f"{records[1]}: The record is cut off.\n")


def test_many_records_in_json_are_one_line_each_as_alone_but_for_the_file(briscola, records, tmp_path):
    together = briscola("verify", *records, "--json", home=tmp_path).stdout.splitlines()
    for path, line in zip(records, together, strict=True):
        alone = json.loads(briscola("verify", path, "--json", home=tmp_path).stdout)
        assert "file" not in alone and json.loads(line) == alone | {"file": str(path)}


def test_a_star_that_the_shell_left_is_expanded(briscola, records, tmp_path):
    result = briscola("verify", tmp_path / "records" / "*.briscola", home=tmp_path)
    assert (result.returncode, result.stdout.splitlines()[-1]) == (0, "Sound records: 2 of 2.")
    assert "cannot be read" in briscola("verify", tmp_path / "*.none", home=tmp_path).stderr
