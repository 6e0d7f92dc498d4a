"""The ways to a guided round: the offer on a first visit, which also asks for a name, and the home screen's choice."""

from __future__ import annotations

import asyncio

from textual.app import App

from briscola_client.coach.lessons import LESSONS, open_lesson
from briscola_client.coach.local_table import sit_at
from briscola_client.coach.welcome import is_first_visit, note_welcomed
from briscola_client.player import Seat
from briscola_client.terminal.dialogs import Choice, Introduction
from briscola_client.terminal.household import Household
from briscola_client.text.language import _


async def lesson_seat(app: App[None], household: Household, *, unasked: bool) -> Seat | None:
    """The seat at the guided round that the user wants, if any. Call it from a worker.

    `unasked` is for the start, when only a first visit is offered one.
    """
    if unasked:
        game = "briscola" if await _wants_lesson(app, household) else None
    else:
        titles = {game: _(lesson.title) for game, lesson in LESSONS.items()}
        game = await app.push_screen_wait(Choice(_("Guided round"), "", titles))
    return sit_at(await asyncio.to_thread(open_lesson, household.home, game), household.name) if game else None


async def _wants_lesson(app: App[None], household: Household) -> bool:
    if not is_first_visit(household.home, has_played=bool((await household.player.history(1)).matches)):
        return False
    if answer := await app.push_screen_wait(Introduction(household.name)):
        household.introduce(*answer)
    offer = _("New to Briscola? A guided round teaches it in about five minutes.")
    answers = {"learn": _("Learn by playing"), "no": _("I know how to play")}
    chosen = await app.push_screen_wait(Choice(_("Welcome!"), offer, answers))
    note_welcomed(household.home)
    return chosen == "learn"
