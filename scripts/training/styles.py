"""Scripted sparring partners, each drawn at random from a family of rules of thumb."""

import math

import torch
from device import DEVICE

from briscola_client.env.simulator import BEST, HANDS, MOVER, PLAYED, POT, TAKER, VALUE, Array, allied, beats, compiled

# A style: whether the seat is scripted at all, the pot (in tens) that is worth a trump, whether
# it lets empty tricks go, whether it leads court cards as freely as blanks, and how often it errs.
SCRIPTED, TRUMP_FROM, PATIENT, LOOSE, SLIPS = range(STYLE := 5)
# With no slips this is `greedy`, but for ties between suits. It is for measuring, and is never drawn.
STEADY = torch.tensor([1, 0.1, 0, 0, 0], device=DEVICE)
_TRUMP_FROM = torch.tensor([0, 0.1, 0.1, 0.1, 0.3, 0.4, 1], device=DEVICE)


def draw_styles(shape: tuple[int, ...]) -> torch.Tensor:
    styles = torch.rand(*shape, STYLE, device=DEVICE)
    styles[..., SCRIPTED] = 1
    styles[..., TRUMP_FROM] = _TRUMP_FROM[torch.randint(len(_TRUMP_FROM), shape, device=DEVICE)]
    styles[..., PATIENT] = styles[..., PATIENT] < 0.3
    styles[..., LOOSE] = styles[..., LOOSE] < 0.2
    styles[..., SLIPS] = 0.01 + 0.3 * styles[..., SLIPS] ** 6
    return styles


@compiled
def reluctance(game: Array, style: Array, card: int, whim: float) -> float:
    """How little the style likes to play `card` now."""
    points, trump, strength = VALUE[card], card < 10, card % 10
    if game[PLAYED] == 0:
        if style[LOOSE] and points < 10:
            return 9 * trump + 3 * whim + strength * trump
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
def scripted_slot(game: Array, style: Array, chances: Array) -> int:
    """`chances` are four random numbers from 0 to 1."""
    slips = chances[3] < style[SLIPS]
    chosen, least = 0, math.inf
    for slot in range(3):
        card = game[HANDS + 3 * game[MOVER] + slot]
        if card >= 0:
            cost = chances[slot] if slips else reluctance(game, style, card, chances[slot])
            if cost < least:
                chosen, least = slot, cost
    return chosen
