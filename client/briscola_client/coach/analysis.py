"""Analysing a match a move at a time, and keeping the result in the home.

What is kept only saves time. It follows from the records, so a file that is missing, damaged or of another version is
simply made again.
"""

from __future__ import annotations

import asyncio
import contextlib
import re
import zlib
from pathlib import Path

from google.protobuf.message import DecodeError

from briscola.v1 import profile_pb2 as pb
from briscola.v1.profile_pb2 import PastMatch, Replay
from briscola_client.coach.chances import fill_chances
from briscola_client.coach.signal_log import FOLDER, add_signals
from briscola_node.files import read_whole, write_whole
from briscola_node.refusal import Refusal

# Raise it when an analysis gains something, or the expert's judgement changes.
VERSION = 3
# The oldest version whose chances are today's. It is good enough for the rating and the puzzles, though not for a
# review. Raise it when the expert's judgement changes, so that old figures are not plotted beside new ones.
SAME_CHANCES_SINCE = 2
# Packed or unpacked. The longest match comes to a few MB.
_MOST_BYTES = 32 * 1024 * 1024


class Analysis:
    """One match's chances, worked out for as long as somebody keeps calling `advance`. To cancel it, stop calling."""

    def __init__(self, replay: Replay, home: Path, *, judged: bool = False) -> None:
        self.replay = replay
        self.total = len(replay.frames)
        self.done = self.total if judged else 0
        self._home = home
        self._working = asyncio.Lock()

    @classmethod
    async def of(cls, replay: Replay, home: Path) -> Analysis:
        """Begin a match's analysis. It is finished at once if the replay has chances, or the home has kept them."""
        await asyncio.to_thread(add_signals, replay)
        if any(frame.chances for frame in replay.frames):
            return cls(replay, home, judged=True)
        found = await asyncio.to_thread(kept, home, replay.match, VERSION)
        if found is None or [frame.move for frame in found.frames] != [frame.move for frame in replay.frames]:
            return cls(replay, home)
        for frame, judged in zip(replay.frames, found.frames, strict=True):
            del frame.chances[:]
            frame.chances.extend(judged.chances)
            frame.cause = judged.cause
        return cls(replay, home, judged=True)

    @property
    def finished(self) -> bool:
        return self.done == self.total

    async def advance(self) -> None:
        """Judge the next move, on a thread."""
        async with self._working:
            if self.finished:
                return
            # The thread works on a copy, since it runs to its end even if this call is cancelled.
            frame = pb.Frame()
            frame.CopyFrom(self.replay.frames[self.done])
            await asyncio.to_thread(fill_chances, frame)
            self.replay.frames[self.done].CopyFrom(frame)
            if self.done + 1 == self.total:
                await asyncio.to_thread(_keep, self._home, self.replay)
            self.done += 1


def kept(home: Path, match: PastMatch, oldest: int) -> Replay | None:
    """The match with its chances, if the home has them in version `oldest` or a later one."""
    if (path := _path(home, match)) is None:
        return None
    try:
        unpacking = zlib.decompressobj()
        found = pb.Analysis.FromString(unpacking.decompress(read_whole(path, _MOST_BYTES), _MOST_BYTES))
    except (OSError, zlib.error, DecodeError):
        return None
    if not unpacking.eof or not oldest <= found.version <= VERSION or found.replay.match.ended_at != match.ended_at:
        return None
    return Replay(match=match, frames=found.replay.frames)


def _keep(home: Path, replay: Replay) -> None:
    if path := _path(home, replay.match):
        with contextlib.suppress(Refusal):  # It can be made again, so a full disk need not spoil the review.
            # Frames repeat each other, and zlib's checksum also catches a damaged file.
            write_whole(path, zlib.compress(pb.Analysis(version=VERSION, replay=replay).SerializeToString()))


def _path(home: Path, match: PastMatch) -> Path | None:
    """None for a match that is not of this home, such as a contest's game or a friend's record."""
    ours = match.record and Path(match.record).parent.parent == home.absolute()
    return home / FOLDER / f"{match.match_id}.analysis" if ours and re.fullmatch("[0-9a-f]+", match.match_id) else None
