"""Runs a Python file's `choose` in a process where it can crash or hang alone. It answers as any program does."""

import builtins
import io
import json
import os
import sys
import threading
import time
import traceback
from binascii import unhexlify
from collections.abc import Callable
from contextlib import suppress
from itertools import islice
from pathlib import Path
from types import ModuleType
from typing import Any

from briscola.v1.events_pb2 import Event, Turn
from briscola_client.bots import dice
from briscola_client.bots.signals import MOST_SIGNALS
from briscola_client.bots.spec import END_OF_REMARKS, LONGEST_SOURCE
from briscola_node.files import read_whole

ORPHAN_CHECK_S = 0.5


def main(path: str, *, seeded: bool, hexadecimal: bool) -> None:
    # The pipes move to new descriptors, so that the bot's print() and input() cannot touch them.
    lines_in, lines_out = os.dup(0), os.dup(1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    is_busy = True

    def leave_if_orphaned() -> None:
        """A bot that is stuck in its own code never sees its input end. A blank line fails once nobody reads it."""
        with suppress(OSError):
            while True:
                time.sleep(ORPHAN_CHECK_S)
                if is_busy:
                    os.write(lines_out, b"\n")
        os._exit(0)

    threading.Thread(target=leave_if_orphaned, daemon=True).start()

    def send(**fields: object) -> None:
        os.write(lines_out, json.dumps(fields).encode() + b"\n")

    def send_fault(**fields: object) -> None:
        """The mark tells the reader of our standard error when it has all that the bot printed before this answer."""
        sys.stderr.flush()
        os.write(2, b"\n" + END_OF_REMARKS)
        send(**fields, marked=True)

    read = _from_hexadecimal if hexadecimal else _json_reader()
    if seeded:
        dice.fix_chance()
    choose, signals = _load(path)
    send(ready=True)
    is_busy = False
    for line in os.fdopen(lines_in, "rb"):
        event, is_busy = read(line), True
        if seeded and event.HasField("seated"):
            dice.reseed(f"{event.seated.match_id}/{event.seated.seat}")
        elif event.HasField("turn"):
            view = event.turn
            turn = view.id
            try:
                if signals and view.signals_allowed:
                    words = signals(view) or ()
                    for word in islice([words] if isinstance(words, str) else words, MOST_SIGNALS):
                        send(signal=str(word)[:100])
                move = choose(view)
                word = move[:100] if isinstance(move, str) else repr(move)[:100]
                if word in view.legal[:]:
                    # A legal word needs no escaping, and json.dumps takes as long as a simple bot thinks.
                    os.write(lines_out, f'{{"turn": {turn}, "move": "{word}"}}\n'.encode())
                else:
                    send_fault(turn=turn, move=word)
            except Exception as error:
                send_fault(turn=turn, error=_describe(error, path))
        is_busy = False
    os._exit(0)  # At once, without waiting for threads that the bot may have started.


def _from_hexadecimal(line: bytes) -> Event:
    return Event.FromString(unhexlify(line.rstrip()))


def _json_reader() -> Callable[[bytes], Event]:
    """A user's own command may start this runner. It is then sent JSON, like any other program."""
    from google.protobuf.json_format import Parse

    return lambda line: Parse(line, Event(), ignore_unknown_fields=True)


def _load(path: str) -> tuple[Callable[[Turn], object], Callable[[Turn], Any] | None]:
    """The file's `choose`, and its `signals` if it has such a function."""
    sys.path.insert(0, str(Path(path).parent))
    sys.argv = [path]
    _find_files_in(Path(path).parent)
    if Path(path).with_name("briscola.py").is_file() and Path(path).name != "briscola.py":
        del sys.modules["briscola"]  # The author's module of that name comes before our package, as in any script.
    # The file is the main module, where pickle and a process pool look for what it defines. But it has the name that
    # multiprocessing gives a main module that it loads again, so its `if __name__ == "__main__":` part does not run.
    module = ModuleType("__mp_main__")
    sys.modules.update(dict.fromkeys(("__main__", "__mp_main__", "__bot__"), module))
    module.__file__ = path
    try:
        exec(compile(read_whole(Path(path), LONGEST_SOURCE), path, "exec"), vars(module))
    except Exception as error:
        sys.exit(_describe(error, path))
    choose: Callable[[Turn], object] | None = getattr(module, "choose", None)
    if not callable(choose):
        sys.exit(f"{Path(path).name} has no function choose(view)")
    signals = getattr(module, "signals", None)
    return choose, signals if callable(signals) else None


def _find_files_in(own_folder: Path) -> None:
    """Let `open` find a file beside the bot, when the working folder has none of that name.

    Changing the working folder instead would break the bots that give paths from it.
    """
    if own_folder == Path.cwd():
        return
    plain_open = io.open

    def open_here_or_beside(file: Any, *arguments: Any, **options: Any) -> Any:
        try:
            return plain_open(file, *arguments, **options)
        except FileNotFoundError:
            if not (beside := own_folder / os.fsdecode(file)).exists():
                raise
        return plain_open(beside, *arguments, **options)

    builtins.open = io.open = open_here_or_beside


def _describe(error: Exception, path: str) -> str:
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == path]
    place = f" ({Path(path).name}, line {lines[-1]})" if lines else ""
    return f"{type(error).__name__}: {str(error)[:200]}{place}"


if __name__ == "__main__":
    main(sys.argv[1], seeded="--seeded" in sys.argv[2:], hexadecimal="--hex" in sys.argv[2:])
