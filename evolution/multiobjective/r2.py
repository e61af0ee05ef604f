"""The R2 indicator: how close a set of points comes to the origin, along many directions."""

import itertools
import math
from functools import cache

import numpy as np

from evolution.kernels import Floats, Ints, kernel
from evolution.penalties import tamed

DIRECTIONS = 100


@cache
def weight_vectors(objectives: int, count: int = DIRECTIONS) -> Floats:
    """Return `count` evenly spread weight vectors that each sum to 1, as (count, objectives).

    The vectors are a Hammersley design, mapped onto the simplex.
    """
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
    """Return the R2 indicator of `points`, which has shape (points, objectives). Lower is better.

    For each weight vector, R2 takes the smallest weighted Tchebycheff distance from the origin to
    any point. The result is the mean of those distances. `weights` has shape (vectors, objectives),
    and by default holds 100 evenly spread vectors.
    """
    weights = _weights_for(points, weights)
    return float(np.abs(points[:, None] * weights).max(axis=2).min(axis=0).mean())


def r2_contributions(points: Floats, weights: Floats | None = None) -> Floats:
    """Return how much `r2` would rise if each point were left out, with shape (points,).

    `points` has shape (points, objectives), and `weights` is the same as for `r2`. A lone point
    gets 0. The result is exact and takes one pass (Künzel and Meyer-Nieberg, 2020, appendix 1).
    """
    weights = _weights_for(points, weights)
    return _contributions(np.ascontiguousarray(points, np.float64), weights.T.copy())


def rescaled_contributions(points: Floats) -> Floats:
    """Return `r2_contributions` after scaling each objective to run from 1 to 2."""
    return _contributions(_rescaled(tamed(points)), _by_objective(points.shape[1]))


def r2_layers(points: Floats) -> Floats:
    """Return each point's iterative R2 value, where higher is better.

    The points that contribute to R2 form the first layer. They are removed, and the rest are
    measured again, and so on. Every point in an earlier layer gets a higher value.
    """
    return _layers(tamed(points), _by_objective(points.shape[1]))


def _weights_for(points: Floats, weights: Floats | None) -> Floats:
    """Return `weights` or the default ones. Raises `ValueError` if they do not fit `points`."""
    if weights is None:
        return weight_vectors(points.shape[1])
    if weights.shape[1:] != points.shape[1:]:
        raise ValueError(f"weights must have {points.shape[1]} columns, not shape {weights.shape}")
    return weights


@cache
def _by_objective(objectives: int) -> Floats:
    """Return the default weight vectors, transposed to shape (objectives, directions)."""
    return weight_vectors(objectives).T.copy()


def _radical_inverse(numbers: Ints, base: int) -> Floats:
    """Mirror each number's digits in `base` about the radix point: in base 10, 123 gives 0.321."""
    inverse, scale = np.zeros(len(numbers)), 1.0
    while numbers.any():
        scale /= base
        numbers, digits = np.divmod(numbers, base)
        inverse += scale * digits
    return inverse


@kernel(allocates=True)
def _rescaled(points: Floats) -> Floats:
    """Scale each objective to run from 1 to 2. An objective that does not vary becomes 1."""
    scaled = np.ones(points.shape)
    for axis in range(points.shape[1]):
        low, high = points[:, axis].min(), points[:, axis].max()
        for row in range(len(points) if high > low else 0):
            scaled[row, axis] += (points[row, axis] - low) / (high - low)
    return scaled


@kernel(allocates=True)
def _contributions(points: Floats, weights: Floats) -> Floats:
    """Return each point's R2 contribution: its lead over the runner-up wherever it is nearest.

    `weights` has shape (objectives, directions), so that the inner loops are vectorised.
    """
    directions = weights.shape[1]
    nearest, second = np.full(directions, math.inf), np.full(directions, math.inf)
    nearest_rows, distances = np.zeros(directions, np.int64), np.empty(directions)
    for row in range(len(points)):
        distances[:] = 0.0
        for axis in range(len(weights)):
            size = abs(points[row, axis])
            for i in range(directions):
                distances[i] = max(distances[i], weights[axis, i] * size)
        for i in range(directions):
            nearest_rows[i] = row if distances[i] < nearest[i] else nearest_rows[i]
            second[i] = min(second[i], max(nearest[i], distances[i]))
            nearest[i] = min(nearest[i], distances[i])
    contributions = np.zeros(len(points))
    for i in range(directions if len(points) > 1 else 0):
        contributions[nearest_rows[i]] += (second[i] - nearest[i]) / directions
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
