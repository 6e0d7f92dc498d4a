"""The screen of one table, from its lobby to its rematch, and what each key does there."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

from textual import events, work
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.content import Content
from textual.screen import Screen
from textual.widgets import Input, OptionList, Static

from briscola_client import howto
from briscola_client.language import _, render
from briscola_client.phrases import player_name, stakes_line, terms
from briscola_client.player import Refusal, Seat
from briscola_client.terminal import lobby
from briscola_client.terminal.dialogs import Choice
from briscola_client.terminal.felt import Felt
from briscola_client.terminal.gate import Gate
from briscola_client.terminal.household import Household
from briscola_client.terminal.notices import prompt
from briscola_client.terminal.pages import Guide, Story
from briscola_client.terminal.painted import Key, KeyBar, Painted
from briscola_client.terminal.sitting import Sitting
from briscola_client.view.narration import leaving_line
from briscola_node.limits import CHAT_CHARACTERS


class TableScreen(Screen[None]):
    """Shows a sitting as the lobby or the felt, and turns keys and clicks into what they mean there."""

    AUTO_FOCUS = ""

    def __init__(self, household: Household, seat: Seat, *, decides: bool = True) -> None:
        super().__init__()
        self.household = household
        self._sit = partial(Sitting, show=self._show, decides=decides, pace=household.pace)
        self.sitting = self._sit(seat)
        self._felt = Felt(self.sitting)
        self._lobby = lobby.LobbyPanel()
        self._bar = KeyBar(self.key_bar)
        self._chat = Input(
            max_length=CHAT_CHARACTERS,
            placeholder=_("Type a message. Enter sends it, Esc cancels."),
            select_on_focus=False,
        )
        self._felt.display = self._lobby.display = self._chat.display = False
        self._lines = {id: Static(id=id) for id in ("terms", "host", "prompt")}
        self._gate = Gate()
        self._asking = False
        self._reminded: int | None = None

    def compose(self) -> ComposeResult:
        yield Horizontal(self._lines["terms"], self._lines["host"], id="header")
        yield from (self._felt, self._lobby, self._lines["prompt"], self._chat, self._bar)

    def on_mount(self) -> None:
        self._follow()
        self.set_interval(0.5, self._tick)

    @work(exclusive=True, group="follow")
    async def _follow(self) -> None:
        if self.household.switch_at_once and self.sitting.decides:
            with suppress(Refusal):  # A watcher has no switch to make.
                await self.sitting.switch_at_once(True)
        await self.sitting.follow()

    def _tick(self) -> None:
        if self.sitting.view.waiting.deadline_s is not None or self.sitting.view.away:
            self._felt.refresh()

    def _show(self) -> None:
        if not self.is_running:
            return
        sitting, view = self.sitting, self.sitting.view
        in_lobby = view.in_lobby
        self._gate.show(sitting.turn.id if sitting.turn else None)
        self._felt.display, self._lobby.display = not in_lobby, in_lobby
        if in_lobby:
            self._lobby.show(view, sitting.log.remarks)
        if not self._chat.display:
            self.set_focus(self._lobby.query_one(OptionList) if in_lobby else None)
        heading = [_("Round {round}", round=view.round)] if view.round and view.settings.rounds > 1 else []
        for id, text in (
            ("terms", " · ".join([*heading, terms(view.settings)]) if view.reached else ""),
            ("host", _("Host: {name}", name=player_name(view.host)) if view.host else ""),
            ("prompt", prompt(sitting)),
        ):
            if str(self._lines[id].content) != text:
                self._lines[id].update(Content(text), layout=id == "host")
        self._felt.refresh()
        self._bar.refresh()
        if sitting.turn and sitting.turn.id != self._reminded:
            self._reminded = sitting.turn.id
            if view.waiting.deadline_s is not None and self.app.screen is not self:
                self.notify(_("It is your turn."))

    def key_bar(self) -> list[Key]:
        sitting, view = self.sitting, self.sitting.view
        keys = [Key("c", _("Chat"))]
        if self._lobby.display:
            keys = [Key("enter", _("Seat")), Key("b", _("Bot")), Key("i", _("Copy invite")), *keys]
        elif view.in_play and sitting.decides:
            keys += [Key("d", _("Offer a draw")), Key("b", _("Bot")), Key("m", _("Menu"))]
        elif view.started:
            keys.append(Key("l", _("Moves")))
        return [*keys, Key("question_mark", _("Rules")), Key("q", _("Leave"))]

    def on_key(self, key: events.Key) -> None:
        if key.is_printable or key.key in ("escape", "f1"):
            key.stop()  # Or the key that opens a page would go on to close it.
        if not self._chat.display:
            self._press(key.key.lower(), key.time)
        elif key.key == "escape":
            self._open_chat(False)
        elif key.is_printable and key.character:
            self._chat.insert_text_at_cursor(key.character)  # Typed before the line had the focus.

    def on_painted_pressed(self, pressed: Painted.Pressed) -> None:
        if not (self._lobby.display and pressed.key == "enter"):
            pressed.stop()
            self._press(pressed.key, pressed.time)

    def _press(self, key: str, at_s: float | None = None) -> None:
        sitting, view = self.sitting, self.sitting.view
        card = {str(number): card for number, card in enumerate(view.hand, 1)}.get(key) or ""
        meanings = {"y": ("switch", "accept"), "s": ("switch", "accept"), "n": ("draw", "decline")}.get(key, (card,))
        in_time = at_s is not None and self._gate.admits(key, at_s)
        if in_time and (move := next((move for move in meanings if move in sitting.legal), None)):
            turn = sitting.turn
            self._attempt(lambda: sitting.answer(move, turn))
        elif key.isdecimal() or key in ("enter", "space"):
            sitting.skip_pause()
        elif key == "c":
            self._open_chat(True)
        elif key in ("question_mark", "f1"):
            self.app.push_screen(Guide())
        elif key == "l":
            self.app.push_screen(Story(sitting.log.story))
        elif key == "q":
            self._ask(self._leave)
        elif key == "r" and view.can_rematch:
            self._ask(self._rematch)
        elif self._lobby.display and key == "b":
            self._ask(lambda: self._arrange(None))
        elif self._lobby.display and key == "i":
            self._lobby.copy_invite()
        elif self._lobby.display and key == "a":
            self._lobby.show_next_address()
        elif sitting.playing and sitting.decides:
            if key == "b":
                self._attempt(lambda: sitting.let_bot_play(not sitting.bot_plays))
            elif key in ("d", "m", "escape"):
                self._ask(self._offer_draw if key == "d" else self._menu)

    def on_option_list_option_selected(self, selected: OptionList.OptionSelected) -> None:
        self._ask(lambda: self._arrange(selected.option_index))

    def _open_chat(self, opened: bool) -> None:
        self._chat.display, self._bar.display = opened, not opened
        self._chat.value = ""
        if opened:
            self.set_focus(self._chat)
        self._show()

    def on_input_submitted(self, submitted: Input.Submitted) -> None:
        self._open_chat(False)
        if text := submitted.value.strip():
            self._attempt(lambda: self.sitting.seat.say(text))

    @work
    async def _attempt(self, action: Callable[[], Awaitable[None]]) -> None:
        try:
            await action()
        except Refusal as refusal:
            self.notify(render(refusal), severity="error", markup=False, timeout=8)

    def _ask(self, conversation: Callable[[], Awaitable[None]]) -> None:
        """Run something that may open dialogs, one at a time."""

        async def alone() -> None:
            if not self._asking:
                self._asking = True
                try:
                    await conversation()
                finally:
                    self._asking = False

        self._attempt(alone)

    async def _choose(self, title: str, text: str, answers: dict[str, str]) -> str | None:
        return await self.app.push_screen_wait(Choice(title, text, answers))

    async def _arrange(self, seat: int | None) -> None:
        view = self.sitting.view
        choices = lobby.bot_choices() if seat is None else lobby.seat_choices(view, seat)
        title = _("Bot") if seat is None else _("Seat {seat}", seat=seat + 1)
        if not choices:
            self.notify(_("Choose a free seat, to move there or to give it to a bot."))
        elif choice := await self._choose(title, "", choices):
            await lobby.arrange(self.sitting.seat, seat, choice)

    async def _offer_draw(self) -> None:
        if not (self.sitting.turn and self.sitting.turn.can_offer_draw):
            self.notify(_("You may offer a draw when it is your turn to play, once a trick."))
            return
        text = _("If everybody accepts, the match ends with no winner.")
        if await self._choose(_("A draw?"), text, {"": _("Play on"), "offer": _("Offer a draw")}):
            await self.sitting.seat.move("offer_draw")

    async def _menu(self) -> None:
        sitting, at_once = self.sitting, self.household.switch_at_once
        answers = {
            "l": _("Moves and chat so far"),
            "question_mark": _(howto.TITLE),
            "b": _("Take my seat back") if sitting.bot_plays else _("Let a bot play for me"),
            "switch": _("Ask me before a trump switch") if at_once else _("Make every trump switch at once"),
            "draw": _("Offer a draw"),
            "leave": _("Resign, or leave and resume later"),
        }
        stakes = stakes_line(sitting.view.settings.stakes) if sitting.view.plays_for_chips else ""
        answer = await self._choose(_("Menu"), stakes, answers)
        if answer == "switch":
            await sitting.switch_at_once(not at_once)
            self.household.remember_switch(not at_once)
            self.notify(_("You will be asked.") if at_once else _("Switches now happen at once, so no pause shows."))
        elif answer in ("draw", "leave"):
            await (self._offer_draw() if answer == "draw" else self._leave())
        elif answer:
            self._press(answer)

    def interrupt(self) -> None:
        """Back out of whatever lies on top of the table; from the table itself, leave."""
        if self.app.screen is not self:
            self.app.screen.dismiss()
        elif self._chat.display:
            self._open_chat(False)
        else:
            self._ask(self._leave)

    async def _leave(self) -> None:
        sitting, view = self.sitting, self.sitting.view
        if sitting.playing:
            answers = {"": _("Play on"), "leave": _("Leave, and resume later"), "resign": _("Resign, and lose")}
            answer = await self._choose(_("Leave the match?"), leaving_line(view), answers)
            if answer == "resign" and sitting.playing:
                await sitting.resign()
            if answer != "leave":
                return
        elif self._lobby.display:
            text = _("The table closes for everybody.") if view.hosting else ""
            if not await self._choose(_("Leave the table?"), text, {"": _("Stay"), "leave": _("Leave")}):
                return
            if sitting.playing:  # The match began behind the question.
                return await self._leave()
        self.workers.cancel_group(self, "follow")
        with suppress(Refusal):  # The table is gone already.
            await sitting.seat.leave()
        while self.app.screen is not self:
            await self.app.pop_screen()
        self.dismiss()

    async def _rematch(self) -> None:
        seat = await self.sitting.seat.rematch()
        self.sitting = self._sit(seat)
        self._felt.follow(self.sitting)
        self._follow()
        self._show()
