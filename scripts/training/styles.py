"""Scripted sparring partners, each drawn at random from a family of rules of thumb."""

import numpy as np

from briscola_client.env.simulator import BEST, HANDS, MOVER, PLAYED, POT, TAKER, VALUE, Array, allied, beats, compiled

# A style: whether the seat is scripted at all, the pot (in tens) that is worth a trump, whether
# it lets empty tricks go, whether it leads court cards as freely as blanks, and how often it errs.
SCRIPTED, TRUMP_FROM, PATIENT, LOOSE, SLIPS = range(5)
# With no slips this is `greedy`, but for ties between suits. It is for measuring, and is never drawn.
STEADY = np.array([1, 0.1, 0, 0, 0], np.float32)


def draw_styles(random: np.random.Generator, shape: tuple[int, ...]) -> Array:
    styles = np.ones((*shape, 5), np.float32)
    styles[..., TRUMP_FROM] = random.choice([0, 0.1, 0.1, 0.1, 0.3, 0.4, 1], shape)
    styles[..., PATIENT] = random.random(shape) < 0.3
    styles[..., LOOSE] = random.random(shape) < 0.2
    styles[..., SLIPS] = 0.01 + 0.3 * random.random(shape) ** 6
    return styles


@compiled
def reluctance(game: Array, style: Array, card: int) -> float:
    """How little the style likes to play `card` now."""
    points, trump, strength = VALUE[card], card < 10, card % 10
    if game[PLAYED] == 0:
        if style[LOOSE] and points < 10:
            return 9 * trump + 3 * np.random.random() + strength * trump
        return 100 * trump + strength
    discard = 200 + 40 * points + 20 * trump + strength
    if not beats(card, game[BEST]):
        return discard
    if allied(game, game[MOVER], game[TAKER]):
        return discard + 1000
    if trump:
        return 100 + strength if game[POT] + 0.5 > 10 * style[TRUMP_FROM] else discard
    return discard + 10 if style[PATIENT] and game[POT] + points == 0 else 50 - strength


@compiled
def scripted_slot(game: Array, style: Array) -> int:
    slips = style[SLIPS] > 0 and np.random.random() < style[SLIPS]
    chosen, least = 0, np.inf
    for slot in range(3):
        card = game[HANDS + 3 * game[MOVER] + slot]
        if card >= 0:
            cost = np.random.random() if slips else reluctance(game, style, card)
            if cost < least:
                chosen, least = slot, cost
    return chosen
