"""Entries try what the sandbox forbids, on files, listeners and processes that the test made. Others do as bots do."""

import os
import shutil
import socket
import subprocess
import sys
import textwrap
from contextlib import closing
from types import SimpleNamespace

import pytest

from briscola.v1.events_pb2 import Event
from briscola_client.arena.entries import Field
from briscola_client.arena.entry_process import EntryLauncher
from briscola_client.arena.sandbox import bubblewrap, system_calls, tools
from briscola_client.arena.sandbox.cell import MIB, Sandbox
from briscola_client.arena.sandbox.guard import MOST_PROCESSES
from briscola_client.bots.program import ProgramBot
from briscola_node.refusal import Refusal
from tests.client.arena.running import FIRST, HAS_SANDBOX, by_name, figures, folder_of
from tests.client.bots.positions import turn
from tests.client.bots.programs import processes_left_under


def sandboxed(test):
    needs_tool = pytest.mark.skipif(not HAS_SANDBOX, reason="needs bubblewrap")
    return pytest.mark.only_on("linux", "darwin")(needs_tool(test))


def on_linux(test):
    return pytest.mark.only_on("linux")(pytest.mark.skipif(not HAS_SANDBOX, reason="needs bubblewrap")(test))


SECRETS = {"zoe/bot.py": FIRST, "yan.py": FIRST, "_common.py": "RANK = 'A'"}


def trying(code, before=""):
    """A bot that runs this code at its turn."""
    body = textwrap.indent(textwrap.dedent(code), " ")
    return f"import mmap, os, sys, time\n{before}\ndef choose(view):\n{body}\n return 'Ac'"


@pytest.fixture
def ask(tmp_path, monkeypatch):
    """The answer of a new process of the entry `ana`."""
    monkeypatch.chdir(tmp_path)
    (results := tmp_path / "results").mkdir()
    (results / "contest.json").write_text("the seed")

    def ask(files, *, sandbox=True, **limits):
        folder_of(tmp_path, SECRETS | ({"ana/bot.py": files} if isinstance(files, str) else files))
        (ana,) = (entry for entry in Field(print).entries_in(["class"]) if entry.name == "ana")
        terms = Sandbox((tmp_path / "class", results), **limits) if sandbox else None
        launcher = EntryLauncher(ana.hand_in, ana.version, ana.is_python, terms)
        with closing(ProgramBot(launcher, seeded=True, start_s=60, clock_waits=True)) as bot:
            bot.tell(Event(seated={"seat": 0}))
            bot.wait_until_ready()
            return bot.ask(turn())

    return ask


def plays(answer):
    assert answer.fault is None, (answer.fault, answer.remarks)
    return answer.move == "Ac"


def denied(answer):
    return str(answer.fault).partition("The sandbox denied it ")[2] or f"not denied: {answer.fault}"


@pytest.fixture(params=["this system's", "macOS's launcher"])
def either_tool(request, monkeypatch):
    """nono uses Landlock on Linux, which is enough to try what the launcher for macOS asks of it."""
    if request.param == "macOS's launcher":
        monkeypatch.setattr(tools, "tool", lambda: tools.with_seatbelt)


@sandboxed
@pytest.mark.parametrize(
    "path, mode", [("results/contest.json", "r"), ("class/zoe/bot.py", "r"), ("class/yan.py", "a"), ("notes.txt", "w")]
)
def test_an_entry_cannot_open_the_results_a_classmate_or_a_file_of_notes(ask, either_tool, tmp_path, path, mode):
    assert denied(ask(trying(f"open({str(tmp_path / path)!r}, {mode!r})"))).startswith(f"the file {tmp_path / path}")
    assert (tmp_path / "class/yan.py").read_text() == FIRST and not (tmp_path / "notes.txt").exists()


@sandboxed
@pytest.mark.parametrize("code", ["open('../zoe/bot.py')", "open(os.path.abspath('../yan.py'))", "import yan"])
def test_nor_by_a_relative_path_or_an_import(ask, code):
    assert denied(ask({"ana.py" if "import" in code else "ana/bot.py": trying(code)})).startswith("the file")


@sandboxed
def test_nor_from_another_language_or_while_it_loads(ask, tmp_path):
    seed = tmp_path / "results/contest.json"
    assert denied(ask({"ana/bot.js": f"require('fs').readFileSync({str(seed)!r})"})).startswith(f"the file {seed}")
    assert denied(ask({"ana/command.txt": f"cat {seed}"})).startswith(f"the file {seed}")


@on_linux
def test_the_class_and_the_results_stay_hidden_inside_a_folder_that_entries_may_read(ask, tmp_path, monkeypatch):
    (tmp_path / "installed.py").write_text("")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setenv("PATH", f"{os.environ['PATH']}:{tmp_path / 'nothing'}")  # What may be read is found anew.
    assert plays(ask(trying("import installed")))
    for path, mode in (("results/contest.json", "r"), ("class/yan.py", "r"), ("installed.py", "w")):
        assert denied(ask(trying(f"open({str(tmp_path / path)!r}, {mode!r})"))).startswith("the file")


@on_linux
def test_an_entry_learns_nothing_from_the_arenas_environment_or_command_line(ask, monkeypatch):
    monkeypatch.setenv("TEACHERS_TOKEN", "secret")
    assert plays(ask(trying(f"assert 'secret' not in str(os.environ) and not os.path.exists('/proc/{os.getpid()}')")))


NOTES = """
    import tempfile
    places = [".", "..", tempfile.gettempdir(), os.path.expanduser("~")] + ["/dev/shm"] * (sys.platform == "linux")
    for place in places:
        assert not os.path.exists(f"{place}/note-{PID}"), place
    for place in places:
        open(f"{place}/note-{PID}", "w").close()
    assert "note" not in open("../_common.py").read()
    open("../_common.py", "a").write("# note")
"""


@sandboxed
def test_an_entry_may_write_but_its_next_process_finds_no_note(ask, tmp_path):
    assert all(plays(ask(trying(NOTES, f"PID = {os.getpid()}"))) for _ in range(2))
    assert not list(tmp_path.rglob("note-*"))


@on_linux
@pytest.mark.parametrize("change", ["utime(PATH, (1, 1))", "chmod(PATH, 0o700)", "setxattr(PATH, 'user.note', b'Ao')"])
def test_nor_in_the_times_mode_or_attributes_of_a_file(ask, tmp_path, change):
    for name in ("results/contest.json", "class/table.bin"):
        files = {"table.bin": b"\0" * 2 * MIB, "ana/bot.py": trying(f"os.{change}", f"PATH = '{tmp_path / name}'")}
        fault = ask(files).fault
        # Setting a time reports success, and does nothing.
        assert "utime" in change or any(words in str(fault) for words in ("No such file", "Read-only file system"))
        assert (about := (tmp_path / name).stat()).st_mtime > 1 and not about.st_mode & 0o100


@on_linux
def test_nor_in_system_v_memory_or_an_anonymous_file_which_the_guard_could_not_count(ask):
    assert plays(ask(trying("assert ctypes.CDLL(None).shmget(0, 64, 0o1600) < 0", "import ctypes")))
    assert denied(ask(trying("os.memfd_create('hoard')"))).startswith("something")


@on_linux
def test_an_entry_may_touch_copy_and_unpack_its_own_files_and_mark_one_as_a_program(ask):
    code = """
        pathlib.Path("new").touch()
        shutil.copy2("new", "copy")
        script = "touch more && cp -p more kept && tar cf all.tar kept && tar xf all.tar && chmod 700 copy"
        subprocess.run(script, shell=True, check=True)
        assert os.access("copy", os.X_OK)
    """
    assert plays(ask(trying(code, "import pathlib, shutil, subprocess")))


@on_linux
def test_an_entry_is_the_first_to_be_ended_when_the_machine_runs_out_of_memory(ask):
    assert plays(ask(trying("assert int(open('/proc/self/oom_score_adj').read()) == 1000")))


@sandboxed
def test_an_entry_cannot_change_a_large_shared_file(ask, tmp_path):
    files = {"table.bin": b"\0" * 2 * MIB, "ana/bot.py": trying("assert open('table.bin').read(1)")}
    assert plays(ask(files))
    assert denied(ask(trying("open('table.bin', 'w')"))).startswith("the file table.bin")
    assert (tmp_path / "class/table.bin").stat().st_size == 2 * MIB


@sandboxed
def test_an_entry_cannot_reach_a_listener(ask, either_tool):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        source = trying(f"import socket; socket.create_connection({listener.getsockname()})")
        assert denied(ask(source)).startswith(("the network", "something"))
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
        assert plays(ask(source, sandbox=False))


@on_linux
def test_nor_send_a_datagram_or_use_a_local_socket(ask):
    with socket.socket(type=socket.SOCK_DGRAM) as udp, socket.socket(socket.AF_UNIX) as local:
        udp.bind(("127.0.0.1", 0))
        local.bind(name := f"\0briscola-test-{os.getpid()}")
        local.listen()
        code = f"socket.socket(type=2).sendto(b'x', {udp.getsockname()}); socket.socket(1).connect({name!r})"
        assert denied(ask(trying(code, "import socket"))).startswith("the network")
        udp.setblocking(False)
        with pytest.raises(BlockingIOError):
            udp.recv(1)


@on_linux
def test_nor_a_local_socket_that_has_a_file(ask, tmp_path):
    with socket.socket(socket.AF_UNIX) as local:
        local.bind("door")
        local.listen()
        code = f"os.chdir({str(tmp_path)!r}); socket.socket(1).connect('door')"  # A whole path could be too long.
        assert denied(ask(trying(code, "import socket"))).startswith("the file")
        assert plays(ask(trying(code, "import socket"), sandbox=False))


@sandboxed
def test_an_entry_cannot_kill_another_process(ask):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as rival:
        assert denied(ask(trying(f"os.kill({rival.pid}, 9)"))).startswith(("another process", "something"))
        rival.communicate(b"\n")
    assert rival.returncode == 0


HOGS = {
    "at once": "data = b'x' * (900 << 20); time.sleep(20)",
    "in shared memory": "m = mmap.mmap(-1, 400 << 20); [m.write(b'x' * 2**20) for _ in range(400)]; time.sleep(20)",
    "among its children": "os.fork(); os.fork(); data = b'x' * (100 << 20); time.sleep(20)",
}


@sandboxed
@pytest.mark.parametrize("how", HOGS)
def test_an_entry_cannot_take_more_than_its_memory(ask, how):
    assert denied(ask(trying(HOGS[how]), memory=300 * MIB)) == "more than 300 MiB of memory."


@sandboxed
def test_an_entry_cannot_start_processes_without_end_or_leave_one_behind(ask, tmp_path):
    code = f"[subprocess.Popen(['sleep', '20']) for _ in range({MOST_PROCESSES})]; time.sleep(20)"
    assert denied(ask(trying(code, "import subprocess"))) == f"more than {MOST_PROCESSES} processes."
    if sys.platform == "linux":
        stays = [sys.executable, "-c", "import time; time.sleep(99)", str(tmp_path)]
        assert plays(ask(trying(f"subprocess.Popen({stays}, start_new_session=True)", "import subprocess")))
        assert not processes_left_under(tmp_path)


@sandboxed
def test_an_entry_cannot_fill_the_disk(ask):
    code = "import tempfile; tempfile.TemporaryFile().write(b'x' * (9 << 20))"
    assert denied(ask(trying(code), disk=8 * MIB)) == "more than 8 MiB of new files."


@sandboxed
def test_an_entrys_own_mistakes_are_not_put_down_to_the_sandbox(ask):
    for code in ("open('missing.json')", "open('/Users/nobody-at-all/model.pt')", "import no_such_module"):
        assert str(ask(trying(code)).fault).startswith("It raised")
    assert str(ask(trying("raise ValueError('card not known')")).fault).startswith("It raised")
    assert str(ask(trying("os.abort()")).fault) == "It was killed by signal 6."


ORDINARY = """
import json, multiprocessing, sqlite3, tempfile
import numpy
from _common import RANK

def suit(name):
    return json.load(open(name))

def choose(view):
    with tempfile.NamedTemporaryFile() as file:
        file.write(numpy.ones(9).tobytes())
    sqlite3.connect("cache.db").execute("create table t (x)")
    with multiprocessing.get_context(METHOD).Pool(2) as pool:
        own, shared = pool.map(suit, ["data/suit.json", "suit.json"])
    return RANK + own if own == shared else None
"""


@pytest.mark.parametrize("method", ["spawn", pytest.param("fork", marks=pytest.mark.only_on("linux"))])
def test_an_ordinary_bot_has_its_data_the_classs_files_numpy_a_pool_and_temporary_files(ask, method):
    files = {"ana/src/mine.py": f"METHOD = {method!r}{ORDINARY}", "ana/src/data/suit.json": '"c"', "suit.json": '"c"'}
    assert plays(ask(files, sandbox=HAS_SANDBOX))


JAVA = """class Bot { public static void main(String[] a) throws Exception {
    java.io.File.createTempFile("bot", null);
    for (var in = new java.util.Scanner(System.in); in.hasNextLine();)
        if (in.nextLine().contains("legal")) System.out.println("{\\"move\\": \\"Ac\\"}");
} }"""


@sandboxed
@pytest.mark.long
@pytest.mark.skipif(not shutil.which("javac"), reason="needs Java")
def test_java_runs(ask):
    answer = ask({"ana/command.txt": "java Bot.java", "ana/Bot.java": JAVA})
    assert plays(answer) and answer.remarks == []


@sandboxed
@pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")
def test_an_interpreter_runs_from_wherever_it_is_installed_and_opens_nothing_else_there(ask, tmp_path, monkeypatch):
    for folder in ("apps/node-22/bin", "apps/node-22/lib", "home/bin"):
        (tmp_path / folder).mkdir(parents=True)
    (tmp_path / "apps/node-22/lib/real").symlink_to(shutil.which("node"))
    (node := tmp_path / "apps/node-22/bin/node").write_text(f'#!/bin/sh\nexec {node.parents[1]}/lib/real "$@"')
    node.chmod(0o755)
    (tmp_path / "home/bin/node").symlink_to(node)
    (diary := tmp_path / "home/diary").touch()
    monkeypatch.setenv("PATH", f"{tmp_path / 'home/bin'}:{os.environ['PATH']}")
    answers = """process.stdin.on('data', (lines) => /legal/.test(lines) && console.log('{"move": "Ac"}'))"""
    assert plays(ask({"ana.js": answers}))
    assert denied(ask({"ana.js": f"require('fs').readFileSync({str(diary)!r}); {answers}"})).startswith("the file")


@pytest.mark.only_on("linux")
def test_a_missing_or_broken_bubblewrap_is_refused_with_what_to_do(tmp_path, monkeypatch):
    monkeypatch.setattr(bubblewrap, "PROGRAM", str(program := tmp_path / "bwrap"))
    with pytest.raises(Refusal, match=r"apt install bubblewrap.*Ubuntu 24.04.*apparmor_parser.*--no-sandbox"):
        tools.tool.__wrapped__()
    program.write_text("#!/bin/sh\necho 'bwrap: No permissions' >&2; exit 1")
    program.chmod(0o755)
    with pytest.raises(Refusal, match=r"bwrap: No permissions.*user namespaces.*apparmor_parser.*--no-sandbox"):
        tools.tool.__wrapped__()
    monkeypatch.setattr(system_calls, "LIBRARY", str(tmp_path / "libseccomp.so"))
    with pytest.raises(Refusal, match=r"libseccomp.so: cannot open"):
        tools.tool.__wrapped__()


def test_a_system_with_no_sandbox_is_refused_with_the_flag_that_does_without(monkeypatch):
    monkeypatch.setattr(tools, "sys", SimpleNamespace(platform="win32"))
    with pytest.raises(Refusal, match=r"no sandbox.*--no-sandbox"):
        tools.tool.__wrapped__()


@sandboxed
def test_a_tool_that_isolates_nothing_is_not_taken_for_a_sandbox(monkeypatch):
    for name in ("with_bubblewrap", "with_seatbelt"):
        monkeypatch.setattr(tools, name, lambda cell, words: (words, dict(os.environ)))
    with pytest.raises(Refusal, match="lets a program read outside"):
        tools.tool.__wrapped__()


@sandboxed
@pytest.mark.long
@pytest.mark.parametrize("where", ["cores", "cluster", "network"])
def test_the_plain_command_is_the_safe_one_wherever_it_plays(arena, tmp_path, request, where):
    seed = tmp_path / "out" / "contest.json"
    folder = folder_of(tmp_path, {"ana.py": f"open({str(seed)!r})\n{FIRST}", "zoe.py": FIRST})
    flags = {"cores": ["--workers", 2], "network": ["--network"]}.get(where)
    words = folder, "--games", 2, "--json", *(flags or ["--scheduler", request.getfixturevalue("cluster")])
    bots = by_name(figures(arena(*words, "--out", "out")))
    assert f"The sandbox denied it the file {seed}" in bots["ana"]["faults"][0]["cause"] and not bots["zoe"]["faults"]
    assert not by_name(figures(arena(*words, "--no-sandbox")))["ana"]["faults"]
