"""How the game's moves are written in actions."""

from briscola.v1.transcript_pb2 import Action, Shown
from briscola_node.game.needs import Move, said

# A trick's winner who chooses to draw, and not to switch, says so by giving its keys for the draw. That saves a step.
SAID_WITH_KEYS = "draw"
# Who may choose a move in its player's place: the turn clock, a bot, or whoever covers for a bot that has failed.
CLOCK, BOT, FAULT = "clock", "bot", "fault"


def played_by(action: Action) -> str:
    """Who chose the move, by the word of the seat's node. Empty if it was the seat's own player."""
    return action.played_by if action.played_by in (CLOCK, BOT, FAULT) else ""


def shown_in(action: Action) -> Shown | None:
    """The card that the action shows, if it is of a kind that shows one."""
    body = action.WhichOneof("body")
    return action.play if body == "play" else action.switch if body == "switch" else None


def read_move(action: Action) -> Move | None:
    """None if the action is no move."""
    seat, body = action.seat, action.WhichOneof("body")
    if body and (shown := shown_in(action)) is not None:
        return Move(seat, body, shown.card, shown.position if shown.key else None)
    if body == "keys":
        return Move(seat, SAID_WITH_KEYS)
    if body == "word":
        return said(seat, action.word)
    if body == "accept_draw":
        return Move(seat, "accept" if action.accept_draw else "decline")
    return Move(seat, "offer_draw") if action.offer_draw else None


def write_move(move: Move, shown: Shown) -> Action:
    """The body of an action, for any move but the one that is said with keys."""
    match move.verb:
        case "play":
            return Action(play=shown)
        case "switch":
            return Action(switch=shown)
        case "offer_draw":
            return Action(offer_draw=True)
        case "accept" | "decline":
            return Action(accept_draw=move.verb == "accept")
    return Action(word=move.verb)
