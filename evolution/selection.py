"""Ways to draw a parent."""

import numpy as np

from evolution.arrays import Floats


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
