import io
import json
import struct
import sys
import tracemalloc
import zipfile

import pytest

from briscola_client.local import open_player
from briscola_node.refusal import Refusal
from briscola_node.store.archive import open_archive
from briscola_node.store.home import hold_home
from tests.node.store.matches import lost, make_home, won


@pytest.fixture
def ana(tmp_path):
    home = make_home(tmp_path / "ana")
    (home / "preferences.json").write_text('{"version": 1, "name": "Ana"}')
    for game in won(0), won(1), lost(2):
        game.save(home)
    return home


@pytest.fixture
def exported(briscola, ana, tmp_path):
    file = tmp_path / "ana.zip"
    assert json.loads(briscola("profile", "--export", file, "--json", home=ana).stdout)["records"] == 3
    return file


def files(home):
    return {path: path.read_bytes() for path in home.rglob("*") if path.is_file() and path.name != "lock"}


def repacked(data, change, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(packed := io.BytesIO(), "w", method) as archive:
        for name, content in (members | change).items():
            archive.writestr(name, content)
    return packed.getvalue()


def test_an_imported_profile_is_the_one_that_was_exported(briscola, ana, exported, tmp_path):
    imported = briscola("profile", "--import", exported, "--json", home=tmp_path / "new")
    assert imported.stdout == briscola("profile", "--json", home=ana).stdout
    assert (json.loads(imported.stdout)["chips"], imported.stderr) == (1010, "Imported, with 3 new records.\n")
    assert (tmp_path / "new" / "preferences.json").read_bytes() == (ana / "preferences.json").read_bytes()
    assert sys.platform == "win32" or exported.stat().st_mode & 0o777 == 0o600


def test_importing_ones_own_profile_adds_the_matches_that_are_missing(briscola, exported, tmp_path):
    laptop = make_home(tmp_path / "laptop")
    won(0).save(laptop)
    won(7).save(laptop)
    before = files(laptop)
    result = briscola("profile", "--import", exported, "--json", home=laptop)
    assert (json.loads(result.stdout)["chips"], result.stderr) == (1020, "Imported, with 2 new records.\n")
    assert before.items() <= files(laptop).items()


@pytest.mark.parametrize(("answer", "replaced"), [(None, False), (b"\n", False), (b"", False), (b"Y\r\n", True)])
def test_another_players_profile_is_replaced_only_when_asked_and_is_kept(
    briscola, exported, tmp_path, monkeypatch, answer, replaced
):
    bo = make_home(tmp_path / "bo", "Bo")
    won(5).save(bo, keeper=1)
    profile, before = briscola("profile", "--json", home=bo).stdout, files(bo)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(answer or b""), encoding="utf-8"))
    monkeypatch.setattr(sys.stdin, "isatty", lambda: answer is not None)
    result = briscola("profile", "--import", exported, home=bo)
    assert "holds another player's profile" in result.stderr
    if replaced:
        assert "Chips: 1010" in result.stdout and str(bo / "replaced-1") in result.stderr
        assert briscola("profile", "--json", home=bo / "replaced-1").stdout == profile
    else:
        assert (result.returncode, files(bo)) == (1, before)


def test_an_export_overwrites_a_file_only_with_consent(briscola, ana, tmp_path):
    file = tmp_path / "thesis.txt"
    file.write_text("Chapter 1")
    assert "add --yes" in briscola("profile", "--export", file, home=ana).stderr
    assert file.read_text() == "Chapter 1"
    assert briscola("profile", "--export", file, "--yes", home=ana).returncode == 0
    assert zipfile.is_zipfile(file)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda data: data[: len(data) // 2], "damaged or cut off"),
        (lambda data: b"", "damaged or cut off"),
        (lambda data: data.replace(b"briscola record 1", b"briscola recorD 1"), "damaged or cut off"),
        (lambda data: b"Dear Ana", "is not a profile"),
        (lambda data: repacked(data, {"briscola-profile.json": '{"version": 3}'}), "newer Briscola"),
        (lambda data: repacked(data, {"identity.json": "{}"}), "damaged"),
        (lambda data: repacked(data, {"preferences.json": bytes(2**20)}), "is not a profile"),
    ],
)
def test_a_bad_file_gets_a_message_that_says_how_and_imports_nothing(briscola, exported, tmp_path, spoil, message):
    exported.write_bytes(spoil(exported.read_bytes()))
    result = briscola("profile", "--import", exported, home=tmp_path / "new")
    assert result.returncode == 1 and message in result.stderr
    assert not (tmp_path / "new").exists()


def test_a_name_in_the_file_never_chooses_where_a_record_is_written(briscola, exported, tmp_path):
    manifest = json.dumps({"version": 1, "records": 4})
    change = {"records/../../out.briscola": won(9).record(), "briscola-profile.json": manifest, "../note": "x"}
    exported.write_bytes(repacked(exported.read_bytes(), change))
    assert "Chips: 1020" in briscola("profile", "--import", exported, home=tmp_path / "new").stdout
    assert {path.name for path in tmp_path.iterdir()} == {"ana", "ana.zip", "new"}


def test_nothing_is_imported_under_a_running_node_or_exported_from_a_new_home(briscola, exported, tmp_path):
    with hold_home(tmp_path / "new"):
        assert "is using the home" in briscola("profile", "--import", exported, home=tmp_path / "new").stderr
    assert "no profile" in briscola("profile", "--export", tmp_path / "none.zip", home=tmp_path / "new").stderr


@pytest.mark.parametrize(
    "spoil", [lambda data: data[:300], lambda data: data[:-1] + b"?", lambda data: data.replace(b"d 1\n", b"d 3\n", 1)]
)
def test_a_backup_mends_a_damaged_record(briscola, ana, exported, spoil):
    record = min((ana / "records").iterdir())
    record.write_bytes(spoil(good := record.read_bytes()))
    assert record.name in briscola("profile", home=ana).stderr
    result = briscola("profile", "--import", exported, "--json", home=ana)
    assert f"{record.name} was damaged, and has been mended" in result.stderr
    assert (record.read_bytes(), json.loads(result.stdout)["problems"]) == (good, [])


def test_an_export_warns_of_a_damaged_record_which_never_replaces_a_sound_one(briscola, ana, tmp_path):
    record = min((ana / "records").iterdir())
    record.write_bytes((good := record.read_bytes())[:300])
    result = briscola("profile", "--export", tmp_path / "me.zip", home=ana)
    assert (result.returncode, result.stderr.count("\n")) == (0, 1) and f"{record.name} is damaged" in result.stderr
    record.write_bytes(good)
    briscola("profile", "--import", tmp_path / "me.zip", home=ana)
    assert record.read_bytes() == good


@pytest.mark.parametrize("field", ["seed", "certificate", "checksum"])
def test_a_backup_mends_its_players_damaged_identity_and_the_later_matches_stay(briscola, ana, exported, field):
    won(7).save(ana)
    good = (ana / "identity.json").read_text()
    (ana / "identity.json").write_text(json.dumps(json.loads(good) | {field: "00"}))
    assert "Chips: 1020" in briscola("profile", "--import", exported, home=ana).stdout
    assert (ana / "identity.json").read_text() == good


async def test_a_home_that_was_opened_and_never_played_in_takes_a_profile_unasked(briscola, ana, exported, tmp_path):
    async with open_player(new := tmp_path / "new") as player:
        await player.profile()
    (new / "preferences.json").write_text('{"name": "User"}')
    result = briscola("profile", "--import", exported, "--json", home=new)
    assert result.stderr == "Imported, with 3 new records.\n"
    assert result.stdout == briscola("profile", "--json", home=ana).stdout
    assert (new / "preferences.json").read_bytes() == (ana / "preferences.json").read_bytes()


@pytest.mark.parametrize("method", [zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA])
def test_a_file_that_lies_about_its_size_is_refused_without_unpacking_it(briscola, exported, tmp_path, method):
    size = 8 << 20
    data = repacked(exported.read_bytes(), {"briscola-profile.json": bytes(size)}, method)
    exported.write_bytes(data.replace(struct.pack("<I", size), struct.pack("<I", 30)))
    tracemalloc.start()
    try:
        result = briscola("profile", "--import", exported, home=tmp_path / "new")
        _, most = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert (result.returncode, most < size / 4) == (1, True) and "is damaged" in result.stderr


def test_no_damaged_byte_of_a_backup_changes_what_is_imported(exported):
    def unpacked():
        with open_archive(exported) as archive:
            return archive.player, archive.preferences, dict(archive.records())

    sound, data, refused = unpacked(), exported.read_bytes(), 0
    # The zip's own tables are at its two ends.
    for byte in [*range(150), *range(len(data) - 600, len(data))]:
        exported.write_bytes(data[:byte] + bytes([data[byte] ^ 1 << byte % 8]) + data[byte + 1 :])
        try:
            assert unpacked() == sound, byte
        except Refusal:
            refused += 1
    assert refused


def test_the_coachs_files_go_with_a_profile_and_no_other_name_is_written(briscola, ana, tmp_path):
    kept = {f"{'a' * 64}.analysis": b"chances" * 50_000, f"{'a' * 64}.2.signals": b"signals"}
    (ana / "coach").mkdir()
    for name, data in {**kept, "notes.txt": b"not the coach's"}.items():
        (ana / "coach" / name).write_bytes(data)
    briscola("profile", "--export", file := tmp_path / "ana.zip", home=ana)
    file.write_bytes(repacked(file.read_bytes(), {"coach/../stray.analysis": "x"}, zipfile.ZIP_STORED))
    assert briscola("profile", "--import", file, home=(new := tmp_path / "new")).returncode == 0
    assert {path.name: path.read_bytes() for path in (new / "coach").iterdir()} == kept
    assert not list(tmp_path.rglob("stray*"))
