"""Ratings: one number for each team's strength, fitted to the results of its games."""

import numpy as np

from evolution.kernels import Floats

_AVERAGE = 1500
_TENFOLD = 400  # the lead in rating that stands for ten wins to one
_ITERATIONS = 2_000


def ratings(points: Floats) -> list[float]:
    """Return each team's Bradley-Terry strength, on the Elo scale.

    `points[a, b]` is what team `a` has scored against team `b`, with 1 for a win and a half for a
    tie. Each team is also given one tie with an average team, which keeps every rating finite.
    """
    games, strength = points + points.T, np.ones(len(points))
    for _ in range(_ITERATIONS):
        expected = (games / (strength[:, None] + strength)).sum(axis=1) + 1 / (strength + 1)
        strength = (points.sum(axis=1) + 0.5) / expected
    fitted: list[float] = (_AVERAGE + _TENFOLD * np.log10(strength)).tolist()
    return fitted
