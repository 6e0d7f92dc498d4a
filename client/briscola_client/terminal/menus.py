"""The questions that a table asks in dialogs, and what is done with their answers."""

from __future__ import annotations

from typing import Any

from textual.app import App

from briscola_client.terminal import keys, lobby, people
from briscola_client.terminal.dialogs import Choice, KeyedChoice
from briscola_client.terminal.glances import signal_list
from briscola_client.terminal.household import Household
from briscola_client.terminal.options import Options
from briscola_client.terminal.setup import Setup
from briscola_client.terminal.sitting import Sitting
from briscola_client.text import howto
from briscola_client.text.language import _
from briscola_client.text.phrases import stakes_line, terms
from briscola_client.view import cast, coaching, costs, evening, evening_words, lost_seats, tournament
from briscola_client.view.deeds import Deed, deeds, watching
from briscola_client.view.form import next_match


class Menus:
    """Each method runs until its dialogs are closed. The match goes on behind them. Any may raise Refusal."""

    def __init__(self, app: App[Any], household: Household, sitting: Sitting) -> None:
        self._app = app
        self._household = household
        self._sitting = sitting
        self._seat = sitting.seat

    async def _choose(self, title: str, text: str, answers: dict[str, str], *, wide: bool = False) -> str | None:
        return await self._app.push_screen_wait(Choice(title, text, answers).set_class(wide, "wide"))

    async def _pick(self, title: str, text: str, labels: list[str], *, back: bool, wide: bool = False) -> int | None:
        """One of a list, by its place there. `back` puts a harmless answer first."""
        answers = {str(place): label for place, label in enumerate(labels)}
        answer = await self._choose(title, text, {"": _("Back"), **answers} if back else answers, wide=wide)
        return int(answer) if answer else None

    async def menu(self) -> str | None:
        """Returns the key that was chosen."""
        sitting, view = self._sitting, self._sitting.view
        plays = sitting.playing and sitting.decides and not view.exercise
        entries = [
            ("l", _("Moves and chat so far"), True),
            ("v", _("The last trick, and the cards that are gone"), view.round > 0),
            ("g", _("The signals, and a key for each"), sitting.playing and sitting.decides and view.settings.signals),
            ("e", _("The people, and the evening's score"), view.evening.lasts and not view.evening.tournament),
            ("e", _("The tournament"), bool(view.evening.tournament)),
            ("h", _("Hint"), sitting.playing and coaching.may_hint(view)),
            ("o", _("Options"), True),
            ("?", _(howto.TITLE), True),
            ("b", _("Take my seat back") if sitting.stand_in_plays else _("Let a bot play for me"), plays),
            ("p", _("Play on") if view.may_go_on else _("Pause the match"), sitting.may_pause_or_go_on),
            ("d", _("Offer a draw"), plays and not view.chiamata),
            (
                "q",
                _("Resign, or leave and resume later") if sitting.playing and not view.exercise else _("Leave"),
                True,
            ),
        ]
        about = [f"{terms(view.settings)}.", stakes_line(view.settings.stakes) if view.plays_for_chips else ""]
        text = " ".join(about).strip()
        answers = {key: label for key, label, offered in entries if offered}
        answer = await self._app.push_screen_wait(KeyedChoice(_("Menu"), text[0].upper() + text[1:], answers))
        return "question_mark" if answer == "?" else answer

    async def options(self) -> None:
        if changes := await self._app.push_screen_wait(Options(self._household.preferences)):
            try:
                self._household.prefer(**changes)
            finally:
                await self._sitting.apply_preferences()

    async def signal(self) -> None:
        if key := await self._app.push_screen_wait(signal_list()):
            await self._sitting.signal(keys.SIGNALS[key])

    async def offer_draw(self) -> None:
        if not (self._sitting.turn and self._sitting.turn.can_offer_draw):
            self._app.notify(_("You may offer a draw when it is your turn to play, once a trick."))
            return
        text = _("If everybody accepts, the match ends with no winner.")
        if await self._choose(_("A draw?"), text, {"": _("Play on"), "offer": _("Offer a draw")}):
            await self._seat.move("offer_draw")

    async def add_bot(self) -> None:
        answers = {bot: _("Add a bot: {level}", level=level) for bot, level in cast.levels().items()}
        if bot := await self._choose(_("Bot"), "", answers):
            await self._seat.add_bot(bot)

    async def arrange(self, row: int) -> None:
        """Act on one row of the list of seats."""
        view = self._sitting.view
        if board := view.evening.board:
            await self._tournament(board)
        elif view.evening.lasts:
            if not view.evening.is_league:
                await self._arrange_person(view.evening, people.rows(view.evening)[row])
        elif not (choices := lobby.seat_choices(view, row)):
            self._app.notify(_("Choose a free seat, to move there or to give it to a bot."))
        elif choice := await self._choose(_("Seat {seat}", seat=row + 1), "", choices):
            await lobby.arrange(self._seat, row, choice)

    async def _arrange_person(self, shown: evening.EveningView, row: people.Row) -> None:
        if not (offered := people.deeds(shown, row)):
            if shown.between_matches and row.person and not row.person.left:
                self._app.notify(_("Only the host can move other people."))
            return
        title = evening.name_of(row.person) if row.person else _("Seat {seat}", seat=(row.seat or 0) + 1)
        if (place := await self._pick(title, "", [deed.label for deed in offered], back=bool(row.person))) is None:
            return
        if change := offered[place].change:
            change.edition = shown.table.edition
            await self._seat.arrange(change)
        else:
            await self._seat.add_bot(offered[place].bot, row.seat)

    async def people(self) -> None:
        shown = self._sitting.view.evening
        if shown.board:
            await self._tournament(shown.board)
            return
        rows = people.rows(shown)
        text = " ".join(filter(None, (evening_words.score_line(shown), evening_words.bench_line(shown))))
        answers = {str(place): row.text for place, row in enumerate(rows)}
        if answer := await self._choose(_("The evening"), text, answers, wide=True):
            await self._arrange_person(shown, rows[int(answer)])

    async def _tournament(self, board: tournament.TournamentView) -> None:
        """Go down its menus to a change, and ask for it."""
        about = " ".join(filter(None, (tournament.headline(board), tournament.own_line(board))))
        deed = Deed(_("The tournament"), deeds=[*watching(board), *deeds(board)], question=about)
        while deed.change is None:
            if (place := await self._pick(deed.label, deed.question, [d.label for d in deed.deeds], back=True)) is None:
                return
            title, deed = deed.label, deed.deeds[place]
        if not deed.question or await self._choose(title, deed.question, {"": _("Back"), "yes": deed.label}):
            await self._seat.arrange(deed.change)

    async def answer_question(self) -> None:
        if (asked := lost_seats.question(self._sitting.view)) is None:
            return
        text, labels = " ".join((asked.headline, *asked.notes)), [option.label for option in asked.options]
        harmless_first = asked.options[0].change.choose.wait
        if (place := await self._pick(asked.title, text, labels, back=not harmless_first, wide=True)) is not None:
            await self._seat.arrange(asked.options[place].change)

    async def change_settings(self) -> None:
        form = next_match(self._sitting.view.evening, (await self._household.player.profile()).rooms)
        if await self._app.push_screen_wait(Setup(form)):
            for change in form.changes():
                await self._seat.arrange(change)
            self._household.remember(form)

    async def may_leave(self) -> bool:
        """Ask, wherever leaving costs anything. Resigning is not leaving: the user stays to see the result."""
        sitting, view = self._sitting, self._sitting.view
        if sitting.playing and not view.exercise:
            return await self._may_leave_match()
        if view.closed or not (view.evening.lasts or view.in_lobby):
            return True
        answers = {"": _("Stay"), "leave": _("Leave")}
        if not view.evening.lasts:
            text = _("The table closes for everybody.") if view.hosting else ""
        elif board := view.evening.board:
            text = tournament.leaving_line(board)
        elif view.evening.hosting and view.evening.between_matches:
            lines = _("The others can play on without you."), evening_words.free_to_close_line(view.evening)
            text = " ".join(filter(None, (*lines, self._guests_line())))
            answers["close"] = _("End the evening for everybody")
        else:
            text = self._guests_line()
        answer = await self._choose(_("Leave the table?"), text.strip(), answers)
        if answer and sitting.playing:  # The match began behind the question.
            return await self._may_leave_match()
        if answer == "close":
            await self._seat.close_table()
            # The host stays for the standings.
            return not any(row.won for row in evening_words.score_rows(view.evening))
        return bool(answer)

    async def _may_leave_match(self) -> bool:
        view = self._sitting.view
        answers = {"": _("Play on"), "leave": _("Leave, and resume later"), "resign": _("Resign, and lose")}
        lines = [costs.leaving_line(view), self._guests_line()]
        if view.deserted:
            answers |= {"": _("Wait"), "resign": _("Give up")}
            lines = [costs.safe_leaving_line(), costs.giving_up_line(view), self._guests_line()]
        elif view.stake:
            answers["resign"] = _("Resign, and lose {stake} chips", stake=view.stake)
        if view.grace_over:
            answers[""] = _("Wait")
        answer = await self._choose(_("Leave the match?"), " ".join(filter(None, lines)), answers)
        if answer and self._sitting.playing and costs.have_risen(view, self._sitting.view):
            return await self._may_leave_match()
        if answer == "resign" and self._sitting.playing:
            await self._sitting.resign()
        return answer == "leave"

    def _guests_line(self) -> str:
        guests = any(person.local and person.kind == "guest" for person in self._sitting.view.evening.present)
        return _("Your guests play through this computer, so they stop when Briscola does.") if guests else ""
