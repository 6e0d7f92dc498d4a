"""The signals that a seat sent and saw. A record has none, so a screen keeps them in the home for the replay."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from itertools import groupby
from pathlib import Path

from google.protobuf.message import DecodeError

from briscola.v1.game_pb2 import Signalled
from briscola.v1.profile_pb2 import Frame, LoggedSignal, Replay, SignalLog
from briscola_node.files import read_whole, write_whole
from briscola_node.game.view import SIGNALS_IN_A_VIEW
from briscola_node.refusal import Refusal
from briscola_node.rules import SIGNALS

FOLDER = "coach"
VERSION = 1
_MOST_BYTES = 4 * 1024 * 1024


def keep_signals(record: Path, seat: int, signals: Iterable[LoggedSignal]) -> None:
    """It writes a file, so call it off the loop. A record that is not on this machine gets none."""
    with suppress(Refusal, OSError):  # The replay then shows no signals, and nothing else is lost.
        if record.is_file():
            write_whole(_path(record, seat), SignalLog(version=VERSION, signals=signals).SerializeToString())


def add_signals(replay: Replay) -> Replay:
    """Put into the frames whatever signals the record's home has kept. It reads files, so call it off the loop."""
    if not (replay.match.settings.signals and replay.match.record) or any(each.new_signals for each in replay.frames):
        return replay
    logs = [_load(Path(replay.match.record), seat, len(replay.match.names)) for seat in range(len(replay.match.names))]
    # Partners saw the same signals, so the fuller log serves for their side.
    signals = [signal for side in (logs[0::2], logs[1::2]) for signal in max(side, key=len)]
    for round, frames in groupby(replay.frames, lambda frame: frame.round):
        _add_to_round(frames, sorted((each for each in signals if each.round == round), key=lambda each: each.played))
    return replay


def _add_to_round(frames: Iterable[Frame], waiting: list[LoggedSignal]) -> None:
    made: list[Signalled] = []
    for frame in frames:
        # A switch is decided before the draw, and signals follow the draw.
        played = len(frame.seen) + len(frame.trick) - (frame.move in ("switch", "draw"))
        while waiting and waiting[0].played <= played:
            signal = waiting.pop(0)
            made.append(Signalled(seat=signal.seat, signal=signal.signal, trick=signal.played // frame.seats))
            frame.new_signals.append(made[-1])
        frame.signalled.extend([each for each in made if each.seat % 2 == frame.seat % 2][-SIGNALS_IN_A_VIEW:])


def _load(record: Path, seat: int, seats: int) -> list[LoggedSignal]:
    try:
        log = SignalLog.FromString(read_whole(_path(record, seat), _MOST_BYTES))
    except (OSError, DecodeError):
        return []
    side = range(seat % 2, seats, 2)
    return [each for each in log.signals if each.seat in side and each.signal in SIGNALS] * (log.version == VERSION)


def _path(record: Path, seat: int) -> Path:
    return record.parent.parent / FOLDER / f"{record.stem}.{seat}.signals"
