"""nNEAT: NEAT's genomes with the steady-state selection of SMS-EMOA, and no species."""

from evolution.genome import Genome
from evolution.kernels import Floats
from evolution.multiobjective.evolver import Evolver, best_first


class NNeat(Evolver):
    """nNEAT (Künzel and Meyer-Nieberg, 2020), an `Evolver` without species.

    Each generation breeds `replacement_rate` times the population's size in children, sorts them
    together with the population, and drops as many of the worst. The default sorter is `qd`.
    """

    def _breed(self) -> list[Genome]:
        count = max(1, round(self.settings.replacement_rate * self.size))
        return self._children(range(self.size), count)

    def _select(self, genomes: list[Genome], objectives: Floats, favoured: list[int]) -> list[int]:
        return best_first(self.sorter(objectives), favoured)[: self.size]
