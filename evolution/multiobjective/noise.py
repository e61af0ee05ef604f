"""Tells merit from luck, for an `Evolver` that evaluates its survivors again.

The trials that make a genome the winner flatter it, because it won partly by luck. So half of each
genome's trials are held out from selection, and the score that it claims comes from those alone.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from evolution.kernels import Flags, Floats, Ints
from evolution.multiobjective.sorters import Sorter
from evolution.penalties import HUGE, outsized

_ENOUGH_TRIALS = 10
_STANDARD_ERRORS = 2.5  # a margin; with the noise estimated from few trials, 2 would be too narrow
# A few trials say little about a genome's noise, so the population's counts as this many more.
_POOLED_TRIALS = 4


class Tally(NamedTuple):
    """The running statistics of some trials of each genome."""

    trials: Ints  # (genomes,)
    means: Floats  # (genomes, objectives)
    squares: Floats  # (genomes, objectives): the sum of the squared deviations from the mean

    @classmethod
    def empty(cls, shape: tuple[int, ...]) -> Self:
        """Return a tally of no trials, for objectives of this `shape`."""
        return cls(np.zeros(shape[0], np.int64), np.zeros(shape), np.zeros(shape))

    def after(self, objectives: Floats, counted: Flags) -> Self:
        """Return the tally with a trial added for each `counted` genome, by Welford's method."""
        trials = self.trials + counted
        with np.errstate(invalid="ignore"):
            moved = self.means + (objectives - self.means) / np.maximum(trials, 1)[:, None]
        means = np.where(np.isinf(self.means), np.inf, moved)
        old, new, latest = np.clip([self.means, means, objectives], -HUGE, HUGE)
        squares = self.squares + counted[:, None] * np.abs((latest - old) * (latest - new))
        return type(self)(trials, np.where(counted[:, None], means, self.means), squares)

    def take(self, rows: list[int] | Flags) -> Self:
        return type(self)(self.trials[rows], self.means[rows], self.squares[rows])

    def joined(self, other: Self) -> Self:
        return type(self)(
            np.concatenate([self.trials, other.trials]),
            np.concatenate([self.means, other.means]),
            np.concatenate([self.squares, other.squares]),
        )

    def margins(self) -> Floats:
        """Return how far each mean may be from the truth, or infinity where that is unknown."""
        margins, tried = np.full(self.means.shape, np.inf), self.trials > 0
        trials, means, squares = self.take(tried)
        for column, own in enumerate(squares.T):
            ordinary = ~outsized(means[:, column])  # a penalty says nothing of the others' noise
            if freedom := (trials[ordinary] - 1).sum():
                pooled = _POOLED_TRIALS * own[ordinary].sum() / freedom
                variances = (own + pooled) / (trials - 1 + _POOLED_TRIALS)
                margins[tried, column] = _STANDARD_ERRORS * np.sqrt(variances / trials)
        return margins


@dataclass(frozen=True)
class Evidence:
    """What the trials of a population have shown."""

    judged: Tally  # the trials that selection sees
    held_out: Tally
    noisy_generations: int = 0  # the generations since a genome first got two different scores

    @classmethod
    def of_first(cls, objectives: Floats) -> Self:
        """Return the evidence of one trial of each genome."""
        empty = Tally.empty(objectives.shape)
        return cls(empty._replace(trials=empty.trials + 1, means=objectives), empty)

    @property
    def trials(self) -> Ints:
        return self.judged.trials + self.held_out.trials

    @property
    def claims(self) -> Floats:
        """The means of each genome's held-out trials, or of its others while it has none."""
        return np.where(self.held_out.trials[:, None], self.held_out.means, self.judged.means)

    def after(self, objectives: Floats) -> Self:
        """Return the evidence after one more trial of each genome."""
        # The Thue-Morse sequence holds out trials 3, 5, 6, 9, 10 and so on. Holding out every
        # second trial would fall in step with a task that alternates, such as by swapping sides.
        held = np.bitwise_count(self.trials + 1) % 2 == 0
        judged = self.judged.after(objectives, ~held)
        noisy = bool(self.noisy_generations or judged.squares.any())
        held_out = self.held_out.after(objectives, held)
        return type(self)(judged, held_out, self.noisy_generations + noisy)

    def take(self, rows: list[int]) -> Self:
        """Return the evidence about the genomes at `rows`."""
        return replace(self, judged=self.judged.take(rows), held_out=self.held_out.take(rows))

    def joined(self, other: Self) -> Self:
        """Return this evidence, followed by that about the genomes of `other`."""
        judged, held_out = self.judged.joined(other.judged), self.held_out.joined(other.held_out)
        return replace(self, judged=judged, held_out=held_out)

    def cautious(self) -> Floats:
        """Return the objectives to pick winners by. Under noise, they are as bad as is likely."""
        return self.judged.means + (self.judged.margins() if self.noisy_generations else 0.0)

    def well_tried(self) -> list[int]:
        """Return the genomes that have had enough trials to be a result."""
        return list(map(int, np.flatnonzero(self.trials >= self._enough)))

    def contenders(self, sorter: Sorter) -> list[int]:
        """Return the genomes that no genome with as many trials beats. Without noise, none.

        All the well tried count as equally tried, so the first is the best of those. Each of the
        others has had fewer trials than the one before it, but looks better.
        """
        if not self.noisy_generations:
            return []
        merit = sorter(self.cautious())
        contenders: list[int] = []
        for row in np.lexsort((-self.trials, -merit, -np.minimum(self.trials, self._enough))):
            if not contenders or merit[row] > merit[contenders[-1]]:
                contenders.append(int(row))
        return contenders

    @property
    def _enough(self) -> int:
        """The trials that make a genome well tried. Early in a run, nobody has had many."""
        return min(_ENOUGH_TRIALS, 1 + (self.noisy_generations + 1) // 2)
