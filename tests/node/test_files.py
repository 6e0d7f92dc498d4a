import errno
import os
import sys
import threading
from pathlib import Path
from types import SimpleNamespace

import pytest

from briscola_node import files
from briscola_node.refusal import Refusal


def refuse_to_replace(monkeypatch, times):
    """As Windows does while a scanner has the file open."""
    replace, refusals = Path.replace, iter(range(times))

    def refusing(source, target):
        if next(refusals, None) is not None:
            raise PermissionError(errno.EACCES, "Access is denied")
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", refusing)


def test_a_file_is_read_up_to_its_limit_and_refused_past_it(tmp_path):
    (path := tmp_path / "file").write_bytes(bytes(2048))
    assert files.read_whole(path, 2048) == bytes(2048)
    with pytest.raises(OSError) as raised:
        files.read_whole(path, 1024)
    assert str(files.unreadable(path, raised.value)) == f"{path} is too large: the limit is 1 KiB."


def test_a_save_waits_out_a_few_refusals(tmp_path, monkeypatch):
    refuse_to_replace(monkeypatch, 3)
    files.write_whole(tmp_path / "file", b"new")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"new"]


def test_a_save_waits_for_a_program_that_has_the_file_open(tmp_path):
    (path := tmp_path / "file").write_bytes(b"old")
    scanner = threading.Timer(0.1, path.open("rb").close)
    scanner.start()
    files.write_whole(path, b"new")
    scanner.join()
    assert path.read_bytes() == b"new"


def test_a_save_that_is_refused_for_good_says_so_and_keeps_the_old_file(tmp_path, monkeypatch):
    (tmp_path / "file").write_bytes(b"old")
    refuse_to_replace(monkeypatch, 10**9)
    monkeypatch.setattr(files, "_PATIENCE_S", 0.05)
    with pytest.raises(Refusal, match="cannot be written: Access is denied"):
        files.write_whole(tmp_path / "file", b"new")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


@pytest.mark.parametrize(("supported", "expected"), [(True, ["full"]), (False, ["full", "plain"])])
def test_a_mac_empties_the_drives_cache_where_its_file_system_can(monkeypatch, supported, expected):
    calls = []

    def fcntl(descriptor, command):
        calls.append(command)
        if not supported:
            raise OSError(errno.EINVAL, "Invalid argument")

    with monkeypatch.context() as patch:
        patch.setattr(files, "sys", SimpleNamespace(platform="darwin"))
        patch.setitem(sys.modules, "fcntl", SimpleNamespace(fcntl=fcntl, F_FULLFSYNC="full"))
        patch.setattr(os, "fsync", lambda descriptor: calls.append("plain"))
        files.sync(0)
    assert calls == expected
