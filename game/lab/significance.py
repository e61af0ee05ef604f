"""Rank tests for several treatments that were run on the same seeds."""

import itertools
import math
from functools import cache
from typing import NamedTuple

import numpy as np

from evolution.kernels import Floats

LEVEL = 0.05  # the significance level


class Comparison(NamedTuple):
    """The p-values for whether any of the treatments differ, and for each pair of treatments."""

    p: float
    pairs: dict[tuple[int, int], float]  # corrected for multiple tests by Shaffer's method

    def differing_from(self, treatment: int) -> list[int]:
        """Return the indices of the treatments that differ significantly from `treatment`."""
        found = (pair for pair, p in self.pairs.items() if treatment in pair and p < LEVEL)
        return sorted(sum(pair) - treatment for pair in found) if self.p < LEVEL else []


def compare(results: Floats) -> Comparison:
    """Run Friedman's test on `results` (seeds, treatments), and a post hoc test on each pair.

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
            # Using the observed variance of the ranks allows for ties.
            covariance[np.ix_(present, present)] += (np.eye(size) - 1 / size) * ranks.var(ddof=1)
    freedom = np.linalg.matrix_rank(covariance)
    p = float(stats.chi2.sf(sums @ np.linalg.pinv(covariance) @ sums, freedom)) if freedom else 1.0
    raw = {}
    for a, b in itertools.combinations(range(count), 2):
        spread = math.sqrt(covariance[a, a] + covariance[b, b] - 2 * covariance[a, b])
        raw[a, b] = 2 * stats.norm.sf(abs(sums[a] - sums[b]) / spread) if covariance[a, b] else 1.0
    return Comparison(p, _shaffer(raw, count))


def _shaffer(raw: dict[tuple[int, int], float], count: int) -> dict[tuple[int, int], float]:
    """Correct the `raw` p-values of all pairs of `count` treatments by Shaffer's method.

    As in Holm's method, the smallest goes first. But each is multiplied only by the number of null
    hypotheses that could still be true together.
    """
    corrected, highest = {}, 0.0
    for rejected, pair in enumerate(sorted(raw, key=raw.__getitem__)):
        possible = max(n for n in _true_counts(count) if n <= len(raw) - rejected)
        corrected[pair] = highest = max(highest, min(1.0, float(possible * raw[pair])))
    return corrected


@cache
def _true_counts(treatments: int) -> frozenset[int]:
    """Return every number of pairs that can be equal at once, among this many treatments."""
    groups = range(1, treatments + 1)
    counts = {math.comb(n, 2) + rest for n in groups for rest in _true_counts(treatments - n)}
    return frozenset(counts or {0})
