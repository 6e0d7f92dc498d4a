"""The command `set`: the form for a table's next match, read and answered one field at a time."""

from __future__ import annotations

from briscola_client.plain.vocabulary import folded, number_in, typed_word, yes_or_no
from briscola_client.player import Refusal
from briscola_client.text.language import _, listed
from briscola_client.view.form import Form, Row
from briscola_client.view.form_fields import NO, YES, Field, Number, Tick
from briscola_node.refusal import Code


def listing(form: Form) -> list[str]:
    """Every setting that the game has, with its present value and an example of how to change it."""
    return [f"  {_stated(row)} ({typed_word('set')} {_(field.example)})" for field, row in _applying(form)]


def answer(form: Form, line: str) -> str:
    """Put what follows `set` into the form, and give the setting as it then reads. Raises Refusal if it cannot."""
    word, _space, value = folded(line).partition(" ")
    if not (named := [(field, row) for field, row in _applying(form) if _is_called(field, word)]):
        if any(_is_called(field, word) for field in form.fields):
            raise Refusal("This game has no such setting.", Code.BAD_REQUEST)
        examples = "; ".join(_(field.example) for field, _row in _applying(form))
        raise Refusal("After set, type a setting and its value: {examples}.", Code.BAD_REQUEST, examples=examples)
    field, row = named[0]
    form.answer(field.name, _meant(field, row, value.strip()))
    return next(f"{_stated(row)}." for row in form.rows() if row.name == field.name)


def _applying(form: Form) -> list[tuple[Field, Row]]:
    return [(field, row) for field, row in zip(form.fields, form.rows(), strict=True) if row.applies]


def _is_called(field: Field, word: str) -> bool:
    return word in (folded(example.split()[0]) for example in (field.example, _(field.example)))


def _stated(row: Row) -> str:
    return f"{row.label}: {next(choice.label for choice in row.choices if choice.answer == row.answer)}"


def _meant(field: Field, row: Row, value: str) -> str:
    if isinstance(field, Tick):
        if (wanted := {"on": True, "off": False}.get(value, yes_or_no(value))) is None:
            raise Refusal("Type yes or no.", Code.BAD_REQUEST)
        return YES if wanted else NO
    if isinstance(field, Number):
        if (number := number_in(value)) is None or number > 3600:
            raise Refusal("That takes a number, as in: {example}", Code.BAD_REQUEST, example=_(field.example))
        return str(number)
    return _one_of(value, row)


def _one_of(value: str, row: Row) -> str:
    """The choice that was typed in full, or else the only one with words that begin with those typed."""
    typed = value.replace("_", " ").split()
    # The empty answer is a friendly table, which has no room.
    words = {choice.answer: f"{choice.answer or 'friendly'} {folded(choice.label)}" for choice in row.choices}
    fitting = [
        answer
        for answer, known in words.items()
        if typed and all(any(word.startswith(part) for word in known.replace("_", " ").split()) for part in typed)
    ]
    if value in fitting:
        return value
    if len(fitting) != 1:
        choices = listed(choice.label for choice in row.choices)
        raise Refusal("The choices are {choices}.", Code.BAD_REQUEST, choices=choices)
    return fitting[0]
