"""Steps that many stories share."""

import math

from briscola_node.match.record import read_record, write_record
from briscola_node.refusal import fill
from tests.simulation.checks import check


def pause(world, when):
    """Play until a turn that `when` picks, and leave it open. Nobody moves until `play_on`."""
    open_turns, usual = [], world.decide

    def decide(turn):
        if open_turns or when(turn):
            open_turns.append(turn)
            return None
        return usual(turn)

    world.decide, world.paused = decide, (open_turns, usual)
    world.run_until(lambda: open_turns or not world.unfinished())
    world.run_for(0.05)
    return open_turns[0] if open_turns else None


def pause_at(world, seat, after_cards=5):
    return pause(world, lambda turn: turn.seat == seat and turn.can_offer_draw and len(turn.seen) >= after_cards)


def play_on(world):
    open_turns, world.decide = world.paused
    for seat, turn in {turn.seat: turn for turn in open_turns}.items():
        world.move(seat, world.decide(turn), turn.id)


def finish(world):
    """Play to the end, and check every promise."""
    check(world.run())


def outcome(node):
    ending = node.verdict.ending
    return ending.reason, ending.at_fault, ending.winners


def explained(node):
    """What `verify` says of the node's record."""
    return [fill(text.id, text.values) for text in read_record(node.record, node.world.group).explanation]


def hosts(node):
    return [(changed.host, changed.term) for changed in node.events("host_changed")]


def seconds_until(world, condition):
    began = world.now
    world.run_until(condition)
    return world.now - began


def refused(world, seat, word, method="move"):
    """The refusal that a seat's node gives to a move or a signal."""
    node = world.holder(seat)
    before = len(node.refusals)
    node.call(method, seat, word, *[None] * (method == "move"))
    (refusal,) = node.refusals[before:]
    return refusal


def interrupted(stage, lost=1, **plan):
    """A match to two rounds, whose stand-in is due because a member has died in the second."""
    world = stage(**{"holders": (0, 1, 2), "rounds": 2, "stand_in": True, "tick_s": 0.26, **plan})
    pause(world, lambda turn: turn.round == 2 and turn.seen)
    world.crash(lost, math.inf)
    play_on(world)
    finish(world)
    return world


def whole_record(sequel, node):
    """The record of a continued match, as its keeper's home writes it."""
    return write_record(node.verdict, node.signer, sequel.earlier.get(node.signer.key, ()))
