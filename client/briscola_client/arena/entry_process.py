"""Starts a hand-in. Each process gets a copy of its own and, unless the teacher said otherwise, a sandbox."""

from __future__ import annotations

import os
import shutil
import signal
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from briscola_client.arena import versions
from briscola_client.arena.hand_ins.hand_in import HandIn
from briscola_client.arena.sandbox import guard, tools
from briscola_client.arena.sandbox.cell import Cell, Sandbox
from briscola_client.arena.sandbox.denials import denial
from briscola_client.arena.sandbox.system import lies_in, system_for
from briscola_client.bots.process import Process
from briscola_node.refusal import Code, Refusal

_SIGNALLED = 128  # A cell's shell exits with this plus the number of the signal that killed its program.

_scratches: set[Path] = set()


def remove_scratches() -> None:
    """Remove every copy. A worker calls this just before it exits, perhaps in the middle of a launch."""
    for scratch in list(_scratches):
        _remove(scratch)


@dataclass(frozen=True)
class EntryLauncher:
    hand_in: HandIn
    version: str
    is_python: bool
    sandbox: Sandbox | None

    def check(self) -> None:
        """Refuse to play on a worker that lacks what the teacher's machine has. That is no fault of the entry's."""
        if self.sandbox:
            tools.tool()
        _check_files(self.hand_in, self.version)

    def launch(self, flags: Sequence[str], variables: Mapping[str, str]) -> Process:
        scratch = Path(tempfile.mkdtemp(prefix="briscola-entry-")).resolve()
        _scratches.add(scratch)
        try:
            command = self.hand_in.lay_out(scratch).command()
            words = [*command.words, *flags]
            if not self.sandbox:
                return _InScratch(words, command.folder, {**os.environ, **variables}, scratch)
            cell = self._cell(self.sandbox, scratch, command.folder, Path(words[0]))
            words, environment = tools.tool()(cell, words)
            return _InCell(words, {**environment, **variables}, cell, self.hand_in.origin)
        except BaseException:
            _remove(scratch)
            raise

    def _cell(self, sandbox: Sandbox, scratch: Path, folder: Path, program: Path) -> Cell:
        system = system_for(program, sandbox.hidden, scratch)
        # The other entries' copies lie beside this one, so their folder is hidden if it would be readable.
        if lies_in(scratch.parent, system):
            sandbox = replace(sandbox, hidden=(*sandbox.hidden, scratch.parent))
        linked = tuple(path.resolve() for path in self.hand_in.shared if (scratch / path.name).is_symlink())
        return Cell(sandbox, scratch, folder, system, linked)


@lru_cache(maxsize=1024)
def _check_files(hand_in: HandIn, version: str) -> None:
    with ExitStack() as stack:
        try:
            unpacked = stack.enter_context(hand_in.unpacked())
        except Refusal:
            unpacked = None
        if not unpacked or versions.of_hand_in(unpacked, hand_in.shared) != version:
            raise Refusal(
                "{path} has changed since the contest started, or a worker does not have it. Run the command again.",
                Code.NOT_FOUND,
                path=hand_in.parts[0][0],
            )
        unpacked.command()


class _InScratch(Process):
    """A process whose scratch folder is removed when it ends."""

    def __init__(self, words: list[str], folder: Path, environment: Mapping[str, str], scratch: Path) -> None:
        self._scratch = scratch
        super().__init__(words, folder, environment)

    def remarks(self) -> list[str]:
        """Without the scratch folder's name, which means nothing to the author."""
        return [line.replace(f"{self._scratch}{os.sep}", "") for line in super().remarks()]

    def end(self, grace_s: float = 0) -> int | None:
        status = super().end(grace_s)
        _remove(self._scratch)
        return status


class _InCell(_InScratch):
    def __init__(self, words: list[str], environment: Mapping[str, str], cell: Cell, origin: Path) -> None:
        self._cell, self._origin = cell, origin
        self._excess: Refusal | None = None
        super().__init__(words, cell.folder, environment, cell.scratch)
        guard.watch(self._child.pid, cell.sandbox.memory, self._stop_for)

    def remarks(self) -> list[str]:
        return [line for line in super().remarks() if not line.startswith("Picked up JAVA_TOOL_OPTIONS")]

    def denial(self, lines: Sequence[str]) -> Refusal | None:
        return self._excess or denial(self._cell, self._origin, lines)

    def end(self, grace_s: float = 0) -> int | None:
        status = super().end(grace_s)
        guard.forget(self._child.pid)
        return _SIGNALLED - status if status and _SIGNALLED < status < _SIGNALLED + signal.NSIG else status

    def _stop_for(self, excess: Refusal) -> None:
        self._excess = excess
        self.end()


def _remove(scratch: Path) -> None:
    with suppress(RecursionError):  # An entry can nest folders deeper than rmtree goes.
        shutil.rmtree(scratch, ignore_errors=True)
    _scratches.discard(scratch)
