"""Small bots for tests, written out as files."""

import shlex
import sys
import textwrap

import psutil


def python_bot(folder, source, name="bot.py"):
    (folder / name).write_text(textwrap.dedent(source), encoding="utf-8")
    return str(folder / name)


def exec_bot(folder, on_turn="answer(turn['legal'][0])", on_event="pass", name="program.py"):
    """A JSON-lines program that runs one line of Python for each `event`, and another for each `turn`."""
    source = f"""
        import json, os, subprocess, sys, time
        events = []
        def answer(move, **more):
            print(json.dumps(dict(move=move, **more)), flush=True)
        for line in sys.stdin:
            events.append(event := json.loads(line))
            {on_event}
            if turn := event.get("turn"):
                {on_turn}
    """
    return "exec:" + shlex.join([sys.executable, "-I", "-S", python_bot(folder, source, name)])


def processes_under(folder):
    """The live processes whose command names something in the folder."""
    return [process for process in psutil.process_iter() if any(str(folder) in word for word in _command_of(process))]


def processes_left_under(folder):
    """Those that do not end. A process that has been killed takes a moment to go."""
    psutil.wait_procs(processes_under(folder), timeout=30)
    return processes_under(folder)


def _command_of(process):
    try:
        return process.cmdline()
    except (psutil.Error, OSError):  # Under Wine, asking a process that is just ending gives a plain OSError.
        return []
