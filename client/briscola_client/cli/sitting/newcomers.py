"""Offers the guided round on a first visit, where there is no home screen to offer it."""

from __future__ import annotations

import sys
from contextlib import suppress
from dataclasses import replace

from briscola_client import preferences
from briscola_client.cli.flags.options import ExerciseOptions, ScreenOptions
from briscola_client.coach.welcome import is_first_visit, note_welcomed
from briscola_client.streams.stdin import MAX_LINE
from briscola_client.text.language import _, render
from briscola_node.names import checked_name
from briscola_node.refusal import Refusal
from briscola_node.store.home import RECORDS


def welcome(options: ScreenOptions) -> ExerciseOptions | None:
    """Ask a newcomer for their name, and offer the guided round. If they want it, return the options that run it."""
    from briscola_client.plain.vocabulary import yes_or_no

    if not _is_newcomer(options):
        return None
    name = options.name or _ask_name()
    if name:
        with suppress(Refusal):  # If it cannot be saved, the name is used for this run alone.
            preferences.save(options.home, replace(preferences.load(options.home), name=name))
    print(_("New to Briscola? A guided round teaches it in about five minutes."))
    wanted = yes_or_no(_ask(_("Play it now? Type yes or no.")))
    note_welcomed(options.home)
    if not wanted:
        return None
    return ExerciseOptions(home=options.home, lang=options.lang, name=name, plain=True, web=False)


def first_visit_notice(options: ScreenOptions) -> str:
    """`briscola play` asks nothing before it deals, so it only mentions the guided round."""
    if not options.bot and _is_newcomer(options):
        return _("New to Briscola? For a guided round of five minutes: briscola learn")
    return ""


def _is_newcomer(options: ScreenOptions) -> bool:
    """Whether a person is at the keyboard, on their first visit."""
    if options.json or not (sys.stdin and sys.stdin.isatty()):
        return False
    return is_first_visit(options.home, has_played=any(options.home.glob(f"{RECORDS}/*")))


def _ask_name() -> str | None:
    while typed := _ask(f"{_('Welcome!')} {_('What should we call you?')}"):
        try:
            return checked_name(typed)
        except Refusal as refusal:
            print(render(refusal))
    return None


def _ask(question: str) -> str:
    print(question, flush=True)
    return sys.stdin.buffer.readline(MAX_LINE).decode(sys.stdin.encoding, "replace").strip()
