"""Ways to draw a parent."""

import numpy as np

from evolution.kernels import Floats, Ints


def roulette(weights: Floats, rng: np.random.Generator) -> int:
    """An index, drawn in proportion to `weights`; uniformly if they are all 0."""
    running = weights.cumsum()
    if running[-1] <= 0.0:
        return int(rng.integers(len(weights)))
    return int(running.searchsorted(rng.random() * running[-1], "right"))


def tournament(fitness: Floats, size: int, rng: np.random.Generator) -> int:
    """The index of the fittest among `size` entrants, drawn with replacement."""
    entrants = [int(die * len(fitness)) for die in rng.random(size).tolist()]
    return max(entrants, key=fitness.item)


def universal_ranks(size: int, count: int, pressure: float, rng: np.random.Generator) -> Ints:
    """`count` ranks out of `size`, shuffled, by stochastic universal sampling of a linear ranking.

    The best, rank 0, is drawn `pressure` times as often as the middle one.
    """
    running = np.linspace(pressure, 2 - pressure, size).cumsum()
    pointers = (rng.random() + np.arange(count)) * (running[-1] / count)
    return rng.permutation(np.minimum(running.searchsorted(pointers, "right"), size - 1))
