"""Combines several measures into one score, as the reward sliders of the game NERO do."""

import math

import numpy as np
from numpy.typing import ArrayLike

from evolution.bounds import check_range
from evolution.kernels import Floats, Ints, kernel
from evolution.penalties import HUGE, tamed

_Z_LIMIT = 3.0


class Scorecard:
    """Keeps raw measures for each slot of a population, and turns them into weighted scores.

    `slots` is the size of the population, and `measures` is the number of values that each trial
    (evaluation) yields. The raw values are kept, so new `weights` change the scores at once.

    Measures should be rates between about 0 and 1, so that trials of any length can be compared. A
    measure's standard deviation is taken to be at least `least_spread`, or the noise in a nearly
    constant measure would outweigh all the others. A slot's first `memory` trials are averaged
    equally, and each later trial moves the average by 1 / `memory` of the difference.

    The attributes are:

    - `weights`: the weight of each measure, with shape (measures,). All are 0 until you set them.
    - `measures`: each slot's running averages, with shape (slots, measures).
    - `trials`: the number of trials recorded for each slot, with shape (slots,).
    """

    def __init__(
        self, slots: int, measures: int, least_spread: float = 0.01, memory: int = 2
    ) -> None:
        check_range("memory", memory, 1, math.inf)
        if not least_spread > 0:
            raise ValueError(f"least_spread must be above 0, not {least_spread}")
        self.least_spread, self.memory = float(least_spread), memory
        self.weights: Floats = np.zeros(measures)
        self.measures: Floats = np.zeros((slots, measures))
        self.trials: Ints = np.zeros(slots, np.int64)

    def record(self, slot: int, measures: ArrayLike) -> None:
        """Add one finished trial to the averages of `slot`.

        Raises `ValueError`, and records nothing, unless `measures` has a number for each measure.
        """
        share = 1.0 / min(int(self.trials[slot]) + 1, self.memory)
        if not _blend(self.measures[slot], self._row("measures", measures), share):
            raise ValueError("a measure must be a number, not NaN")
        self.trials[slot] += 1

    def fade(self, share: float) -> None:
        """Multiply every average by `share`, so that old trials count for less than new ones.

        This suits measures that are relative to those of a population that keeps improving.
        """
        self.measures *= share

    def clear(self, slots: int | slice = slice(None)) -> None:
        """Forget the trials of one slot or a slice of slots, or by default of every slot."""
        self.trials[slots] = 0
        self.measures[slots] = 0.0

    def scores(self) -> Floats:
        """Return each slot's score, the sum of its `contributions`, with shape (slots,).

        A slot that has no trial yet scores NaN.
        """
        return _row_sums(self.contributions())

    def contributions(self) -> Floats:
        """Return what each measure adds to each slot's score, with shape (slots, measures).

        A contribution is the measure's weight times its z-score among the slots that have a trial.
        The z-score is clipped to ±3. The row of a slot that has no trial yet is NaN. A
        measure that dwarfs the other slots', as a penalty may, counts only by its order.
        """
        weights = self._row("weights", self.weights)
        return _weighted_z_scores(tamed(self.measures), self.trials, weights, self.least_spread)

    def _row(self, noun: str, values: ArrayLike) -> Floats:
        """Return `values` as an array. Raises `ValueError` unless it has one for each measure."""
        row = np.asarray(values, np.float64)
        if row.shape != self.measures.shape[1:]:
            raise ValueError(f"expected {self.measures.shape[1]} {noun}, not shape {row.shape}")
        return row


@kernel
def _blend(average: Floats, latest: Floats, share: float) -> bool:
    """Move `average` towards `latest` by `share` of the difference, or return False for a NaN."""
    for value in latest:
        if math.isnan(value):
            return False
    for i in range(len(average)):
        average[i] += share * (min(max(latest[i], -HUGE), HUGE) - average[i])
    return True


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
