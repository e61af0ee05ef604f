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
from evolution.penalties import tamed


class Speciated(Evolver):
    """An `Evolver` that divides its population into species, called `niches`.

    By default only the best member of each species survives a generation, and each species has
    children in proportion to the total merit of its members.
    """

    niches: Sequence[Niche] = ()
    _aims_at_species_count: ClassVar[bool] = False  # see `speciate`
    _merit: Floats  # the sorter's merit for each of `genomes`

    def _select(self, genomes: list[Genome], objectives: Floats, favoured: list[int]) -> list[int]:
        merit = self.sorter(objectives)
        order = best_first(merit, favoured)
        self._merit, settings = merit[order], self.settings
        ranked, distance = [genomes[row] for row in order], settings.weight_distance
        self.niches = speciate(
            ranked, self.niches, distance, settings.speciation, self._aims_at_species_count
        )
        return order

    def _survivors(self) -> list[int]:
        leaders = (niche.members[0] for niche in self.niches)
        return list(dict.fromkeys([*range(self._contenders), *leaders]))[: self.size // 2]

    def _breed(self) -> list[Genome]:
        return self._breed_by_species(
            self.size - len(self._survivors()), self.settings.interspecies_share
        )

    def _breeding_weights(self) -> Floats:
        """Return a weight for each species, in proportion to which it has children."""
        return np.array([self._merit[niche.members].sum() for niche in self.niches])

    def _breed_by_species(self, count: int, interspecies_share: float) -> list[Genome]:
        """Share `count` children out among the species, and breed each from its best members."""
        weights = self._breeding_weights()
        shares = (
            weights / weights.sum() if weights.any() else np.full(len(weights), 1 / len(weights))
        )
        counts = np.floor(count * shares).astype(int)
        counts += self.rng.multinomial(count - counts.sum(), shares)
        children = []
        for niche, share in zip(self.niches, counts.tolist(), strict=True):
            parents = max(1, math.ceil(self.settings.survival_share * len(niche.members)))
            children += (
                self._children(niche.members[:parents], share, interspecies_share) if share else []
            )
        return children

    def _unless_stagnant(self, weights: list[float]) -> Floats:
        """Return `weights` with 0 for each species that has stagnated, except the best species."""
        improving = [niche.stalled < self.settings.stagnation for niche in self.niches[1:]]
        return np.where([True, *improving], weights, 0.0)


def _negated_sum(objectives: Floats) -> Floats:
    return np.asarray(-objectives.sum(axis=1))


class Neat(Speciated):
    """Generational NEAT (Stanley and Miikkulainen, 2002). `Evolver` describes how to use it.

    With several objectives, it minimises their sum. Each species has children in proportion to its
    mean merit, and none once it has stagnated. The default settings differ from `NeatSettings()`:
    mutation is more frequent, and changes weights by smaller steps.
    """

    default_settings = NeatSettings(
        weight_range=1.0,
        weight_share=0.8,
        add_neuron=0.1,
        add_link=0.5,
        loop_share=0.0,
        mutation=0.8,
    )
    default_sorter = Sorter(_negated_sum)
    _aims_at_species_count = True

    def _breeding_weights(self) -> Floats:
        for niche in self.niches:
            if (best := self._evidence.judged.means[niche.members[0]].sum()) < niche.record:
                niche.record, niche.stalled = best, 0
        return self._unless_stagnant([self._merit[niche.members].mean() for niche in self.niches])


class NeatPs(Speciated):
    """NEAT-PS (van Willigen et al., 2013): NEAT with SPEA2's Pareto strength as the fitness.

    Each species has children in proportion to its total merit. `Evolver` describes how to use it.
    """

    default_sorter = STRENGTH


class NeatMods(Speciated):
    """NEAT-MODS (Abramovich and Moshaiov, 2016). `Evolver` describes how to use it.

    Each generation breeds as many children as there are parents, and all compete. The best species
    then take turns to add their best remaining member to the next population. The default sorter is
    `ranking`, with ties broken by `crowding`.
    """

    default_sorter = RANKING.then(CROWDING)
    _aims_at_species_count = True

    def _survivors(self) -> list[int]:
        return list(range(self.size))

    def _breed(self) -> list[Genome]:
        return self._breed_by_species(self.size, interspecies_share=0.0)

    def _select(self, genomes: list[Genome], objectives: Floats, favoured: list[int]) -> list[int]:
        order, chosen = super()._select(genomes, objectives, favoured), []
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
    """mNEAT: multi-objective NEAT with an archive. `Evolver` describes how to use it.

    When children are shared out, the size of a genome's species is one more objective to minimise.
    `results` returns the archive, which is the Pareto front of every genome evaluated so far. With
    `reevaluate`, it returns what any `Evolver` does.
    """

    _archive: tuple[list[Genome], Floats] | None = None

    def results(self) -> tuple[list[Genome], Floats]:
        return super().results() if self.reevaluate or not self._archive else self._archive

    def _select(self, genomes: list[Genome], objectives: Floats, favoured: list[int]) -> list[int]:
        order = super()._select(genomes, objectives, favoured)
        # On a noisy task, an archive would only collect the luckiest scores.
        archive = None if self.reevaluate else self._archive
        old, scores = archive or ([], objectives[:0])
        # The archive comes first, so a new genome that only equals an entry is not progress.
        everyone, scores = old + genomes, np.concatenate([scores, objectives])
        kept = non_dominated(scores)
        self._archive = [everyone[row] for row in kept], scores[kept]
        entered = {row - len(old) for row in kept}
        for niche in self.niches:
            if any(order[member] in entered for member in niche.members):
                niche.stalled = 0
        return order

    def _breeding_weights(self) -> Floats:
        settings = self.settings
        adjusted = np.column_stack([tamed(self._evidence.judged.means), np.zeros(self.size)])
        for niche in self.niches:
            seniority = (niche.age > settings.old_age) - (niche.age < settings.young_age)
            adjusted[niche.members] += (
                seniority * settings.age_bonus * np.abs(adjusted[niche.members])
            )
            adjusted[niche.members, -1] = len(niche.members) / self.size
        merit = self.sorter(adjusted)
        return self._unless_stagnant([merit[niche.members].sum() for niche in self.niches])
