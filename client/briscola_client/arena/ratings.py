"""Bradley-Terry ratings on the Elo scale: a lead of 400 means winning ten games for each one lost."""

import math
from collections.abc import Iterable, Sequence
from statistics import NormalDist

import numpy as np
from threadpoolctl import threadpool_limits

AVERAGE = 1500
_ELO = 400 / math.log(10)
_Z = NormalDist().inv_cdf(0.975)


def ratings(
    bots: int, duels: Sequence[tuple[int, int, int, float]] | Sequence[float]
) -> list[tuple[float, float, float]]:
    """Each bot's rating, and its 95% bounds.

    A duel is how two bots fared in one game: the deal, the one bot, the other, and the first one's 1, half or 0.
    They may be given as one flat run of such figures.
    """
    table = np.array(duels, float).reshape(-1, 4)
    deal, bot, rival = table[:, :3].astype(int).T
    share = table[:, 3]
    won = np.zeros((bots, bots))
    np.add.at(won, (bot, rival), share)
    np.add.at(won, (rival, bot), 1 - share)
    # One made-up win and loss for each bot, spread over all its rivals, keeps a clean sweep's rating finite.
    made_up = (1 - np.eye(bots)) / (bots - 1)
    strength = _strengths(won + made_up)

    # The games of one deal are not independent, so the errors are the "sandwich" kind, with the deal as the sample.
    chance = 1 / (1 + np.exp(strength[None, :] - strength[:, None]))
    bread = np.linalg.pinv(_spread((won + won.T + 2 * made_up) * chance * chance.T), hermitian=True, rcond=1e-10)
    deals, row = np.unique(deal, return_inverse=True)
    surprise = np.zeros((len(deals), bots))
    np.add.at(surprise, (row, bot), share - chance[bot, rival])
    np.add.at(surprise, (row, rival), chance[bot, rival] - share)
    filling = surprise.T @ surprise + _spread(made_up * (chance**2 + chance.T**2))

    # A bot that never won has no measurable rating, and would blur the others' if it counted in the average.
    counted = won.any(1) if won.any(1).sum() > 1 else np.ones(bots, bool)
    centring = np.eye(bots) - counted / counted.sum()
    variance = np.diag(centring @ bread @ filling @ bread @ centring.T)
    middles, reaches = AVERAGE + _ELO * centring @ strength, _Z * _ELO * np.sqrt(variance.clip(0))
    pairs: Iterable[tuple[float, float]] = zip(middles.tolist(), reaches.tolist(), strict=True)
    return [(middle, middle - reach, middle + reach) for middle, reach in pairs]


def _strengths(won: np.ndarray) -> np.ndarray:
    """The log-strengths that best explain how often each bot beat each other."""
    if len(won) == 2:
        # Two bots' strengths are just their odds of winning. That spares a short run the time to load SciPy.
        return np.array([math.log(won[0, 1]), math.log(won[1, 0])])
    import choix

    with threadpool_limits(1):  # On matrices this small, threads only wait for each other.
        strengths: np.ndarray = choix.ilsr_pairwise_dense(won, max_iter=100_000, tol=1e-7)
    return strengths


def _spread(weights: np.ndarray) -> np.ndarray:
    """The matrix of the sum, over all pairs of bots, of weight * (one's strength - the other's) squared."""
    matrix: np.ndarray = np.diag(weights.sum(1)) - weights
    return matrix
