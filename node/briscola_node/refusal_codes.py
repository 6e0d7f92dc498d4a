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


# Nodes of release 1.0 send a sentence and no code. These are the ones that they send to another node.
CODES_OF_RELEASE_1 = {
    "That table is no longer open.": Code.TABLE_CLOSED,
    "The host closed the table.": Code.TABLE_CLOSED,
    "The table is full.": Code.TABLE_FULL,
    "That table is full, and its match has started. You can follow it with: briscola watch": Code.MATCH_STARTED,
    "That table is private. Ask its host for the invite.": Code.TABLE_PRIVATE,
    "{name} has that seat.": Code.SEAT_TAKEN,
    "{name} has a partner already.": Code.SEAT_TAKEN,
    "You have a seat in that match already. Return to it with: briscola resume": Code.ALREADY_SEATED,
    "A node with your identity is at that table already. Give this one another --home.": Code.ALREADY_SEATED,
    "The host removed you from the table.": Code.REMOVED,
    "That node has too many callers just now. Try again in a moment.": Code.BUSY,
    "That table has as many watchers as it can take ({most}).": Code.BUSY,
    "Too many messages: the limit is {most} a second.": Code.TOO_FAST,
    "You took no seat in time.": Code.TOO_SLOW,
    "You fell too far behind the table.": Code.TOO_SLOW,
}
