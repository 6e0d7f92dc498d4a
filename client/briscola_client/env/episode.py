"""What the PettingZoo and Gymnasium environments share: a round on the rules library, and its rewards."""

import numpy as np
from gymnasium import spaces

from briscola_client.env.observation import layout_for
from briscola_node.rules import Card, ChiamataRound, Round, Rules
from briscola_node.rules.chiamata import MOST_SCORE


def observation_box(rules: Rules) -> spaces.Box:
    return spaces.Box(0, 1, (layout_for(rules).size,), np.float32)


def shuffled(rules: Rules, dice: np.random.Generator) -> tuple[list[Card], int]:
    """A deck, and the seat that leads."""
    deck = rules.deck
    return [deck[i] for i in dice.permutation(len(deck)).tolist()], int(dice.integers(rules.seats))


def deal(rules: Rules, dice: np.random.Generator) -> Round | ChiamataRound:
    return (ChiamataRound if rules.chiamata else Round).deal(rules, *shuffled(rules, dice))


def rewards_for(round: Round | ChiamataRound) -> list[float]:
    """By seat, for a finished round: 1 for a win, -1 for a loss, and 0 for a share in a tie that nobody wins.

    In Chiamata they are the round's scores.
    """
    if isinstance(round, ChiamataRound):
        return list(map(float, round.scores))
    rules, winners = round.rules, round.winners
    if winners:
        return [1.0 if seat in winners else -1.0 for seat in range(rules.seats)]
    totals = [sum(round.points[partner] for partner in rules.side(seat)) for seat in range(rules.seats)]
    return [0.0 if total == max(totals) else -1.0 for total in totals]


def worst_reward(rules: Rules) -> float:
    """What giving up earns, so that no agent learns to do it."""
    return -float(MOST_SCORE) if rules.chiamata else -1.0
