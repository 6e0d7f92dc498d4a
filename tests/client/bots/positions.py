"""Seeded rounds and views for the bots' tests."""

import random

from briscola.v1.events_pb2 import Turn
from briscola_client.bots.expert.cards import number
from briscola_client.bots.expert.net import favourites
from briscola_client.bots.expert.public import own_world
from briscola_node.game.view import seat_view
from briscola_node.rules import Match, Round, Rules

MODES = [
    Rules(seats, couples, name=name)
    for name in ("spanish", "italian")
    for seats, couples in ((2, False), (3, False), (4, False), (4, True))
]
NEW_MODES = [Rules(6), Rules(4, True, signals=True), Rules(6, name="italian", signals=True)]


def mode_name(rules):
    return (
        f"{rules.name}-{'couples' if rules.couples and rules.seats == 4 else rules.seats}{'-signals' * rules.signals}"
    )


def view_of(position):
    seat = position.mover
    return seat_view(Match.start(position.rules), position, seat, position.hands[seat], position.legal)


def positions(rules, seed):
    """Every position of a round in which a card is due, and the last. Cards are random; every switch is taken."""
    dice = random.Random(seed)
    position = Round.deal(rules, dice.sample(rules.deck, len(rules.deck)), dice.randrange(rules.seats))
    while not position.over:
        yield position
        position = position.move(dice.choice(position.legal))
        while position.drawing:
            position = position.move("switch")
    yield position


def played_by_the_net(rules, seed, tricks_left):
    position = next(positions(rules, seed))
    while len(position.seen) < len(rules.deck) - tricks_left * rules.seats or position.drawing:
        best = None if position.drawing else favourites(own_world(view_of(position)))[0]
        moves = (move for move in position.legal if best is None or number(move, position.trump) == best)
        position = position.move(next(moves))
    return position


def turn(cards="Ac 7o 2b", trick="", **fields):
    """A view in which coins are trumps, for the seat after those that have played `trick`."""
    plays = [{"seat": seat, "card": card} for seat, card in enumerate(trick.split())]
    fields = {"id": 1, "seats": 2, "trump": "Ko", "legal": cards.split(), **fields}
    return Turn(cards=cards.split(), trick=plays, seat=len(plays), **fields)


def exact_margin(position, seat):
    """By how much `seat` ends ahead of the other of two, if both see all and play their best."""
    if position.over:
        return position.points[seat] - position.points[1 - seat]
    best = max if position.mover == seat else min
    return best(exact_margin(position.move(move), seat) for move in position.legal)
