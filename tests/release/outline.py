"""A script's events without what the deal or a race decides: their kinds in order, and the fields that they have.

An outline reads `waiting:card turn:card played:own waiting:card played trick_won`, a trick a line. Anything that is out
of its place matches none of the patterns here, and so stays in the outline and shows as a difference.
"""

import itertools
import re

# The field that goes into an event's word.
DETAIL = {
    "waiting": "what",
    "turn": "decision",
    "seated": "seat",
    "said": "name",
    "refused": "code",
    "closed": "code",
    "played_for": "by",
    "match_ended": "reason",
}
# Events that say `:own` when they are of the script's own seat.
OF_A_SEAT = {"played", "passed", "bid", "called", "switched", "draw_offered", "paused", "unpaused", "signalled"}
# Only the seat that was dealt the called card has this field from the start.
BY_THE_DEAL = {"turn.partner"}
# Lists whose items' fields are noted. Other lists may be empty in one deal, and not in another.
NEVER_EMPTY = {"occupants", "sides", "invitations", "people"}

_PLAY = r"waiting:card (?:turn:card )?(?:played_for:\w+ )?played(?::own)? "
_BID = r"waiting:bid (?:turn:bid )?(?:passed|bid)(?::own)? "
_SWITCH = r"waiting:switch (?:turn:switch )?(?:played_for:\w+ )?(?:switched(?::own)? )?"
_ROUND = r"waiting:deal round_started (?:(?!round_started).)*?round_ended "
_TRICK_END = r"trick_won(?: signals_allowed)?(?: stock_drawn)?(?: drew)?"
_LINE_ENDS = rf"(round_started|round_ended|match_ended:\w+|called\S*|{_TRICK_END}) "


def outline(events, *, any_deal=True):
    """Without `any_deal`, for a deal that is fixed, every event keeps its place."""
    text = "".join(f"{word} " for word in _words(events))
    if any_deal:
        text = _for_any_deal(text)
    lines = re.sub(_LINE_ENDS, "\\1\n", text).strip().splitlines()
    runs = [(line, len(list(same))) for line, same in itertools.groupby(lines)]
    return [line if count == 1 else f"{count} x {line}" for line, count in runs]


def _words(events):
    seat = None
    for event in events:
        ((kind, body),) = event.items()
        if kind == "seated":
            seat = body.get("seat")
        if kind in OF_A_SEAT and body["seat"] == seat:
            yield f"{kind}:own"
        elif kind == "lobby":
            yield f"lobby:{len(body['occupants'])}"
        elif DETAIL.get(kind) in body:
            yield f"{kind}:{body[DETAIL[kind]]}"
        else:
            yield kind


def _for_any_deal(text):
    # What a partner signals, which follows from its cards. In the release, only the hard bot did.
    text = text.replace("signalled ", "")
    # Who may switch, and when the called card falls.
    text = re.sub(rf"(trick_won (?:signals_allowed )?)(?:{_SWITCH})+", r"\1", text)
    text = re.sub(r"(played(?::own)? )(partner_revealed )(.*?)(waiting:reveal )", r"\1\3\2\4", text)
    # Who leads a trick, and who opens an auction.
    for move in (_PLAY, _BID):
        text = re.sub(f"(?:{move})+", lambda found, move=move: "".join(sorted(re.findall(move, found[0]))), text)
    # How many rounds it takes to win.
    return re.sub(rf"({_ROUND})\1+", r"\1", text)


def fields(events, *, any_deal=True):
    """By kind, the fields that every such event has, with their JSON types."""
    found = {}
    for event in events:
        ((kind, body),) = event.items()
        paths = set(_paths(body, f"{kind}."))
        found[kind] = found.get(kind, paths) & paths
    if any_deal:
        found.pop("switched", None)
    return {kind: " ".join(sorted(path.partition(".")[2] for path in found[kind])) for kind in sorted(found)}


def _paths(body, prefix):
    for name, value in body.items():
        if (path := prefix + name) not in BY_THE_DEAL:
            yield f"{path}:{type(value).__name__}"
            if name in NEVER_EMPTY and value:
                yield from _paths(value[0], f"{path}.")
            elif isinstance(value, dict) and name != "text":  # A sentence may be reworded, with other arguments.
                yield from _paths(value, f"{path}.")
