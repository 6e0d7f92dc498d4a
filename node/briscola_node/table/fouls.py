"""Whether one action is legal at its step. An honest node never signs one that is not, so a foul is proof."""

from briscola.v1.transcript_pb2 import Action, Pass, Shown
from briscola_node.deal.group import SIZE, is_key, split
from briscola_node.deal.locks import lot_hash, seed_hash
from briscola_node.table.state import Phase, State, face_down

_BODIES = {
    Phase.COMMIT: ("commit",),
    Phase.SHUFFLE: ("shuffle",),
    Phase.RELOCK: ("relock",),
    Phase.KEYS: ("keys",),
    Phase.PLAY: ("play", "offer_draw"),
    Phase.SWITCH: ("switch", "keys"),
    Phase.ANSWER: ("accept_draw",),
    Phase.REVEAL: ("reveal",),
}


def foul(state: State, action: Action) -> str | None:
    """What is wrong with the action, as one of the words that explanation.py knows."""
    body, seat = action.WhichOneof("body"), action.seat
    if seat not in state.owing or body not in _BODIES[state.phase]:
        return "out of turn"
    match body:
        case "commit":
            sizes = len(action.commit.seed_hash), len(action.commit.lot_hash)
            return None if sizes == (SIZE, SIZE if state.match.number == 1 else 0) else "malformed"
        case "shuffle":
            if state.match.number == 1 and lot_hash(state.bound(seat), action.shuffle.lot) != state.lot_hashes[seat]:
                return "seed"
            sized = len(action.shuffle.lot) == (SIZE if state.match.number == 1 else 0)
            return _foul_pass(state, action.shuffle) if sized else "malformed"
        case "relock":
            return _foul_pass(state, action.relock)
        case "keys":
            keys = split(action.keys)
            return None if len(keys) == len(state.keys_due(seat)) and all(map(is_key, keys)) else "malformed"
        case "play":
            return _foul_card(state, seat, action.play)
        case "switch":
            allowed = action.switch.card == state.in_play.switch_card
            return _foul_card(state, seat, action.switch) if allowed else "card"
        case "offer_draw":
            return None if action.offer_draw and seat not in state.offered else "out of turn"
        case "reveal":
            return None if seed_hash(state.bound(seat), action.reveal) == state.deck.seed_hashes[seat] else "seed"
    return None


def _foul_pass(state: State, passed: Pass) -> str | None:
    cards = len(state.deck.points)
    if len(passed.deck) != cards * SIZE:
        return "malformed"
    return None if len(set(split(passed.deck))) == cards else "duplicate"


def _foul_card(state: State, seat: int, shown: Shown) -> str | None:
    held = state.in_play.hands[seat]
    if shown.card not in state.terms.rules.deck:
        return "card"
    if not shown.key:
        return None if shown.card in held else "card"
    if face_down(shown.position) not in held or not is_key(shown.key):
        return "card"
    return None if state.deck.holds(state.group, shown.position, shown.key, shown.card) else "card"
