"""Boxes laid over a screen: a choice among a few answers, a line to type, and name and language."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import ClassVar, Generic, TypeVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.message import Message
from textual.screen import ModalScreen
from textual.style import Style
from textual.widget import Widget
from textual.widgets import Input, OptionList, Static
from textual.widgets.option_list import Option

from briscola_client.terminal.painted import Key, KeyBar
from briscola_client.text.language import LANGUAGES, _, get_language
from briscola_node.limits import NAME_CHARACTERS

Answer = TypeVar("Answer")


def line(text: str, classes: str = "", id: str | None = None) -> Static:
    """Text shown as it is, brackets and all."""
    return Static(Content(text), classes=classes, id=id)


class Menu(OptionList):
    def get_visual_style(self, *component_classes: str, partial: bool = False) -> Style:
        # Textual drops `reverse` from an option's CSS, and under NO_COLOR nothing else marks the cursor.
        style = super().get_visual_style(*component_classes, partial=partial)
        return style + Style(reverse=True) if "option-list--option-highlighted" in component_classes else style


class Dialog(ModalScreen[Answer | None], Generic[Answer]):
    """Its answer is None if the user backs out."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "close"),
        Binding("down", "app.focus_next"),
        Binding("up", "app.focus_previous"),
    ]

    def __init__(self, title: str) -> None:
        super().__init__()
        self.heading = title

    def contents(self) -> ComposeResult:
        raise NotImplementedError

    def key_bar(self) -> list[Key]:
        return [Key("enter", _("OK")), Key("escape", _("Back"))]

    def compose(self) -> ComposeResult:
        box = Vertical(*self.contents(), classes="box")
        box.border_title = Content(self.heading)
        yield box
        yield KeyBar(self.key_bar)

    def close(self, answer: Answer | None) -> None:
        # A second key can arrive before the first has taken the dialog away.
        if self.is_active and self.app.screen is self:
            self.dismiss(answer)

    def action_close(self) -> None:
        self.close(None)


class Choice(Dialog[str]):
    def __init__(self, title: str, text: str, answers: Mapping[str, str]) -> None:
        """`answers` gives each answer's label. The first should be the one that does no harm."""
        super().__init__(title)
        self.text = text
        self.answers = answers

    def contents(self) -> ComposeResult:
        if self.text:
            yield line(self.text, "text")
        yield Menu(*(Option(Content(label), id=answer) for answer, label in self.answers.items()))

    def key_bar(self) -> list[Key]:
        return [Key("down", _("Move")), Key("enter", _("Choose")), Key("escape", _("Back"))]

    def on_option_list_option_selected(self, selected: OptionList.OptionSelected) -> None:
        selected.stop()
        self.close(selected.option.id)


class KeyedChoice(Choice):
    """Each answer is a key, which is shown beside its label and chooses it."""

    def __init__(self, title: str, text: str, answers: Mapping[str, str]) -> None:
        super().__init__(title, text, {key: f"{key}  {label}" for key, label in answers.items()})

    def on_key(self, key: events.Key) -> None:
        if (pressed := (key.character or "").lower()) in self.answers:
            key.stop()
            self.close(pressed)


class Question(Dialog[str]):
    def __init__(self, title: str, text: str, value: str = "") -> None:
        super().__init__(title)
        self.text = text
        self.value = value

    def contents(self) -> ComposeResult:
        yield line(self.text, "text")
        yield Input(self.value)

    def on_input_submitted(self, submitted: Input.Submitted) -> None:
        self.close(submitted.value.strip() or None)


class Chooser(Widget, can_focus=True):
    """One row of a form: a label, and a value that the arrow keys or a click turn."""

    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [Binding("left", "turn(-1)"), Binding("right,space", "turn(1)")]
    LABEL_WIDTH = 20
    VALUE_WIDTH = 28

    class Turned(Message):
        pass

    def __init__(self, id: str, label: str, options: Sequence[tuple[str, str]], value: str = "") -> None:
        """`options` are pairs of a value and its label."""
        super().__init__(id=id)
        self.label = label
        self.options = options
        self.place = next((place for place, option in enumerate(options) if option[0] == value), 0)

    @property
    def value(self) -> str:
        return self.options[self.place][0]

    def render(self) -> Content:
        shown = self.options[self.place][1]
        return Content(f" {self.label:<{self.LABEL_WIDTH}} ◀ {shown:^{self.VALUE_WIDTH}} ▶ ")

    def action_turn(self, step: int) -> None:
        self.place = (self.place + step) % len(self.options)
        self.refresh()
        self.post_message(self.Turned())

    def on_click(self, click: events.Click) -> None:
        if click.x > self.LABEL_WIDTH:
            self.action_turn(-1 if click.x < self.LABEL_WIDTH + 6 else 1)


class Introduction(Dialog[tuple[str, str]]):
    """Asks for a name and a language."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "accept", priority=True)]

    def __init__(self, name: str) -> None:
        super().__init__(_("Name and language"))
        self.known_as = name

    def contents(self) -> ComposeResult:
        yield line(_("The name that other players see:"))
        yield Input(self.known_as, max_length=NAME_CHARACTERS)
        yield Chooser("language", _("Language"), list(LANGUAGES.items()), get_language())

    def key_bar(self) -> list[Key]:
        return [Key("down", _("Move")), Key("right", _("Change")), *super().key_bar()]

    def action_accept(self) -> None:
        self.close((self.query_one(Input).value.strip() or self.known_as, self.query_one(Chooser).value))
