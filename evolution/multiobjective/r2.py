"""The R2 indicator: how close a set of points comes to the origin, along many directions."""

import itertools
import math
from functools import cache

import numpy as np

from evolution.kernels import Floats, Ints, kernel

DIRECTIONS = 100


@cache
def weight_vectors(objectives: int, count: int = DIRECTIONS) -> Floats:
    """(count, objectives): a Hammersley design, mapped evenly onto the simplex."""
    primes = (n for n in itertools.count(2) if all(n % d for d in range(2, n)))
    numbers = np.arange(1, count + 1)
    weights, left = np.empty((count, objectives)), np.ones(count)
    for axis in range(objectives - 1):
        spread = _radical_inverse(numbers, next(primes)) if axis else (numbers - 0.5) / count
        kept = spread ** (1 / (objectives - 1 - axis))
        weights[:, axis], left = (1 - kept) * left, kept * left
    weights[:, -1] = left
    return weights


def r2(points: Floats, weights: Floats | None = None) -> float:
    """The mean, over the weight vectors, of the least weighted Tchebycheff distance of a point."""
    weights = weight_vectors(points.shape[1]) if weights is None else weights
    return float(np.abs(points[:, None] * weights).max(axis=2).min(axis=0).mean())


def r2_contributions(points: Floats, weights: Floats | None = None) -> Floats:
    """(points,): how much worse `r2` would be without each. Exact, in one pass (appendix 1)."""
    weights = weight_vectors(points.shape[1]) if weights is None else weights
    return _contributions(np.ascontiguousarray(points, np.float64), weights.T.copy())


def rescaled_contributions(points: Floats) -> Floats:
    """`r2_contributions` once each objective is scaled to run from 1 to 2."""
    return _contributions(_rescaled(points), _by_objective(points.shape[1]))


def r2_layers(points: Floats) -> Floats:
    """Iterative R2: peel off those that contribute, again and again. Earlier layers are higher."""
    return _layers(points, _by_objective(points.shape[1]))


@cache
def _by_objective(objectives: int) -> Floats:
    return weight_vectors(objectives).T.copy()


def _radical_inverse(numbers: Ints, base: int) -> Floats:
    """Each number's digits, mirrored about the point."""
    inverse, scale = np.zeros(len(numbers)), 1.0
    while numbers.any():
        scale /= base
        numbers, digits = np.divmod(numbers, base)
        inverse += scale * digits
    return inverse


@kernel(allocates=True)
def _rescaled(points: Floats) -> Floats:
    scaled = np.ones(points.shape)
    for axis in range(points.shape[1]):
        low, high = points[:, axis].min(), points[:, axis].max()
        for row in range(len(points) if high > low else 0):
            scaled[row, axis] += (points[row, axis] - low) / (high - low)
    return scaled


@kernel(allocates=True)
def _contributions(points: Floats, weights: Floats) -> Floats:
    """Along each direction, the nearest point earns its lead over the second nearest.

    `weights` is (objectives, directions), so that the inner loops are vectorised.
    """
    directions = weights.shape[1]
    nearest, second = np.full(directions, math.inf), np.full(directions, math.inf)
    holders, distances = np.zeros(directions, np.int64), np.empty(directions)
    for row in range(len(points)):
        distances[:] = 0.0
        for axis in range(len(weights)):
            size = abs(points[row, axis])
            for i in range(directions):
                distances[i] = max(distances[i], weights[axis, i] * size)
        for i in range(directions):
            holders[i] = row if distances[i] < nearest[i] else holders[i]
            second[i] = min(second[i], max(nearest[i], distances[i]))
            nearest[i] = min(nearest[i], distances[i])
    contributions = np.zeros(len(points))
    for i in range(directions if len(points) > 1 else 0):
        contributions[holders[i]] += (second[i] - nearest[i]) / directions
    return contributions


@kernel(allocates=True)
def _layers(points: Floats, weights: Floats) -> Floats:
    values, left = np.zeros(len(points)), np.arange(len(points))
    while len(left) > 1:
        contributions = _contributions(_rescaled(points[left]), weights)
        largest, kept = contributions.max(), 0
        if largest <= 0.0:
            break
        for row in range(len(values)):
            values[row] += largest * (values[row] > 0.0)
        for i in range(len(left)):
            values[left[i]] = contributions[i]
            if contributions[i] <= 0.0:
                left[kept] = left[i]
                kept += 1
        left = left[:kept]
    return values
