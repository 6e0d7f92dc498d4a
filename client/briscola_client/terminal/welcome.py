"""A first visit: it asks for a name, and offers the guided round."""

from __future__ import annotations

from textual.app import App

from briscola_client.coach.welcome import is_first_visit, note_welcomed
from briscola_client.terminal.dialogs import Choice, Introduction
from briscola_client.terminal.household import Household
from briscola_client.text.language import _


async def wants_lesson(app: App[None], household: Household) -> bool:
    """False at once, unless this is a first visit. Call it from a worker."""
    if not is_first_visit(household.home, has_played=bool((await household.player.history(1)).matches)):
        return False
    if answer := await app.push_screen_wait(Introduction(household.name)):
        household.introduce(*answer)
    offer = _("New to Briscola? A guided round teaches it in about five minutes.")
    answers = {"learn": _("Learn by playing"), "no": _("I know how to play")}
    chosen = await app.push_screen_wait(Choice(_("Welcome!"), offer, answers))
    note_welcomed(household.home)
    return chosen == "learn"
