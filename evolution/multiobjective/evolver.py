"""The base class of the generational algorithms."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike

from evolution.arguments import check_type
from evolution.genome import Genome, check_population
from evolution.kernels import Floats
from evolution.multiobjective.noise import Evidence
from evolution.multiobjective.sorters import QD, Sorter, non_dominated
from evolution.multiobjective.variation import NeatSettings, child_of
from evolution.penalties import check_scores
from evolution.selection import universal_ranks


class Evolver(ABC):
    """The base class of the generational algorithms, which minimise one or more objectives.

    In each generation, call `ask`, evaluate every genome, and pass the objectives to `tell`.
    `founders` is the first population, and sets its size. If `settings` or `sorter` is not given,
    the class's `default_settings` or `default_sorter` is used. `feed_forward` switches on the
    setting of that name.

    On a noisy task, a genome would keep a lucky score for ever. With `reevaluate`, each `ask`
    starts with the survivors. A promising genome then keeps its place until one with as many trials
    beats it, and only a well tried genome can be `best` or on the `front`. Half of a genome's
    trials are hidden from selection. Its `objectives` are the means of those, and do not flatter.

    The attributes are:

    - `genomes`: the population, best first. It is empty until the first `tell`.
    - `evaluations`: the total number of evaluations so far.

    Raises `ValueError` if there are fewer than two founders, and `TypeError` if an argument has the
    wrong type. A subclass implements `_breed` and `_select`.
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
        feed_forward: bool = False,
    ) -> None:
        check_population(founders, rng)
        if len(founders) < 2:
            raise ValueError("a population needs at least two genomes")
        if isinstance(sorter, str):
            raise TypeError(f"sorter must be a Sorter, such as SORTERS[{sorter!r}]")
        self.size = len(founders)
        self.rng = rng
        self.settings = settings or self.default_settings
        self.sorter = sorter or self.default_sorter
        check_type("settings", self.settings, NeatSettings, "NeatSettings(add_link=0.1)")
        if feed_forward:
            self.settings = replace(self.settings, feed_forward=True)
        if self.settings.feed_forward and any(each.links["delayed"].any() for each in founders):
            raise ValueError("a feed-forward population cannot have founders with memory")
        self.genomes: list[Genome] = []
        self.reevaluate = bool(reevaluate)
        self.evaluations = 0
        self._asked = list(founders)
        self._evidence = Evidence.of_first(np.empty((0, 0)))
        self._contenders = 0  # how many of the first `genomes` must survive, to be tried again

    @property
    def best(self) -> Genome:
        """The genome to take: `genomes[0]`. Raises `ValueError` before the first `tell`."""
        if not self.genomes:
            raise ValueError("there is no best genome until the first `tell`")
        return self.genomes[0]

    @property
    def objectives(self) -> Floats:
        """The objectives of `genomes`, with shape (size, objectives)."""
        return self._evidence.claims

    @property
    def margins(self) -> Floats:
        """How far each of `objectives` may be from the truth: infinity, after too few trials."""
        return self._evidence.held_out.margins()

    @property
    def trials(self) -> list[int]:
        """How many times each of `genomes` has been evaluated."""
        return list(map(int, self._evidence.trials))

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
        better, and infinity is the worst. Raises `ValueError`, and changes nothing, if there is not
        one row for each genome asked for, if the number of objectives has changed, or if a value is
        NaN or minus infinity.
        """
        rows = np.array(objectives, np.float64)
        rows = rows[:, None] if rows.ndim == 1 else rows
        if not self._asked or rows.ndim != 2 or len(rows) != len(self._asked) or not rows.size:
            raise ValueError(f"expected a row for each of the {len(self._asked)} genomes asked for")
        if self.genomes and rows.shape[1] != self.objectives.shape[1]:
            raise ValueError(f"expected {self.objectives.shape[1]} objectives, not {rows.shape[1]}")
        check_scores(rows, worst=np.inf)
        genomes, evidence = self._candidates(rows)
        contenders = evidence.contenders(self.sorter)[: max(2, self.size // 3)]
        # After the winner come the other contenders, the most promising first.
        kept = self._select(genomes, evidence.judged.means, contenders[:1] + contenders[:0:-1])
        self.genomes, self._evidence = [genomes[index] for index in kept], evidence.take(kept)
        self._contenders = len(set(contenders) & set(kept))
        self.evaluations += len(self._asked)
        self._asked = []

    def results(self) -> tuple[list[Genome], Floats]:
        """Return the best genomes so far, and their objectives with shape (genomes, objectives).

        They come from the algorithm's archive if it keeps one, and otherwise from the population.
        On a noisy task with `reevaluate`, they are the well tried part of the population.
        """
        rows = self._evidence.well_tried()
        return [self.genomes[row] for row in rows], self.objectives[rows]

    def front(self) -> list[tuple[Genome, Floats]]:
        """Return the Pareto front of `results`, as pairs of a genome and its objectives.

        The pairs are sorted by the first objective, best first. Of genomes with equal objectives,
        only one is included. The list is empty until the first `tell`.
        """
        genomes, objectives = self.results()
        compared = objectives
        if self.reevaluate:  # choosing by the held-out trials would let luck back into them
            compared = self._evidence.cautious()[self._evidence.well_tried()]
        rows = non_dominated(compared) if genomes else []
        rows.sort(key=lambda row: objectives[row].tolist())
        return [(genomes[row], objectives[row]) for row in rows]

    def _candidates(self, reported: Floats) -> tuple[list[Genome], Evidence]:
        """Return the survivors and the children, and what their trials have shown.

        `reported` holds the objectives just passed to `tell`. Later candidates win ties in
        selection, so those with the most trials are put last.
        """
        if not self.genomes:
            return self._asked, Evidence.of_first(reported)
        survivors = self._survivors()
        known, retried = self._evidence.take(survivors), len(survivors) * self.reevaluate
        if self.reevaluate:
            known = known.after(reported[:retried])
        genomes = [self.genomes[index] for index in survivors] + self._asked[retried:]
        evidence = known.joined(Evidence.of_first(reported[retried:]))
        order = evidence.trials.argsort(kind="stable").tolist()
        return [genomes[index] for index in order], evidence.take(order)

    @abstractmethod
    def _breed(self) -> list[Genome]:
        """Return the children of the next generation."""

    def _survivors(self) -> list[int]:
        """Return the indices of the `genomes` that compete with the children for a place."""
        return list(range(len(self.genomes)))

    @abstractmethod
    def _select(self, genomes: list[Genome], objectives: Floats, favoured: list[int]) -> list[int]:
        """Return the indices of the `size` genomes that form the next population, best first.

        The `favoured` indices come before all others, whatever their objectives.
        """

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


def best_first(merit: Floats, favoured: list[int]) -> list[int]:
    """Return the `favoured` indices of `merit`, and then the others, with the highest first.

    In a tie, the later (younger) comes first.
    """
    order: list[int] = merit.argsort(kind="stable")[::-1].tolist()
    return list(dict.fromkeys(favoured + order))
