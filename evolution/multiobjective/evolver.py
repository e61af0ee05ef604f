"""The base class of the generational algorithms."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike

from evolution.genome import Genome
from evolution.kernels import Floats
from evolution.multiobjective.sorters import QD, Sorter, non_dominated
from evolution.multiobjective.variation import NeatSettings, child_of
from evolution.selection import universal_ranks


class Evolver(ABC):
    """The base class of the generational algorithms, which minimise one or more objectives.

    In each generation, call `ask`, evaluate every genome, and pass the objectives to `tell`.
    `founders` is the first population, and sets its size. If `settings` or `sorter` is not given,
    the class's `default_settings` or `default_sorter` is used.

    On a noisy task, a genome would keep a lucky score for ever. With `reevaluate`, each `ask`
    starts with the survivors, and their objectives are the means of all their evaluations.

    The attributes are:

    - `genomes`: the population, best first. It is empty until the first `tell`.
    - `objectives`: the objectives of `genomes`, with shape (size, objectives).
    - `trials`: how many times each of `genomes` has been evaluated.
    - `evaluations`: the total number of evaluations so far.

    Raises `ValueError` if there are fewer than two founders, and `TypeError` if `rng` is a seed or
    `sorter` is a name. A subclass implements `_breed` and `_select`.
    """

    default_settings: ClassVar[NeatSettings] = NeatSettings()
    default_sorter: ClassVar[Sorter] = QD

    def __init__(
        self,
        founders: Sequence[Genome],
        rng: np.random.Generator,
        settings: NeatSettings | None = None,
        sorter: Sorter | None = None,
        *,
        reevaluate: bool = False,
    ) -> None:
        if len(founders) < 2:
            raise ValueError("a population needs at least two genomes")
        if isinstance(rng, int):
            raise TypeError(f"rng must be a generator, such as np.random.default_rng({rng})")
        if isinstance(sorter, str):
            raise TypeError(f"sorter must be a Sorter, such as SORTERS[{sorter!r}]")
        self.size = len(founders)
        self.rng = rng
        self.settings = settings or self.default_settings
        self.sorter = sorter or self.default_sorter
        self.genomes: list[Genome] = []
        self.objectives: Floats = np.empty((0, 0))
        self.reevaluate = reevaluate
        self.trials: list[int] = []
        self.evaluations = 0
        self._asked = list(founders)

    def ask(self) -> list[Genome]:
        """Return the genomes to evaluate next. The first call returns the founders.

        Further calls return the same genomes until `tell` is called.
        """
        if not self._asked:
            retried = self._survivors() if self.reevaluate else []
            self._asked = [self.genomes[index] for index in retried] + self._breed()
        return list(self._asked)

    def tell(self, objectives: ArrayLike) -> None:
        """Take the objectives of the genomes from `ask`, and select the next population.

        `objectives` has shape (genomes, objectives), or (genomes,) for a single objective. Lower is
        better. Raises `ValueError`, and changes nothing, if there is not one row for each genome
        asked for, if the number of objectives has changed, or if a value is not finite.
        """
        rows = np.asarray(objectives, np.float64)
        rows = rows[:, None] if rows.ndim == 1 else rows
        if not self._asked or rows.ndim != 2 or len(rows) != len(self._asked) or not rows.size:
            raise ValueError(f"expected a row for each of the {len(self._asked)} genomes asked for")
        if self.genomes and rows.shape[1] != self.objectives.shape[1]:
            raise ValueError(f"expected {self.objectives.shape[1]} objectives, not {rows.shape[1]}")
        if not np.isfinite(rows).all():
            raise ValueError("objectives must be finite")
        genomes, rows, trials = self._candidates(rows)
        kept = self._select(genomes, rows)
        self.genomes, self.objectives = [genomes[index] for index in kept], rows[kept]
        self.trials = [trials[index] for index in kept]
        self.evaluations += len(self._asked)
        self._asked = []

    def results(self) -> tuple[list[Genome], Floats]:
        """Return the best genomes so far, and their objectives with shape (genomes, objectives).

        They come from the algorithm's archive if it keeps one, and otherwise from the population.
        """
        return self.genomes, self.objectives

    def front(self) -> list[tuple[Genome, Floats]]:
        """Return the Pareto front of `results`, as pairs of a genome and its objectives.

        The pairs are sorted by the first objective, best first. Of genomes with equal objectives,
        only one is included. The list is empty until the first `tell`.
        """
        genomes, objectives = self.results()
        rows = non_dominated(objectives) if genomes else []
        rows.sort(key=lambda row: objectives[row].tolist())
        return [(genomes[row], objectives[row]) for row in rows]

    def _candidates(self, reported: Floats) -> tuple[list[Genome], Floats, list[int]]:
        """Return the survivors and the children, with their mean objectives and trial counts.

        `reported` holds the objectives just passed to `tell`. Later candidates win ties in
        selection, so those with the most trials are put last.
        """
        survivors = self._survivors() if self.genomes else []
        retried = len(survivors) * self.reevaluate
        genomes = [self.genomes[index] for index in survivors] + self._asked[retried:]
        trials = [self.trials[index] + self.reevaluate for index in survivors]
        trials += [1] * (len(genomes) - len(survivors))
        means = self.objectives[survivors].reshape(-1, reported.shape[1])
        means[:retried] += (reported[:retried] - means[:retried]) / np.c_[trials[:retried]]
        order = np.argsort(trials, kind="stable").tolist()
        rows = np.concatenate([means, reported[retried:]])[order]
        return [genomes[n] for n in order], rows, [trials[n] for n in order]

    @abstractmethod
    def _breed(self) -> list[Genome]:
        """Return the children of the next generation."""

    def _survivors(self) -> list[int]:
        """Return the indices of the `genomes` that compete with the children for a place."""
        return list(range(len(self.genomes)))

    @abstractmethod
    def _select(self, genomes: list[Genome], objectives: Floats) -> list[int]:
        """Return the indices of the `size` genomes that form the next population, best first."""

    def _children(
        self, parents: Sequence[int], count: int, interspecies_share: float = 0.0
    ) -> list[Genome]:
        """Breed `count` children from `parents`, which are indices into `genomes`, best first.

        Parents are drawn by rank. With the chance `interspecies_share`, the second parent is drawn
        from the whole population instead.
        """
        rng, children = self.rng, []
        ranks = universal_ranks(len(parents), 2 * count, self.settings.selection_pressure, rng)
        for first, second in ranks.reshape(-1, 2).tolist():
            from_anywhere = interspecies_share and rng.random() < interspecies_share
            mate = int(rng.integers(len(self.genomes))) if from_anywhere else parents[second]
            better, other = (self.genomes[index] for index in sorted((parents[first], mate)))
            children.append(child_of(better, other, rng, self.settings))
        return children


def best_first(merit: Floats) -> list[int]:
    """Return the indices of `merit`, highest first. In a tie, the later (younger) comes first."""
    order: list[int] = merit.argsort(kind="stable")[::-1].tolist()
    return order
