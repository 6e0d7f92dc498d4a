"""An account of a chain that shares no code with the table's own: who holds each position, and what lies there."""

import math
from dataclasses import dataclass, field
from functools import reduce

from briscola.v1.transcript_pb2 import Action
from briscola_node.deal.group import ORDER, split
from briscola_node.deal.locks import Locks, binding
from briscola_node.rules import Play, trick_winner


@dataclass
class Deal:
    """One round. Each `_from` is the number of actions that a node must hold before it may give the thing away."""

    number: int
    cards: list = field(default_factory=list)  # By position. None where a cheat has spoiled one.
    owners: dict = field(default_factory=dict)  # By position: the seat, or None for the face-up card.
    given_from: dict = field(default_factory=dict)
    shown_from: dict = field(default_factory=dict)
    seeds_from: float = math.inf
    payloads: set = field(default_factory=set)
    # In a short deal, by seat: its keys to the first cards go with its last pass.
    first_keys_from: dict = field(default_factory=dict)
    first_cards: int = 0

    def key_from(self, seat, position):
        mine = self.owners.get(position) == seat
        if position < self.first_cards and seat in self.first_keys_from and not mine:
            return self.first_keys_from[seat]
        return (self.shown_from if mine else self.given_from).get(position, math.inf)


def cards_each(rules):
    return 8 if rules.chiamata else 3


def rounds_before(world):
    """Those that earlier parts of a continued match have counted."""
    return max(0, world.charter.message.continues.round - 1)


def seeds_of(world, seat):
    return {round: seed for (owner, round), seed in world.holder(seat).sown.items() if owner == seat}


def locks_of(world, seat, round, seed):
    return Locks.derive(seed, binding(world.charter.match_id, round, seat), len(world.charter.rules.deck))


def referee(world, payloads):
    """The deals of a chain, by round."""
    rules, deals, deal = world.charter.rules, {}, Deal(rounds_before(world))
    seats, size, each = rules.seats, len(rules.deck), cards_each(rules)
    short = seats > 4 or world.charter.message.protocol_version > 2
    body, trick, accepted, played, trump = None, [], 0, 0, None
    for held, payload in enumerate(payloads, 1):
        action = Action.FromString(payload)
        before, body = body, action.WhichOneof("body")
        if body == "commit" and before != "commit":
            deal, played = Deal(deal.number + 1), 0
            deals[deal.number], deal.first_cards = deal, min(size, each * seats + 1)
            for position in range(deal.first_cards):
                deal.owners[position] = position // each if position < each * seats else None
        deal.payloads.add(payload)
        if short and (body == "relock" or (body == "shuffle" and action.seat >= seats - 2)):
            deal.first_keys_from.setdefault((action.seat + 1) % seats, held)
        if body == "relock" and action.seat == seats - 1 - short:
            deal.cards = _open(world, deal.number, split(action.relock.deck))
            trump = None if rules.chiamata else deal.cards[each * seats]
            deal.given_from = dict.fromkeys(range(deal.first_cards), held)
        elif body in ("play", "switch") and getattr(action, body).key:
            deal.shown_from[getattr(action, body).position] = held
        if body == "play":
            trick.append(Play(action.seat, action.play.card))
            played += 1
            if played == size:
                deal.seeds_from = held
            if len(trick) == seats:
                winner, trick, top = trick_winner(trick, trump or "??").seat, [], len(deal.owners)
                for position in range(top, min(size, top + seats)):
                    deal.owners[position], deal.given_from[position] = (winner + position - top) % seats, held
        elif body == "offer_draw":
            accepted = 0
        elif body == "accept_draw":
            accepted += action.accept_draw
            if accepted == seats - 1:
                deal.seeds_from = held
    return deals


def _open(world, round, points):
    everybody = [locks_of(world, seat, round, seeds_of(world, seat)[round]) for seat in range(world.charter.seats)]
    if not any(node.cheat and node.cheat.deed and node.cheat.deed.kind == "crooked" for node in world.nodes):
        return reduce(lambda deck, locks: [deck[place] for place in locks.order], everybody, world.charter.rules.deck)
    keys = zip(*(locks.position_keys for locks in everybody), strict=True)
    whole = [math.prod(int.from_bytes(key, "little") for key in each) % ORDER for each in keys]
    return [world.group.open(point, key.to_bytes(32, "little")) for point, key in zip(points, whole, strict=True)]
