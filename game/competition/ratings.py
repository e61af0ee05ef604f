"""Ratings: one number for each team's strength, fitted to the results of its games."""

import math

import numpy as np

from evolution.kernels import Floats

AVERAGE = 1500
_SCALE = 400 / math.log(10)  # a lead of 400 in rating stands for ten wins to one
_MOST_STEPS, _LONGEST_STEP, _SETTLED = 100, 2.0, 1e-7
_Z = 1.96  # the standard errors to each side of a 95% interval


def ratings(points: Floats) -> tuple[list[float], list[float]]:
    """Return each team's Bradley-Terry strength on the Elo scale, and its 95% margin of error.

    `points[a, b]` is what team `a` has scored against team `b`, with 1 for a win and a half for a
    tie. Each team is also given one tie with an average team, which keeps every rating finite.
    The fit is by Newton's method, and a margin treats the other teams' ratings as known.
    """
    games, scored, log_odds = points + points.T, points.sum(axis=1) + 0.5, np.zeros(len(points))
    for _ in range(_MOST_STEPS):
        strength = np.exp(log_odds)
        chance = strength[:, None] / np.add.outer(strength, strength)
        against_average = strength / (strength + 1)
        expected = games * chance
        variance = expected * (1 - chance)
        information = variance.sum(axis=1) + against_average * (1 - against_average)
        surplus = scored - expected.sum(axis=1) - against_average
        step = np.linalg.solve(np.diag(information) - variance, surplus)
        longest = abs(step).max(initial=0)
        log_odds += step / max(longest / _LONGEST_STEP, 1)
        if longest < _SETTLED:
            break
    return (AVERAGE + _SCALE * log_odds).tolist(), (_Z * _SCALE / np.sqrt(information)).tolist()
