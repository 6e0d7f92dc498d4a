"""The guided rounds: one for the plain game, one for signals, and one for Chiamata."""

from __future__ import annotations

from pathlib import Path

from briscola_client.coach.lessons.briscola import BriscolaLesson
from briscola_client.coach.lessons.chiamata import ChiamataLesson
from briscola_client.coach.lessons.lesson import Lesson
from briscola_client.coach.lessons.signals import SignalsLesson

# By the word that `briscola learn` takes. The first is for a newcomer.
LESSONS: dict[str, type[Lesson]] = {each.game: each for each in (BriscolaLesson, SignalsLesson, ChiamataLesson)}


def open_lesson(home: Path, game: str = BriscolaLesson.game) -> Lesson:
    """It goes on from where Briscola was last stopped in it. That reads a file, so call it off the loop."""
    lesson = LESSONS[game](home)
    lesson.resume()
    return lesson
