"""What the rules refuse."""

from briscola_node.refusal import Code, Refusal


class MalformedMove(Refusal):
    """The word is no move in any position."""

    code = Code.MALFORMED_MOVE


class IllegalMove(Refusal):
    """The word is a move, but not now."""

    code = Code.ILLEGAL_MOVE


class ImpossibleRules(Refusal):
    """No match can be played on these terms."""

    code = Code.BAD_SETTINGS
