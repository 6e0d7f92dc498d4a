"""Every limit and time-out of the protocol. docs/security.md lists them for users."""

TABLE_ID_SIZE = 16
NONCE_SIZE = 16

NAME_CHARACTERS = 24
CHAT_CHARACTERS = 300
MESSAGE_BYTES = 1024 * 1024
ACTION_BYTES = 2560  # A shuffle or relock, which may carry keys too. An answer has room for three of these.
PASS_BYTES = 2048  # The same in the long deal of a stored match.
MOVE_BYTES = 512  # Any other action, so that padding cannot swell a record past its limit.
STOP_BYTES = 4096  # Twice that for an answer, which carries its cause.
NOTE_BYTES = 2048  # Votes, chat, whereabouts.
CHARTER_BYTES = 4096
RECORD_BYTES = 32 * 1024 * 1024
ACTIONS_A_MESSAGE = 256
ADDRESSES = 8
PAUSES = 50  # Asked for in one match. Each seat has an equal share.
HANDOVERS = 100  # Of one seat in one match.
PARTS = 20  # Charters of one continued match.
SIGNALS = 40  # From one seat in one round.

CONNECTIONS = 1024
UNPROVEN_CALLERS = 256
UNPROVEN_CALLERS_AN_ADDRESS = 64
RELAY_GREETINGS = 8  # Callers through a relay that have yet to show that they hold an invite.
WATCHERS = 64
BENCH = 64
SCORE_LINES = 256
SCORE_MATCHES = 1000  # Past that many, a newcomer's score no longer catches up.
CHAT_LINES = 50  # Kept for somebody who returns.
TABLES = 128
QUEUED_MESSAGES = 1024
QUEUED_BYTES = 8 * 1024 * 1024
MESSAGES_A_SECOND = 100
MESSAGE_BURST = 400
# Bots move as fast as they can, so each accepted action lets every member send this many more.
MESSAGES_AN_ACTION = 8
REQUESTS_A_SECOND = 10  # From one node to a table's keeper.
REQUEST_BURST = 50
CHAT_A_SECOND = 1
CHAT_BURST = 10

HEARTBEAT_S = 0.5
ECHO_S = 2.0
SILENT_S = 3.0
POLL_S = 3.0
PAUSE_ASKED_S = 60.0
FAREWELL_S = 5.0
HANDSHAKE_S = 4.0
WATCHER_SILENT_S = 10.0

# At a table.
PULSE_S = 1.0
TABLE_SILENT_S = 5.0
TAKE_OVER_S = 2.0  # How long a node looks for the keeper before it keeps the table itself.
ANSWER_S = 15.0
CALL_S = 15.0
CONTINUE_S = 60.0


class Allowance:
    """A token bucket."""

    def __init__(self, per_second: float, burst: float) -> None:
        self._per_second, self._burst = per_second, burst
        self._left = burst
        self._at: float | None = None

    def earn(self, more: float) -> None:
        self._left = min(self._burst, self._left + more)

    def spend(self, now: float, earned: float = 0) -> bool:
        elapsed = 0 if self._at is None else now - self._at
        self._left, self._at = min(self._burst, self._left + elapsed * self._per_second + earned), now
        if self._left < 1:
            return False
        self._left -= 1
        return True
