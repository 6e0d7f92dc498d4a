"""The user's kind of error: something that a person can mend, said in one translatable sentence."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Self

if TYPE_CHECKING:
    from briscola.v1.events_pb2 import Refused
    from briscola.v1.game_pb2 import Text

# The gRPC trailer in which the Player service sends a refusal as a Text.
TEXT_TRAILER = "briscola-text-bin"

_PLACEHOLDER = re.compile(r"\{(\w+)\}")


def fill(template: str, values: Mapping[str, str]) -> str:
    """Put values in {placeholders}. Unlike str.format, it is safe on a template that a peer sent."""
    return _PLACEHOLDER.sub(lambda found: values.get(found[1], found[0]), template)


def sentence(template: str, /, **values: object) -> Text:
    """A sentence that clients can translate. The template must be a literal, for the catalogues' sake."""
    from briscola.v1.game_pb2 import Text  # Late, so that the rules import without protobuf.

    return Text(id=template, values={name: str(value) for name, value in values.items()})


class Refusal(Exception):
    """Nothing was changed, and the message says why. The template must be a literal."""

    def __init__(self, template: str, /, **values: object) -> None:
        self.template = template
        self.values = {name: str(value) for name, value in values.items()}
        super().__init__(fill(template, self.values))

    @classmethod
    def from_text(cls, text: Text) -> Self:
        return cls(text.id, **dict(text.values))

    @property
    def text(self) -> Text:
        return sentence(self.template, **self.values)

    @property
    def refused(self) -> Refused:
        from briscola.v1.events_pb2 import Refused

        return Refused(reason=str(self), text=self.text)


class WrongToken(Refusal):
    """The token opens nothing, or not this."""
