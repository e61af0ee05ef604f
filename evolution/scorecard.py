"""Weighted rewards, as NERO's sliders define them."""

import math

import numpy as np

from evolution.kernels import Floats, Ints, kernel

_Z_LIMIT = 3.0


class Scorecard:
    """Each slot's raw measures, from which any `weights` give scores at once.

    Measures should be rates between about 0 and 1, so that trials of any length compare. A measure
    counts as varying by at least `least_spread`, or its noise would outweigh all the others.
    A slot's first `memory` trials are averaged, and each later one counts as one of so many.
    """

    def __init__(
        self, slots: int, measures: int, least_spread: float = 0.01, memory: int = 2
    ) -> None:
        self.least_spread, self.memory = float(least_spread), memory
        self.weights: Floats = np.zeros(measures)
        self.measures: Floats = np.zeros((slots, measures))
        self.trials: Ints = np.zeros(slots, np.int64)

    def record(self, slot: int, measures: Floats) -> None:
        """Fold in one finished trial."""
        self.trials[slot] += 1
        _blend(self.measures[slot], measures, 1.0 / min(int(self.trials[slot]), self.memory))

    def clear(self, slots: int | slice = slice(None)) -> None:
        """Forget the trials of `slots`; by default, of all."""
        self.trials[slots] = 0
        self.measures[slots] = 0.0

    def scores(self) -> Floats:
        """(slots,): the sum of each slot's `contributions`. NaN until its first trial ends."""
        return _row_sums(self.contributions())

    def contributions(self) -> Floats:
        """(slots, measures): each weight times the measure's z-score among the judged slots."""
        return _weighted_z_scores(self.measures, self.trials, self.weights, self.least_spread)


@kernel
def _blend(average: Floats, latest: Floats, share: float) -> None:
    for i in range(min(len(average), len(latest))):
        average[i] += share * (latest[i] - average[i])


@kernel(allocates=True)
def _row_sums(matrix: Floats) -> Floats:
    sums = np.zeros(len(matrix))
    for row in range(len(matrix)):
        for value in matrix[row]:
            sums[row] += value
    return sums


@kernel(allocates=True)
def _weighted_z_scores(
    measures: Floats, trials: Ints, weights: Floats, least_spread: float
) -> Floats:
    slots, count = measures.shape
    result = np.zeros((slots, count))
    judged = 0
    for slot in range(slots):
        if trials[slot] > 0:
            judged += 1
        else:
            result[slot] = math.nan
    for column in range(count):
        if judged == 0 or weights[column] == 0.0:
            continue
        mean = variance = 0.0
        for slot in range(slots):
            if trials[slot] > 0:
                mean += measures[slot, column] / judged
        for slot in range(slots):
            if trials[slot] > 0:
                variance += (measures[slot, column] - mean) ** 2 / judged
        spread = max(math.sqrt(variance), least_spread)
        for slot in range(slots):
            if trials[slot] > 0:
                z = (measures[slot, column] - mean) / spread
                result[slot, column] = weights[column] * min(max(z, -_Z_LIMIT), _Z_LIMIT)
    return result
