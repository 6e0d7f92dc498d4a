"""What the PettingZoo and Gymnasium environments share: a round on the rules library, and its rewards."""

import numpy as np
from gymnasium import spaces

from briscola_client.env.observation import OBSERVATION_SIZE
from briscola_node.rules import Round, Rules


def observation_box() -> spaces.Box:
    return spaces.Box(0, 1, (OBSERVATION_SIZE,), np.float32)


def deal(rules: Rules, dice: np.random.Generator) -> Round:
    deck = rules.deck
    return Round.deal(rules, [deck[i] for i in dice.permutation(len(deck)).tolist()], int(dice.integers(rules.seats)))


def rewards_for(round: Round) -> list[float]:
    """By seat, for a finished round: 1 for a win, -1 for a loss, and 0 for a share in a tie that nobody wins."""
    rules, winners = round.rules, round.winners
    if winners:
        return [1.0 if seat in winners else -1.0 for seat in range(rules.seats)]
    totals = [sum(round.points[partner] for partner in rules.side(seat)) for seat in range(rules.seats)]
    return [0.0 if total == max(totals) else -1.0 for total in totals]
