"""nNEAT: NEAT's genomes in the steady-state frame of SMS-EMOA, with no species."""

from evolution.genome import Genome
from evolution.kernels import Floats
from evolution.multiobjective.evolver import Evolver, best_first


class NNeat(Evolver):
    """A few children are born, everyone is sorted, and as many of the worst are dropped."""

    def _breed(self) -> list[Genome]:
        count = max(1, round(self.settings.replacement_rate * self.size))
        return self._children(range(self.size), count)

    def _select(self, genomes: list[Genome], objectives: Floats) -> list[int]:
        return best_first(self.sorter(objectives))[: self.size]
