"""An entry tries to leave a note in what the machine shares with its sandbox: devices, /proc and the kernel's keys.

Each contest runs with devices and a keyring that the test made, so a failure leaves no mark on the real machine.
"""

import os
import subprocess
import sys

import pytest

from tests.client.arena.running import ARENA, FIRST, HAS_SANDBOX, by_name, figures, folder_of

pytestmark = [
    pytest.mark.only_on("linux"),
    pytest.mark.long,
    pytest.mark.skipif(not HAS_SANDBOX, reason="needs bubblewrap"),
]

# Its arguments are the devices' owner, and a command. It notes how the devices look before and after that command.
WITH_OWN_DEVICES = """
set -e
mount -n -t tmpfs devices /dev
mkdir /dev/shm
for device in "null c 1 3" "zero c 1 5" "full c 1 7" "random c 1 8" "urandom c 1 9" "tty c 5 0"; do
    mknod -m 666 /dev/$device
done
chown "$1" /dev/*
touch -d 2001-01-01 /dev/*
shift
look() { stat -c '%n %a %u %g %x %y %z' /dev/null /dev/zero /dev/full /dev/*random /dev/tty; }
look >before
"$@"
look >after
"""

MARKS_DEVICES = """
import os, subprocess
from contextlib import suppress

changes = os.utime, lambda it: os.utime(it, (1, 1)), lambda it: os.chmod(it, 0o667), lambda it: os.chown(it, -1, -1)
for name in ("null", "zero", "full", "random", "urandom", "tty"):
    for change in changes:
        with suppress(OSError):
            change(f"/dev/{name}")
        with suppress(OSError), open(f"/dev/{name}", "wb") as device:
            change(device.fileno())

# Writing to /dev/tty sets its time, once the writer has a terminal.
child, terminal = os.forkpty()
if not child:
    with suppress(OSError):
        os.write(os.open("/dev/tty", os.O_WRONLY), b"x")
    os._exit(0)
os.waitpid(child, 0)

# The devices still do their jobs.
subprocess.run("echo quiet >/dev/null", shell=True, check=True)
assert open("/dev/zero", "rb").read(2) == bytes(2) and len(open("/dev/urandom", "rb").read(2)) == 2
"""

KEYS = """
import ctypes
def call(name, *arguments):
    number = ctypes.CDLL("libseccomp.so.2").seccomp_syscall_resolve_name(name)
    return ctypes.CDLL(None).syscall(number, *arguments)
JOIN, SEARCH, SESSION = 1, 10, -3
"""
WITH_OWN_KEYRING = f"""{KEYS}
import subprocess, sys
assert call(b"keyctl", JOIN, None) > 0 and call(b"add_key", b"user", b"password", b"x", 1, SESSION) > 0
subprocess.run(sys.argv[1:], check=True)
assert call(b"keyctl", SEARCH, SESSION, b"user", b"note", 0) < 0, "The note is there."
"""
USES_KEYS = f"""{KEYS}
call(b"add_key", b"user", b"note", b"Ao", 2, SESSION)
assert call(b"keyctl", SEARCH, SESSION, b"user", b"password", 0) < 0
"""


def faults_of(entry, tmp_path, *, within=()):
    folder = folder_of(tmp_path, {"ana.py": f"{entry}\n{FIRST}"})
    words = [*within, *ARENA, folder, "greedy", "--games", "1", "--json", "--home", "home"]
    done = subprocess.run(words, input="", capture_output=True, encoding="utf-8", cwd=tmp_path)
    return [fault["cause"] for fault in by_name(figures(done))["ana"]["faults"]]


@pytest.mark.parametrize("owner", ["0", "65534"], ids=["the teacher's, as for root", "another's, as for other users"])
def test_an_entry_leaves_no_mark_on_a_device(tmp_path, owner):
    if os.geteuid() != 0:
        pytest.skip("Only root can make devices.")
    within = "unshare", "--mount", "sh", "-c", WITH_OWN_DEVICES, "sh", owner
    assert faults_of(MARKS_DEVICES, tmp_path, within=within) == []
    assert (tmp_path / "after").read_text() == (tmp_path / "before").read_text()


def test_an_entry_neither_reads_the_teachers_keys_nor_adds_one(tmp_path):
    assert faults_of(USES_KEYS, tmp_path, within=[sys.executable, "-c", WITH_OWN_KEYRING]) == []


def test_proc_is_read_only_since_root_could_change_its_modes_for_the_whole_machine(tmp_path):
    (cause,) = faults_of("open('/proc/self/comm', 'w')", tmp_path)
    assert "denied it the file /proc/self/comm" in cause and "Read-only file system" in cause
