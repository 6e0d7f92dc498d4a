"""The kinds of refusal. Programs decide by these, since sentences get reworded and translated."""

from enum import StrEnum, auto


class Code(StrEnum):
    """Each is sent as its name in lower case. docs/refusals.md says what each means."""

    # What was asked.
    BAD_REQUEST = auto()
    BAD_SETTINGS = auto()
    BAD_ADDRESS = auto()
    WRONG_TOKEN = auto()
    NOT_ALLOWED = auto()
    NOT_FOUND = auto()
    AMBIGUOUS = auto()
    TOO_FAST = auto()
    # Moves.
    MALFORMED_MOVE = auto()
    ILLEGAL_MOVE = auto()
    NOT_YOUR_TURN = auto()
    STALE_TURN = auto()
    NOT_STARTED = auto()
    MATCH_OVER = auto()
    NOT_SEATED = auto()
    PAUSED = auto()
    # Tables.
    TABLE_CLOSED = auto()
    TABLE_FULL = auto()
    TABLE_PRIVATE = auto()
    MATCH_STARTED = auto()
    SEAT_TAKEN = auto()
    ALREADY_SEATED = auto()
    REMOVED = auto()
    LEFT_TABLE = auto()
    ROOM_LOCKED = auto()
    NOT_AGREED = auto()
    NOT_READY = auto()
    STALE_TABLE = auto()
    # Other nodes.
    UNREACHABLE = auto()
    WRONG_NODE = auto()
    BUSY = auto()
    TOO_SLOW = auto()
    BAD_MESSAGE = auto()
    NEEDS_UPDATE = auto()
    # This machine.
    CANNOT_LISTEN = auto()
    HOME_IN_USE = auto()
    FILE_ERROR = auto()
    DAMAGED = auto()
    BAD_BOT = auto()
    MISSING_EXTRA = auto()
    INTERNAL = auto()
    # From a node that sent no code, or one that is newer than this program.
    UNKNOWN = auto()
