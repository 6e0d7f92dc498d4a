"""Notes the signals of a match as a screen's viewer sees them, and has them kept for the replay when it ends."""

from __future__ import annotations

import asyncio
from pathlib import Path

from briscola.v1.profile_pb2 import LoggedSignal
from briscola_client.coach.signal_log import keep_signals
from briscola_client.view.fold import Moment


class SignalLogger:
    def __init__(self) -> None:
        self._signals: list[LoggedSignal] = []

    def note(self, moment: Moment) -> None:
        event, before, view = moment
        if moment.kind == "seated" and (before.over or not before.started):
            self._signals = []
        elif moment.kind == "round_started":
            # A round that was lost with a node is dealt again under the same number.
            self._signals = [signal for signal in self._signals if signal.round < view.round]
        elif moment.kind == "signalled":
            played = sum(len(trick.plays) for trick in (*view.tricks, view.trick))
            signal = event.signalled
            self._signals.append(LoggedSignal(round=view.round, played=played, seat=signal.seat, signal=signal.signal))

    async def keep(self, record: str, seat: int | None) -> None:
        if record and seat is not None and self._signals:
            await asyncio.to_thread(keep_signals, Path(record), seat, self._signals)
