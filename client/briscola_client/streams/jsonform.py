"""The protobuf JSON mapping, with original field names and zero values printed.

protobuf's own json_format gives the same result, but is slow: converting one turn with it takes as long as all the
rest of a move.
"""

from __future__ import annotations

import json
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

from google.protobuf import json_format
from google.protobuf.descriptor import Descriptor, FieldDescriptor
from google.protobuf.message import Message

# The field types that need no conversion for JSON. The Player service's messages use no other scalar types.
_PLAIN = (
    FieldDescriptor.TYPE_BOOL,
    FieldDescriptor.TYPE_STRING,
    FieldDescriptor.TYPE_DOUBLE,
    FieldDescriptor.TYPE_INT32,
    FieldDescriptor.TYPE_SINT32,
    FieldDescriptor.TYPE_UINT32,
)

M = TypeVar("M", bound=Message)


def from_dict(fields: object, message: M) -> M | None:
    """Fill the message from what a program or a page sent. None if that is no such message."""
    try:
        return json_format.ParseDict(fields, message) if isinstance(fields, dict) else None
    except Exception:  # Not only ParseError: a key with half a surrogate pair, for one, raises SystemError.
        return None


def as_dict(message: Message) -> dict[str, Any]:
    always, optional = _fields(message.DESCRIPTOR)
    fields = {name: convert(getattr(message, name)) for name, convert in always.items()}
    if optional:
        fields |= {f.name: optional[f.name](value) for f, value in message.ListFields() if f.name in optional}
    return fields


def as_line(message: Message) -> str:
    """In ASCII, so that it reads the same through any pipe."""
    return json.dumps(as_dict(message))


@cache
def _fields(kind: Descriptor) -> tuple[dict[str, Callable[[Any], Any]], ...]:
    return tuple(
        {f.name: _converter(f) for f in kind.fields if f.has_presence == optional} for optional in (False, True)
    )


def _converter(field: FieldDescriptor) -> Callable[[Any], Any]:
    if field.message_type is None:
        if field.type not in _PLAIN:
            raise TypeError(f"{field.full_name} has a type with a JSON form of its own")
        return list if field.is_repeated else lambda value: value
    if field.message_type.GetOptions().map_entry:
        return dict
    return (lambda values: [as_dict(value) for value in values]) if field.is_repeated else as_dict
