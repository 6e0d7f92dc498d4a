"""The screen of one table, from its lobby to its last match, and what each key does there."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

from textual import events, work
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.content import Content
from textual.message import Message
from textual.screen import Screen
from textual.widgets import Input, OptionList, Static

from briscola_client.player import Refusal, Seat
from briscola_client.terminal import bars, keys
from briscola_client.terminal.felt import Felt
from briscola_client.terminal.glances import LastTrick
from briscola_client.terminal.household import Household
from briscola_client.terminal.lobby import LobbyPanel
from briscola_client.terminal.menus import Menus
from briscola_client.terminal.notices import prompt
from briscola_client.terminal.pages import Guide, Story
from briscola_client.terminal.painted import Key, KeyBar, Painted
from briscola_client.terminal.relay import RelayTrouble
from briscola_client.terminal.review import open_review
from briscola_client.terminal.sitting import Sitting
from briscola_client.text.language import _, render
from briscola_client.view import coaching, lost_seats
from briscola_client.view.gate import Gate, turn_key
from briscola_node.limits import CHAT_CHARACTERS


class TableScreen(Screen[None]):
    """Shows a sitting as the seats or the felt, and turns keys and clicks into what they mean there."""

    AUTO_FOCUS = ""

    def __init__(self, household: Household, seat: Seat, *, decides: bool = True) -> None:
        super().__init__()
        self.household = household
        self._sit = partial(Sitting, show=self._show, household=household, decides=decides)
        self.sitting = self._sit(seat)
        self._felt = Felt(self.sitting)
        self._lobby = LobbyPanel()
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
        # The last turn or win that the user's attention was called to.
        self._announced: tuple[str, int | None] = ("", None)

    @property
    def _menus(self) -> Menus:
        return Menus(self.app, self.household, self.sitting)

    def compose(self) -> ComposeResult:
        yield Horizontal(self._lines["terms"], self._lines["host"], id="header")
        yield RelayTrouble()
        yield from (self._felt, self._lobby, self._lines["prompt"], self._chat, self._bar)

    def on_mount(self) -> None:
        self._follow()
        self.set_interval(0.5, self._tick)

    @work(exclusive=True, group="follow")
    async def _follow(self) -> None:
        await self.sitting.follow()

    def _tick(self) -> None:
        if self.sitting.view.waiting.deadline_s is not None or self.sitting.view.away:
            self._felt.refresh()
        elif self.sitting.at_the_seats != self._lobby.display:
            self._show()

    def on_resize(self) -> None:
        self._show()

    def on_screen_resume(self) -> None:
        self._show()

    def _show(self) -> None:
        if not (self.is_running and self._lobby.is_mounted):
            return
        sitting, at_the_seats = self.sitting, self.sitting.at_the_seats
        # A turn that comes behind a dialog is in sight only once that is closed.
        in_sight = turn_key(sitting.view) if sitting.turn and self.app.screen is self else None
        self._gate.show(in_sight, Message().time)  # Keys and clicks are stamped by this same clock.
        self._felt.display, self._lobby.display = not at_the_seats, at_the_seats
        if at_the_seats:
            self._lobby.show(sitting.view, sitting.log.remarks)
        self.query_one(RelayTrouble).show(sitting.view, self.query_one("#header"), at_the_felt=not at_the_seats)
        if not self._chat.display:
            self.set_focus(self._lobby.query_one(OptionList) if at_the_seats else None)
        left, right = bars.heading(sitting, self.size.width - 4)
        for id, text in (("terms", left), ("host", right), ("prompt", prompt(sitting))):
            if str(self._lines[id].content) != text:
                self._lines[id].update(Content(text), layout=id == "host" or at_the_seats)
        self._lines["prompt"].set_class(at_the_seats, "wraps")
        self._felt.refresh()
        self._bar.refresh()
        self._announce()

    def _announce(self) -> None:
        view, turn = self.sitting.view, self.sitting.turn
        news = view.match_id, turn.id if turn else None
        if news == self._announced or not (turn or view.won):
            return
        self._announced = news
        # Against bots the turn comes back within moments, and a bell each time would only nag.
        if not self.household.preferences.muted and (view.won or not view.solo):
            self.app.bell()
        if turn and view.waiting.deadline_s is not None and self.app.screen is not self:
            self.notify(_("It is your turn."))

    def key_bar(self) -> list[Key]:
        return bars.key_bar(self.sitting, self.size.width)

    def on_key(self, key: events.Key) -> None:
        at_the_felt = not (self._lobby.display or self._chat.display)
        if key.is_printable or key.key in ("escape", "f1") or (key.key == "enter" and at_the_felt):
            key.stop()  # Otherwise a key that opens another screen would be acted on there too.
        if not self._chat.display:
            self._press(key.key, key.time)
        elif key.key == "escape":
            self._open_chat(False)
        elif key.is_printable and key.character:
            self._chat.insert_text_at_cursor(key.character)  # Typed before the line had the focus.

    def on_painted_pressed(self, pressed: Painted.Pressed) -> None:
        if not (self._lobby.display and pressed.key == "enter"):
            pressed.stop()
            self._press(pressed.key, pressed.clicked_s)

    def _press(self, key: str, at_s: float | None = None) -> None:
        """`at_s` is when the key was pressed. A choice from the menu has none, and never answers a turn."""
        sitting = self.sitting
        if at_s is not None and self._gate.admits(key, at_s) and (move := sitting.move_for(key)):
            self._attempt(partial(sitting.answer, move, sitting.turn))
        elif not (self._press_at_the_seats(key) if self._lobby.display else self._press_at_the_felt(key)):
            self._press_anywhere(key)

    @property
    def _is_asked(self) -> bool:
        return (asked := lost_seats.question(self.sitting.view)) is not None and bool(asked.options)

    def _press_anywhere(self, key: str) -> None:
        if key == "c" and not self.sitting.view.exercise:
            self._open_chat(True)
        elif key in ("question_mark", "f1"):
            self.app.push_screen(Guide(self.sitting.view.rules))
        elif key == "l":
            self.app.push_screen(Story(self.sitting.log.story))
        elif key in ("m", "escape") and self.sitting.view.reached:
            self._ask(self._menu)
        elif key == "e" and self.sitting.view.evening.lasts:
            self._ask(self._menus.people)
        elif key == "o":
            self._ask(self._menus.options)
        elif key == "q":
            self._ask(self._leave)

    def _press_at_the_seats(self, key: str) -> bool:
        shown, seat = self.sitting.view.evening, self.sitting.seat
        arranges = shown.between_matches and not shown.is_league
        starting = shown.board is not None and shown.board.organiser and shown.board.gathering
        if key == "b" and (starting or not shown.is_league):
            self._ask(self._menus.add_bot)
        elif key == "i":
            self._lobby.copy_invite()
        elif key == "a":
            self._lobby.show_next_address()
        elif key == "s" and (arranges or starting):
            self._attempt(partial(seat.start, edition=shown.table.edition))
        elif key == "r" and self._is_asked:
            self._ask(self._menus.answer_question)
        elif key == "r" and arranges and shown.you:
            self._attempt(partial(seat.set_ready, not shown.you.ready, edition=shown.table.edition))
        elif key == "t" and arranges and shown.hosting:
            self._ask(self._menus.change_settings)
        else:
            return False
        return True

    def _press_at_the_felt(self, key: str) -> bool:
        sitting, view = self.sitting, self.sitting.view
        plays = sitting.playing and sitting.decides and not view.exercise
        may_signal = sitting.playing and sitting.decides and view.settings.signals
        if key in keys.SIGNALS and may_signal:
            self._attempt(partial(sitting.signal, keys.SIGNALS[key]))
        elif key in keys.STEPS:
            sitting.step_offer(keys.STEPS[key])
        elif key == "enter" and self._is_asked:
            self._ask(self._menus.answer_question)
        elif key == "enter" and view.match_ended and view.evening.lasts:
            sitting.put_result_away()
        elif key.isdecimal() or key in ("enter", "space"):
            sitting.skip_pause()
        elif key == "h" and sitting.playing and sitting.decides:
            self._attempt(sitting.hint)
        elif key == "v" and view.round:
            self.app.push_screen(LastTrick(view))
        elif key == "a" and coaching.can_review(view):
            self._ask(partial(open_review, self, self.household, view.match_id, partial(TableScreen, self.household)))
        elif key == "r" and view.match_ended and view.evening.lasts:
            self._attempt(sitting.play_again)
        elif key == "r" and view.can_rematch:
            self._ask(self._rematch)
        elif key == "p" and sitting.may_pause_or_go_on:
            self._attempt(sitting.pause_or_go_on)
        elif key == "n" and sitting.asked_to_pause:
            self._attempt(partial(sitting.seat.move, "go_on"))
        elif key == "b" and plays:
            self._attempt(partial(sitting.let_bot_play, not sitting.stand_in_plays))
        elif key == "g" and may_signal:
            self._ask(self._menus.signal)
        elif key == "d" and plays and not view.chiamata:
            self._ask(self._menus.offer_draw)
        else:
            return False
        return True

    def on_option_list_option_selected(self, selected: OptionList.OptionSelected) -> None:
        self._ask(partial(self._menus.arrange, selected.option_index))

    def _open_chat(self, opened: bool) -> None:
        self._chat.display, self._bar.display = opened, not opened
        self._chat.value = ""
        if opened:
            self.set_focus(self._chat)
        self._show()

    def on_input_submitted(self, submitted: Input.Submitted) -> None:
        self._open_chat(False)
        if text := submitted.value.strip():
            self._attempt(partial(self.sitting.seat.say, text))

    @work
    async def _attempt(self, action: Callable[[], Awaitable[None]]) -> None:
        try:
            await action()
        except Refusal as refusal:
            self.notify(render(refusal), severity="error", markup=False, timeout=6)

    def _ask(self, conversation: Callable[[], Awaitable[None]]) -> None:
        """Run something that may open dialogs, one at a time."""

        async def alone() -> None:
            if not self._asking:
                self._asking = True
                try:
                    await conversation()
                finally:
                    self._asking = False
                    self._show()

        self._attempt(alone)

    async def _menu(self) -> None:
        if key := await self._menus.menu():
            self.call_later(self._press, key)  # After this conversation, as the key may begin another.

    def interrupt(self) -> None:
        """Back out of whatever lies on top of the table; from the table itself, leave."""
        if self.app.screen is not self:
            self.app.screen.dismiss()
        elif self._chat.display:
            self._open_chat(False)
        else:
            self._ask(self._leave)

    async def _leave(self) -> None:
        if not await self._menus.may_leave():
            return
        self.workers.cancel_group(self, "follow")
        with suppress(Refusal):  # The table is gone already.
            await self.sitting.seat.leave()
        while self.app.screen is not self:
            await self.app.pop_screen()
        self.dismiss()

    async def _rematch(self) -> None:
        seat = await self.sitting.seat.rematch()
        self.sitting = self._sit(seat)
        self._felt.follow(self.sitting)
        self._follow()
        self._show()
