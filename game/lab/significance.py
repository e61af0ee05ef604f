"""Rank tests for several treatments that were run on the same seeds."""

import itertools
import math
from functools import cache
from typing import NamedTuple

import numpy as np

from evolution.kernels import Floats

LEVEL = 0.05


class Comparison(NamedTuple):
    """Whether any treatments differ, and which."""

    p: float
    pairs: dict[tuple[int, int], float]  # corrected for their number, by Shaffer's method

    def differing_from(self, treatment: int) -> list[int]:
        """The treatments that differ significantly from `treatment`."""
        found = (pair for pair, p in self.pairs.items() if treatment in pair and p < LEVEL)
        return sorted(sum(pair) - treatment for pair in found) if self.p < LEVEL else []


def compare(results: Floats) -> Comparison:
    """Friedman's test of (seeds, treatments), and post hoc tests of each pair.

    NaN marks a missing result, and the test is then Skillings and Mack's generalisation.
    """
    from scipy import stats  # needs the `lab` extra

    count = results.shape[1]
    sums, covariance = np.zeros(count), np.zeros((count, count))
    for row in results:
        present = np.flatnonzero(~np.isnan(row))
        if (size := len(present)) > 1:
            ranks = math.sqrt(12 / (size + 1)) * (stats.rankdata(row[present]) - (size + 1) / 2)
            sums[present] += ranks
            # The ranks' own variance, which allows for ties.
            covariance[np.ix_(present, present)] += (np.eye(size) - 1 / size) * ranks.var(ddof=1)
    freedom = np.linalg.matrix_rank(covariance)
    p = float(stats.chi2.sf(sums @ np.linalg.pinv(covariance) @ sums, freedom)) if freedom else 1.0
    raw = {}
    for a, b in itertools.combinations(range(count), 2):
        spread = math.sqrt(covariance[a, a] + covariance[b, b] - 2 * covariance[a, b])
        raw[a, b] = 2 * stats.norm.sf(abs(sums[a] - sums[b]) / spread) if covariance[a, b] else 1.0
    return Comparison(p, _shaffer(raw, count))


def _shaffer(raw: dict[tuple[int, int], float], count: int) -> dict[tuple[int, int], float]:
    """Holm's steps, each multiplied only by how many equalities could still all be true."""
    corrected, highest = {}, 0.0
    for rejected, pair in enumerate(sorted(raw, key=raw.__getitem__)):
        possible = max(n for n in _true_counts(count) if n <= len(raw) - rejected)
        corrected[pair] = highest = max(highest, min(1.0, float(possible * raw[pair])))
    return corrected


@cache
def _true_counts(treatments: int) -> frozenset[int]:
    """How many pairs can be equal, over every way to sort the treatments into equal groups."""
    groups = range(1, treatments + 1)
    counts = {math.comb(n, 2) + rest for n in groups for rest in _true_counts(treatments - n)}
    return frozenset(counts or {0})
