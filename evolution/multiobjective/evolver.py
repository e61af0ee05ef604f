"""The one interface of the generational algorithms."""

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
    """`ask` for genomes, try each, and `tell` their objectives, which are minimised.

    The first `ask` gives the founders. `genomes` and `objectives` are the population, best first.

    On a noisy task, a lucky score would stick. With `reevaluate`, each `ask` starts with the
    survivors, and their `objectives` are the means of all their `trials`.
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
        """The genomes to try next. It gives the same ones again until `tell` is called."""
        if not self._asked:
            again = self._stayers() if self.reevaluate else []
            self._asked = [self.genomes[index] for index in again] + self._breed()
        return list(self._asked)

    def tell(self, objectives: ArrayLike) -> None:
        """Take a row of objectives, or one number, for each genome from `ask`."""
        rows = np.asarray(objectives, np.float64)
        rows = rows[:, None] if rows.ndim == 1 else rows
        if not self._asked or rows.ndim != 2 or len(rows) != len(self._asked) or not rows.size:
            raise ValueError(f"expected a row for each of the {len(self._asked)} genomes asked for")
        if self.genomes and rows.shape[1] != self.objectives.shape[1]:
            raise ValueError(f"expected {self.objectives.shape[1]} objectives, not {rows.shape[1]}")
        if not np.isfinite(rows).all():
            raise ValueError("objectives must be finite")
        genomes, rows, trials = self._with_stayers(rows)
        kept = self._select(genomes, rows)
        self.genomes, self.objectives = [genomes[index] for index in kept], rows[kept]
        self.trials = [trials[index] for index in kept]
        self.evaluations += len(self._asked)
        self._asked = []

    def results(self) -> tuple[list[Genome], Floats]:
        """The best genomes so far and their objectives: the archive if any, else the population."""
        return self.genomes, self.objectives

    def front(self) -> list[tuple[Genome, Floats]]:
        """Those of the `results` that no other dominates, the best at the first objective first."""
        genomes, objectives = self.results()
        rows = non_dominated(objectives) if genomes else []
        rows.sort(key=lambda row: objectives[row].tolist())
        return [(genomes[row], objectives[row]) for row in rows]

    def _with_stayers(self, told: Floats) -> tuple[list[Genome], Floats, list[int]]:
        """All who compete for places, with their objectives and trials. The later win ties."""
        stayers = self._stayers() if self.genomes else []
        again = len(stayers) * self.reevaluate
        genomes = [self.genomes[index] for index in stayers] + self._asked[again:]
        trials = [self.trials[index] + self.reevaluate for index in stayers]
        trials += [1] * (len(genomes) - len(stayers))
        means = self.objectives[stayers].reshape(-1, told.shape[1])
        means[:again] += (told[:again] - means[:again]) / np.c_[trials[:again]]
        order = np.argsort(trials, kind="stable").tolist()
        rows = np.concatenate([means, told[again:]])[order]
        return [genomes[n] for n in order], rows, [trials[n] for n in order]

    @abstractmethod
    def _breed(self) -> list[Genome]:
        """The next children."""

    def _stayers(self) -> list[int]:
        """The members who compete with the children for places."""
        return list(range(len(self.genomes)))

    @abstractmethod
    def _select(self, genomes: list[Genome], objectives: Floats) -> list[int]:
        """The `size` rows that make the next population, best first."""

    def _children(self, parents: Sequence[int], count: int, strays: float = 0.0) -> list[Genome]:
        """Children of members drawn by rank. A share of the mates are `strays` from anywhere."""
        rng, children = self.rng, []
        ranks = universal_ranks(len(parents), 2 * count, self.settings.selection_pressure, rng)
        for first, second in ranks.reshape(-1, 2).tolist():
            stray = strays and rng.random() < strays
            mate = int(rng.integers(len(self.genomes))) if stray else parents[second]
            better, other = (self.genomes[index] for index in sorted((parents[first], mate)))
            children.append(child_of(better, other, rng, self.settings))
        return children


def best_first(merit: Floats) -> list[int]:
    """The rows in order of merit. Among equals the later, and so the younger, come first."""
    order: list[int] = merit.argsort(kind="stable")[::-1].tolist()
    return order
