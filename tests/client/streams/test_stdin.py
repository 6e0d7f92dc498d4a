import json
import subprocess
import sys

import pytest

from briscola_client.streams.stdin import MAX_LINE

PRELUDE = """
import asyncio, json, os, sys
from briscola_client.streams.stdin import lines
async def read():
    return [line async for line in lines()]
"""


def python(script):
    return [sys.executable, "-c", PRELUDE + script]


def lines_of(**options):
    done = subprocess.run(python("print(json.dumps(asyncio.run(read())))"), capture_output=True, **options)
    assert done.stderr == b""
    return json.loads(done.stdout)


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        pytest.param(b"\xef\xbb\xbfone\r\n\r\n\xff\xc3\xb1\nlast", ["one", "", "\ufffdñ", "last"], id="untidy"),
        pytest.param("uno\r\nmás\r\n".encode("utf-16"), ["uno", "más"], id="utf-16"),
        pytest.param(("x" + "ñ" * 2**20 + "\nnext\n").encode(), ["x" + "ñ" * (MAX_LINE - 1), "next"], id="long"),
        pytest.param(b"", [], id="empty"),
    ],
)
def test_lines_come_through_a_pipe_however_they_are_written(data, expected):
    assert lines_of(input=data) == expected


def test_lines_come_from_a_file(tmp_path):
    (tmp_path / "moves").write_bytes(b"1\n2\n")
    with (tmp_path / "moves").open("rb") as file:
        assert lines_of(stdin=file) == ["1", "2"]


def test_a_read_that_is_given_up_loses_no_line_and_does_not_hold_the_exit():
    script = """
async def first(wait_s):
    try:
        return await asyncio.wait_for(anext(lines()), wait_s)
    except TimeoutError:
        return "nothing"
for wait_s in (0.01, 60, 60, 0.01):
    print(asyncio.run(first(wait_s)), flush=True)
"""
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(python(script), text=True, **pipes) as process:
        assert process.stdout.readline() == "nothing\n"
        process.stdin.write("one\ntwo\n")
        process.stdin.flush()
        assert process.wait(60) == 0
        assert (process.stdout.read(), process.stderr.read()) == ("one\ntwo\nnothing\n", "")


def test_a_native_module_loads_while_a_line_is_awaited():
    """On Windows, numpy's import touches standard input, and would wait there behind our read."""
    script = """
async def main():
    reading = asyncio.ensure_future(anext(lines()))
    await asyncio.sleep(0.2)
    import numpy
    print("imported", flush=True)
    print(await reading)
asyncio.run(main())
"""
    with subprocess.Popen(python(script), text=True, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdout.readline() == "imported\n"
        assert process.communicate("line\n", 60)[0] == "line\n"
