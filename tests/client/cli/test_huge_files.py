"""A huge file costs one message at most, in a process that has too little memory to read it."""

import os
import struct
import zipfile
import zlib

import pytest

from briscola.v1 import profile_pb2 as pb
from briscola_client.coach import analysis
from briscola_node.limits import RECORD_BYTES
from tests.node.store.matches import make_home, won
from tests.nodes import BRISCOLA, LOOPBACK, run

HUGE = 2**32 - 1024
# Only Linux enforces the cap, and elsewhere such a file may really take up the disk.
linux = pytest.mark.only_on("linux")
CAPPED = ["sh", "-c", 'ulimit -d 2000000 && exec "$@"', "sh", *BRISCOLA]


def swell(path, size=HUGE):
    path.parent.mkdir(exist_ok=True)
    path.touch()
    os.truncate(path, size)
    return path


@pytest.fixture
def home(tmp_path):
    return make_home(tmp_path / "home")


@linux
@pytest.mark.parametrize(("name", "status"), [("preferences.json", 0), ("identity.json", 1)])
def test_a_file_that_cannot_be_made_again_is_named_with_its_limit(home, name, status):
    path = swell(home / name)
    done = run("profile", "--home", home, command=CAPPED)
    assert (done.returncode, done.stderr) == (status, f"{path} is too large: the limit is 256 KiB.\n")


@linux
@pytest.mark.long
def test_a_match_is_played_in_a_home_whose_other_files_are_huge(home, nodes):
    assert nodes.start("home", "play").finish()["reason"] == "played"
    match_id = "ab" * 32
    for name in (
        *("preferences.json", "player.token", "page.json", "guests.json", "ledger.sqlite", "journal.sqlite-wal"),
        *(f"journal.marks/{match_id}", f"records/{match_id}.briscola", f"interrupted/{match_id}.briscola"),
        f"tables/{match_id[:32]}.table",
    ):
        swell(home / name)
    assert nodes.start("home", "play", "--web", command=CAPPED).finish()["reason"] == "played"


@linux
@pytest.mark.long
def test_a_huge_journal_is_refused(home):
    swell(home / "journal.sqlite")
    done = run("resume", "--home", home, *LOOPBACK, command=CAPPED)
    assert done.returncode == 1 and "journal.sqlite" in done.stderr and len(done.stderr.splitlines()) == 1


@linux
@pytest.mark.long
@pytest.mark.parametrize("words", [["verify"], ["replay"], ["retry"], ["profile", "--import"]], ids=" ".join)
def test_a_huge_file_on_the_command_line_gets_one_message(home, tmp_path, words):
    with swell(path := tmp_path / "huge.briscola").open("r+b") as file:
        # A zip's two ends, which claim that all between them is its list of members.
        file.write(b"PK\3\4")
        file.seek(HUGE)
        file.write(struct.pack("<4s4H2LH", b"PK\5\6", 0, 0, 1, 1, HUGE, 0, 0))
    done = run(*words, path, "--home", home, command=CAPPED)
    assert (done.returncode, len(done.stderr.splitlines())) == (1, 1), done.stderr


def test_a_record_past_the_limit_is_named_and_left_out_of_an_export(home, tmp_path):
    sound, swollen = won(0).save(home), swell(won(1).save(home), RECORD_BYTES + 1)
    done = run("profile", "--export", tmp_path / "profile.zip", "--home", home)
    assert done.returncode == 0 and swollen.name in done.stderr
    with zipfile.ZipFile(tmp_path / "profile.zip") as exported:
        assert [name for name in exported.namelist() if "records" in name] == [f"records/{sound.name}"]


def test_a_kept_analysis_that_unpacks_past_the_limit_is_passed_over(home, monkeypatch):
    match = pb.PastMatch(match_id="ab", record=str(home / "records" / "ab.briscola"))
    kept = pb.Analysis(version=analysis.VERSION, replay=pb.Replay(frames=[pb.Frame(move="Ao")] * 1000))
    (home / analysis.FOLDER).mkdir()
    (home / analysis.FOLDER / "ab.analysis").write_bytes(zlib.compress(kept.SerializeToString()))
    assert len(analysis.kept(home, match, analysis.VERSION).frames) == 1000
    monkeypatch.setattr(analysis, "_MOST_BYTES", 1000)
    assert analysis.kept(home, match, analysis.VERSION) is None
