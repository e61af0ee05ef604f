"""The algorithms that keep NEAT's species: NEAT itself, NEAT-PS, NEAT-MODS and mNEAT."""

import itertools
import math
from collections.abc import Sequence
from typing import ClassVar

import numpy as np

from evolution.genome import Genome
from evolution.kernels import Floats
from evolution.multiobjective.evolver import Evolver, best_first
from evolution.multiobjective.niches import Niche, speciate
from evolution.multiobjective.sorters import CROWDING, RANKING, STRENGTH, Sorter, non_dominated
from evolution.multiobjective.variation import NeatSettings


class Speciated(Evolver):
    """Generational: each niche keeps only its leader, and has children as it has earned."""

    niches: Sequence[Niche] = ()
    _counted: ClassVar[bool] = False  # whether the threshold aims at a number of niches
    _merit: Floats

    def _select(self, genomes: list[Genome], objectives: Floats) -> list[int]:
        merit = self.sorter(objectives)
        order = best_first(merit)
        self._merit, settings = merit[order], self.settings
        ranked, distance = [genomes[row] for row in order], settings.weight_distance
        self.niches = speciate(ranked, self.niches, distance, settings.speciation, self._counted)
        return order

    def _stayers(self) -> list[int]:
        return [niche.members[0] for niche in self.niches][: self.size // 2]

    def _breed(self) -> list[Genome]:
        return self._allot(self.size - len(self._stayers()), self.settings.interspecies_share)

    def _claims(self) -> Floats:
        """Each niche's claim to children."""
        return np.array([self._merit[niche.members].sum() for niche in self.niches])

    def _allot(self, count: int, strays: float) -> list[Genome]:
        claims = self._claims()
        shares = claims / claims.sum() if claims.any() else np.full(len(claims), 1 / len(claims))
        counts = np.floor(count * shares).astype(int)
        counts += self.rng.multinomial(count - counts.sum(), shares)
        children = []
        for niche, share in zip(self.niches, counts.tolist(), strict=True):
            parents = max(1, math.ceil(self.settings.survival_share * len(niche.members)))
            children += self._children(niche.members[:parents], share, strays) if share else []
        return children

    def _if_thriving(self, claims: list[float]) -> Floats:
        """A niche that has made no progress lately loses its claim, unless it is the best."""
        thriving = [niche.stalled < self.settings.stagnation for niche in self.niches[1:]]
        return np.where([True, *thriving], claims, 0.0)


def _less_in_total(objectives: Floats) -> Floats:
    return np.asarray(-objectives.sum(axis=1))


class Neat(Speciated):
    """Stanley and Miikkulainen's (2002). With several objectives, it minimises their sum."""

    default_settings = NeatSettings(
        weight_range=1.0,
        weight_share=0.8,
        add_neuron=0.1,
        add_link=0.5,
        loop_share=0.0,
        mutation=0.8,
    )
    default_sorter = Sorter(_less_in_total)
    _counted = True

    def _claims(self) -> Floats:
        for niche in self.niches:
            if (best := self.objectives[niche.members[0]].sum()) < niche.record:
                niche.record, niche.stalled = best, 0
        return self._if_thriving([self._merit[niche.members].mean() for niche in self.niches])


class NeatPs(Speciated):
    """NEAT-PS (van Willigen et al., 2013): NEAT, with Pareto strength as the fitness."""

    default_sorter = STRENGTH


class NeatMods(Speciated):
    """NEAT-MODS (Abramovich and Moshaiov, 2016): the best species take turns to pick survivors."""

    default_sorter = RANKING.then(CROWDING)
    _counted = True

    def _stayers(self) -> list[int]:
        return list(range(self.size))

    def _breed(self) -> list[Genome]:
        return self._allot(self.size, strays=0.0)

    def _select(self, genomes: list[Genome], objectives: Floats) -> list[int]:
        order, chosen = super()._select(genomes, objectives), []
        for niche in self.niches:
            chosen.append(niche.members)
            enough = len(chosen) >= self.size // objectives.shape[1]
            if enough and sum(map(len, chosen)) >= self.size:
                break
        in_turn = (
            row for turn in itertools.zip_longest(*chosen) for row in turn if row is not None
        )
        kept = sorted(itertools.islice(in_turn, self.size))
        places = {row: place for place, row in enumerate(kept)}
        for niche in self.niches:
            niche.members = [places[row] for row in niche.members if row in places]
        self.niches, self._merit = [n for n in self.niches if n.members], self._merit[kept]
        return [order[row] for row in kept]


class MNeat(Speciated):
    """mNEAT: the size of a genome's species is one more objective, and the best are archived."""

    _archive: tuple[list[Genome], Floats] | None = None

    def results(self) -> tuple[list[Genome], Floats]:
        return self._archive or super().results()

    def _select(self, genomes: list[Genome], objectives: Floats) -> list[int]:
        order = super()._select(genomes, objectives)
        archive = None if self.reevaluate else self._archive  # its scores would be the luckiest
        old, scores = archive or ([], objectives[:0])
        # In order of age, so that a newcomer which only equals an entry is no progress.
        everyone, scores = old + genomes, np.concatenate([scores, objectives])
        kept = non_dominated(scores)
        self._archive = [everyone[row] for row in kept], scores[kept]
        entered = {row - len(old) for row in kept}
        for niche in self.niches:
            if any(order[member] in entered for member in niche.members):
                niche.stalled = 0
        return order

    def _claims(self) -> Floats:
        settings = self.settings
        judged = np.column_stack([self.objectives, np.zeros(self.size)])
        for niche in self.niches:
            seniority = (niche.age > settings.old_age) - (niche.age < settings.young_age)
            judged[niche.members] += seniority * settings.age_bonus * np.abs(judged[niche.members])
            judged[niche.members, -1] = len(niche.members) / self.size
        merit = self.sorter(judged)
        return self._if_thriving([merit[niche.members].sum() for niche in self.niches])
