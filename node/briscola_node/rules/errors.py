"""What the rules refuse."""

from briscola_node.refusal import Refusal


class MalformedMove(Refusal):
    """The word is no move in any position."""


class IllegalMove(Refusal):
    """The word is a move, but not now."""


class ImpossibleRules(Refusal):
    """No match can be played on these terms."""
