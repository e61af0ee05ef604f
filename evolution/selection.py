"""Methods of selecting parents at random."""

import numpy as np

from evolution.kernels import Floats, Ints


def roulette(weights: Floats, rng: np.random.Generator) -> int:
    """Draw an index with a chance in proportion to `weights`, or uniformly if they are all 0."""
    cumulative = weights.cumsum()
    if cumulative[-1] <= 0.0:
        return int(rng.integers(len(weights)))
    return int(cumulative.searchsorted(rng.random() * cumulative[-1], "right"))


def tournament(fitness: Floats, size: int, rng: np.random.Generator) -> int:
    """Draw `size` indices with replacement, and return the index with the highest `fitness`."""
    entrants = [int(draw * len(fitness)) for draw in rng.random(size).tolist()]
    return max(entrants, key=fitness.item)


def universal_ranks(size: int, count: int, pressure: float, rng: np.random.Generator) -> Ints:
    """Draw `count` ranks from `range(size)`, and return them in random order.

    This is stochastic universal sampling of a linear ranking. The best rank, 0, is drawn `pressure`
    times as often as the middle rank.
    """
    cumulative = np.linspace(pressure, 2 - pressure, size).cumsum()
    pointers = (rng.random() + np.arange(count)) * (cumulative[-1] / count)
    return rng.permutation(np.minimum(cumulative.searchsorted(pointers, "right"), size - 1))
