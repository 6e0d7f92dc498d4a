"""What can be seen to be wrong with an action of the deal, without any seed. An honest node never signs a foul."""

from briscola.v1.transcript_pb2 import Action, Pass, Shown
from briscola_node.deal.boxes import is_box_key, sealed_size
from briscola_node.deal.dealing import Deal, Phase
from briscola_node.deal.group import SIZE, is_key, split
from briscola_node.deal.locks import lot_hash, seed_hash


def foul(deal: Deal, action: Action) -> str | None:
    """What is wrong with an owing seat's action, as a charge: "out of turn", "malformed", "seed" or "duplicate"."""
    if action.WhichOneof("body") != deal.phase.value:
        return "out of turn"
    seat, lot_size = action.seat, SIZE if deal.setup.draws_lots else 0
    match deal.phase:
        case Phase.COMMIT:
            sizes = len(action.commit.seed_hash), len(action.commit.lot_hash)
            sealable = not deal.setup.has_boxes or is_box_key(action.commit.box_key)
            return None if sizes == (SIZE, lot_size) and sealable else "malformed"
        case Phase.SHUFFLE:
            if lot_size and lot_hash(deal.setup.bound(seat), action.shuffle.lot) != deal.lot_hashes[seat]:
                return "seed"
            return _foul_pass(deal, action.shuffle) if len(action.shuffle.lot) == lot_size else "malformed"
        case Phase.RELOCK:
            return _foul_pass(deal, action.relock)
        case Phase.KEYS:
            return None if _are_due(deal, seat, action.keys) else "malformed"
        case Phase.CONFIDE:
            positions, readers = deal.confidences[seat]
            return None if len(action.confided) == sealed_size(len(positions), len(readers)) else "malformed"
    return None if seed_hash(deal.setup.bound(seat), action.reveal) == deal.deck.seed_hashes[seat] else "seed"


def opens(deal: Deal, shown: Shown) -> bool:
    """Whether the key is the last one to its position, and opens it to the card that it claims."""
    return is_key(shown.key) and deal.deck.holds(deal.setup.group, shown.position, shown.key, shown.card)


def is_pass(action: Action) -> bool:
    """Whether the action carries a whole deck, and so may be larger than any other."""
    return bool(action.shuffle.deck or action.relock.deck)


def _are_due(deal: Deal, seat: int, joined: bytes) -> bool:
    keys = split(joined)
    return len(keys) == len(deal.keys_due(seat)) and all(map(is_key, keys))


def _foul_pass(deal: Deal, passed: Pass) -> str | None:
    cards = len(deal.setup.cards)
    if len(passed.deck) != cards * SIZE or (deal.pass_has_keys and not _are_due(deal, deal.owing[0], passed.keys)):
        return "malformed"
    return None if len(set(split(passed.deck))) == cards else "duplicate"
