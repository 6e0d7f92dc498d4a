"""The user's kind of error: something that a person can mend, said in one translatable sentence."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Self

from briscola_node.refusal_codes import Code as Code

if TYPE_CHECKING:
    from briscola.v1.events_pb2 import Refused
    from briscola.v1.game_pb2 import Text

# The gRPC trailers in which the Player service sends a refusal: all of it as a Text, and its code alone.
TEXT_TRAILER = "briscola-text-bin"
CODE_TRAILER = "briscola-code"

_PLACEHOLDER = re.compile(r"\{(\w+)\}")


def fill(template: str, values: Mapping[str, str]) -> str:
    """Put values in {placeholders}. Unlike str.format, it is safe on a template that a peer sent."""
    return _PLACEHOLDER.sub(lambda found: values.get(found[1], found[0]), template)


def sentence(template: str, /, **values: object) -> Text:
    """A sentence that clients can translate. The template must be a literal, for the catalogues' sake."""
    from briscola.v1.game_pb2 import Text  # Late, so that the rules import without protobuf.

    return Text(id=template, values={name: str(value) for name, value in values.items()})


def code_of(text: Text) -> Code:
    """The code of a refusal that another node sent."""
    try:
        return Code(text.code)
    except ValueError:
        return Code.UNKNOWN


class Refusal(Exception):
    """Nothing was changed. The sentence tells a person why, and the code tells a program.

    The template must be a literal. A subclass may set the code for all of its kind.
    """

    code = Code.UNKNOWN

    def __init__(self, template: str, code: Code | None = None, /, **values: object) -> None:
        self.template = template
        if code is not None:
            self.code = code
        self.values = {name: str(value) for name, value in values.items()}
        super().__init__(fill(template, self.values))

    @classmethod
    def from_text(cls, text: Text) -> Self:
        return cls(text.id, code_of(text), **dict(text.values))

    @property
    def text(self) -> Text:
        text = sentence(self.template, **self.values)
        text.code = self.code
        return text

    @property
    def refused(self) -> Refused:
        from briscola.v1.events_pb2 import Refused

        return Refused(reason=str(self), text=self.text, code=self.code)


class WrongToken(Refusal):
    """The token opens nothing, or not this."""

    code = Code.WRONG_TOKEN
