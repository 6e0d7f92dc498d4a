"""The coach on the command line: a progress bar while it works, and then its findings as lines or as JSON."""

from __future__ import annotations

import asyncio
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from itertools import groupby
from pathlib import Path
from typing import Any

from briscola.v1.player_pb2 import ListHistoryResponse
from briscola.v1.profile_pb2 import Replay
from briscola_client.cli.past import records
from briscola_client.cli.past.lines import SHORT_ID
from briscola_client.coach.analysis import Analysis
from briscola_client.coach.chances import percent
from briscola_client.coach.progress import Progress
from briscola_client.coach.review import review
from briscola_client.coach.study import Past, Study
from briscola_client.text.language import _
from briscola_client.view import review as words
from briscola_client.view.coaching import on_the_table
from briscola_client.view.history import when
from briscola_client.view.replay import move_caption, view_of_frame, view_of_match
from briscola_node.refusal import Code, Refusal

_BAR = 20


@contextmanager
def _progress_bar(title: str) -> Iterator[Callable[[float], None]]:
    """Drawn only on a terminal. The bar grows and is never redrawn, or a screen reader would read it out each time."""
    drawn = 0

    def show(share: float) -> None:
        nonlocal drawn
        if sys.stderr.isatty() and (due := max(1, round(_BAR * share))) > drawn:
            opening = "" if drawn else f"{title} {_('Ctrl-C cancels.')}\n[{'-' * _BAR}]\n "
            print(opening + "#" * (due - drawn), end="", file=sys.stderr, flush=True)
            drawn = due

    try:
        yield show
    finally:
        if drawn:
            print(file=sys.stderr)


async def analysed(replay: Replay, home: Path) -> Replay:
    analysis = await Analysis.of(replay, home)
    with _progress_bar(_("The coach is going through the match…")) as show:
        while not analysis.finished:
            await analysis.advance()
            show(analysis.done / analysis.total)
    return analysis.replay


async def studied(past: Past, home: Path) -> Study:
    study = await Study.of(past, home)
    with _progress_bar(_("The coach is going through your latest matches…")) as show:
        while study.waiting:
            await study.advance()
            show(study.share_done)
    return study


class _HomesPast:
    """Gives the coach the past matches straight from a home, where a screen would ask its node for them."""

    def __init__(self, home: Path) -> None:
        self._home = home

    async def history(self, limit: int) -> ListHistoryResponse:
        with closing(records.open_ledger(self._home)) as ledger:
            return ledger.history(limit)

    async def replay(self, match_id: str) -> Replay:
        return records.replay_of(records.find_record(self._home, match_id), self._home)


def progress_of(home: Path) -> Progress:
    async def find() -> Progress:
        return await (await studied(_HomesPast(home), home)).progress()

    return asyncio.run(find())


def seat_to_review(replay: Replay, typed: int | None) -> int:
    """The seat that was typed. By default, that of the player who wrote the record, or the first if they had none."""
    seats = len(replay.match.names)
    if typed is not None and not 1 <= typed <= seats:
        raise Refusal("The seats of this match are 1 to {seats}.", Code.BAD_REQUEST, seats=seats)
    return replay.match.seat if typed is None else typed - 1


def review_lines(replay: Replay, seat: int) -> list[str]:
    found, match = review(replay, seat), view_of_match(replay.match)
    lines = [f"{match.name(seat)}: {words.verdict(found)}"]
    if rows := words.balance_rows(found):
        lines.append(f"{words.balance_line(found)} {', '.join(f'{row.label} {row.signed}' for row in rows)}.")
    for round, points in groupby(found.points, lambda point: replay.frames[point.frame].round):
        chances = " ".join(str(percent(point.chance)) for point in points)
        lines.append(_("Your chance at each move of round {round}: {chances}", round=round, chances=chances))
    lines += ["", _("Your costliest moves")] if found.mistakes else []
    for rank, mistake in enumerate(found.mistakes, 1):
        lines += _move_lines(replay, f"{rank}.", mistake.frame, mistake.cost)
    lines += ["", _("Costly moves that were made for your side")] if found.lapses else []
    for lapse in found.lapses:
        lines += _move_lines(replay, " *", lapse.frame, lapse.cost)
    if found.mistakes and replay.match.record:
        record = Path(replay.match.record)
        name = record.stem[:SHORT_ID] if record.parent.name == "records" else "RECORD"
        command = f"briscola retry {name} --position {found.mistakes[0].frame + 1}"
        lines.append(_("To play one again: {command}", command=command))
    return lines + words.notes(found)


def _move_lines(replay: Replay, mark: str, number: int, cost: float) -> list[str]:
    frame = replay.frames[number]
    view = view_of_frame(view_of_match(replay.match), frame)
    place = _("{place} (position {n})", place=words.place_name(replay, number), n=number + 1)
    why = " ".join([*on_the_table(view), *words.judgement(replay, number)])
    return [f"{mark} {words.cost_phrase(cost)} {place}: {move_caption(view, frame)}", f"   {why}"]


def review_json(replay: Replay, seat: int) -> dict[str, Any]:
    found = review(replay, seat)
    return {
        "seat": seat,
        "graph": [{"frame": frame, "win": round(win, 4), "cost": round(cost, 4)} for frame, win, cost in found.points],
        "mistakes": [
            {
                **mistake._asdict(),
                "cost": round(mistake.cost, 4),
                "reason": " ".join(words.judgement(replay, mistake.frame)),
            }
            for mistake in found.mistakes
        ],
        "lapses": [{"frame": frame, "win": round(win, 4), "cost": round(cost, 4)} for frame, win, cost in found.lapses],
        "balance": {name: round(figure, 4) for name, figure in found.balance._asdict().items()},
        "hidden": found.hidden,
        "not_own": found.not_own,
        "notes": words.notes(found),
    }


def progress_lines(progress: Progress) -> list[str]:
    lines = words.progress_lines(progress)
    lines.append(", ".join(f"{name} {rating}" for name, rating in words.bot_ratings()))
    if progress.showings:
        top = max(0.2, *(showing.each_round for showing in progress.showings))
        lines += ["", _("Chances given away, match by match")]
        for showing in progress.showings:
            bar = "#" * round(_BAR * showing.each_round / top)
            row = f"{showing.match_id[:SHORT_ID]}  {when(showing.ended_at)}  {percent(showing.each_round):>3}% {bar}"
            lines.append(row.rstrip())
    return lines


def progress_json(progress: Progress) -> dict[str, Any]:
    return {
        "rating": progress.rating,
        "given_away": None if progress.given_away is None else round(progress.given_away, 4),
        "matches": [
            {"match_id": each.match_id, "ended_at": each.ended_at, "given_away": round(each.each_round, 4)}
            for each in progress.showings
        ],
    }
