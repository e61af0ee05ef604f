"""rtNEAT (Stanley, Bryant and Miikkulainen, 2005): NEAT that replaces one genome at a time."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from evolution.bounds import bounded, check_bounds
from evolution.crossover import crossover
from evolution.genome import MAX_LINKS, Genome
from evolution.kernels import Floats, Ints, kernel
from evolution.milestones import Milestone, draw_ancestor
from evolution.mutation import MutationSettings, mutate, prune
from evolution.selection import roulette, tournament
from evolution.species import Species, SpeciesSettings
from evolution.symmetry import Symmetry

# The worst fitness, as a share of the range of scores. At 0, dividing by the size of the species
# could never save the worst, and sharing would protect nobody.
_FITNESS_FLOOR = 0.05


@dataclass(frozen=True, kw_only=True)
class RtNeatSettings:
    """The constants of rtNEAT."""

    young_share: float = bounded(0.5, 0.01, 0.9)  # of the population: too young to judge
    tournament: int = bounded(4, 1, 100)  # entrants for each parent; 1 means roulette on fitness
    clone_share: float = bounded(0.25, 0, 1)  # of births: one parent, mutated
    mutate_after_crossover: float = bounded(0.8, 0, 1)
    extra_mutations: float = bounded(0.0, 0, 100)  # the mean number that follow the first
    interspecies_share: float = bounded(0.001, 0, 1)  # of crossovers
    averaging_share: float = bounded(0.4, 0, 1)  # of crossovers; the rest pick each weight
    most_links: int = bounded(150, 1, MAX_LINKS)  # a child that outgrows this is pruned
    mutation: MutationSettings = field(default_factory=MutationSettings)
    species: SpeciesSettings = field(default_factory=SpeciesSettings)

    def __post_init__(self) -> None:
        check_bounds(self)


class Birth(NamedTuple):
    """A new genome and the slot that it takes."""

    slot: int
    genome: Genome


class RtNeat:
    """A population of fixed size. `tell` it the scores; `ask` it to replace its worst member.

    `milestones` is a plain list: add to it and remove from it at any time. The slots in the set
    `spared` are never found `worst`. After a birth, `parents` has the one or two that bred.
    """

    def __init__(
        self,
        genomes: Sequence[Genome],
        rng: np.random.Generator,
        settings: RtNeatSettings | None = None,
        symmetry: Symmetry | None = None,
    ) -> None:
        if not genomes:
            raise ValueError("a population needs at least one genome")
        self.genomes = list(genomes)
        self.rng = rng
        self.settings = settings or RtNeatSettings()
        self.symmetry = symmetry
        self.species = Species(self.genomes, self.settings.species)
        self.milestones: list[Milestone] = []
        self.spared: set[int] = set()
        self.parents: tuple[Genome, ...] = ()
        self.births = 0
        self.fitness: Floats = np.full(len(self.genomes), np.nan)

    def interval(self, minimum_age: float) -> float:
        """The law of eligibility: the ticks between births that keep `young_share` too young."""
        return minimum_age / (len(self.genomes) * self.settings.young_share)

    def tell(self, scores: Floats) -> None:
        """Set every slot's score, higher being better. NaN marks those too young to judge."""
        scores = np.asarray(scores, np.float64)
        if scores.shape != self.fitness.shape:
            raise ValueError(f"expected {len(self.genomes)} scores, not shape {scores.shape}")
        if not _shift(scores, self.fitness):
            raise ValueError("scores must be finite, or NaN for those too young to judge")

    def ask(self, slot: int | None = None) -> Birth | None:
        """Replace `slot`, by default the `worst`, with a child. None while nobody is judged."""
        if slot is None and (slot := self.worst()) is None:
            return None
        self.fitness[slot] = np.nan
        self.replace(slot, self._breed(without=slot))
        self.births += 1
        if self.births % max(1, len(self.genomes) // 10) == 0:
            self.species.adapt()
        return Birth(slot, self.genomes[slot])

    def replace(self, slot: int, genome: Genome) -> None:
        """Put `genome`, as yet unjudged, in `slot`."""
        self.genomes[slot] = genome
        self.fitness[slot] = np.nan
        self.species.place(slot, genome)

    def best(self) -> int | None:
        """The judged slot with the highest fitness."""
        return None if np.isnan(self.fitness).all() else int(np.nanargmax(self.fitness))

    def worst(self) -> int | None:
        """The judged slot with the lowest fitness when each species shares its fitness out."""
        fitness = self.fitness
        if self.spared:
            fitness = fitness.copy()
            fitness[list(self.spared)] = np.nan
        slot = _lowest_shared(fitness, self.species.labels)
        return None if slot < 0 else slot

    @property
    def most_judged(self) -> int:
        """How many can be judged while `young_share` of the population is still young."""
        size = len(self.fitness)
        return max(size - math.ceil(size * self.settings.young_share), 1)

    def surplus(self) -> list[int]:
        """The judged slots, worst first, that would have to go for `young_share` to be young.

        It is for a caller that can replace a slot only at certain times, such as between games.
        """
        shared = self.fitness / np.bincount(self.species.labels)[self.species.labels]
        judged = int(np.count_nonzero(~np.isnan(shared)))
        slots = shared.argsort(kind="stable")[:judged].tolist()
        too_many = max(judged - self.most_judged, 0)
        return [slot for slot in slots if slot not in self.spared][:too_many]

    def add_milestone(self, pool_size: int, chance: float) -> Milestone:
        """Set the fittest judged genomes aside, to parent a share of all later births."""
        judged = np.flatnonzero(~np.isnan(self.fitness))
        slots = judged[np.argsort(-self.fitness[judged], kind="stable")][:pool_size]
        pool = tuple(self.genomes[slot] for slot in slots)
        self.milestones.append(Milestone(pool, tuple(self.fitness[slots].tolist()), chance))
        return self.milestones[-1]

    def _breed(self, without: int) -> Genome:
        """Nothing else in NEAT removes a gene, so a long run would slow down without end."""
        members = self._draw_species(without)
        mother = self._draw_parent(members)
        child = self._child_of(mother, members, without)
        if len(child.links) <= self.settings.most_links:
            return child
        # An imported network may be far larger, and cutting it down at once would wreck it.
        return prune(child, max(self.settings.most_links, len(self.genomes[mother].links) - 1))

    def _child_of(self, mother: int, members: Ints, without: int) -> Genome:
        settings, rng = self.settings, self.rng
        child = self.genomes[mother]
        self.parents = (child,)
        ancestor = draw_ancestor(self.milestones, rng)
        if ancestor is not None and ancestor.activation == child.activation:
            # Their fitness comes from different tasks, so neither is the fitter.
            self.parents = child, ancestor
            child = crossover(child, ancestor, rng, True, settings.averaging_share)
        elif len(members) == 1 or rng.random() < settings.clone_share:
            return self._mutate(child)
        else:
            if rng.random() < settings.interspecies_share:
                members = self._draw_species(without)
            father = self._draw_parent(members)
            if father == mother or self.genomes[father].activation != child.activation:
                return self._mutate(child)
            if self.fitness[father] > self.fitness[mother]:
                mother, father = father, mother
            self.parents = parents = self.genomes[mother], self.genomes[father]
            child = crossover(*parents, rng, averaging_share=settings.averaging_share)
        if rng.random() < settings.mutate_after_crossover:
            return self._mutate(child)
        return child

    def _mutate(self, genome: Genome) -> Genome:
        for _ in range(1 + self.rng.poisson(self.settings.extra_mutations)):
            genome = mutate(genome, self.rng, self.settings.mutation, self.symmetry)
        return genome

    def _draw_species(self, without: int) -> Ints:
        """The judged members of a species drawn by mean fitness; anyone, if none is judged."""
        labels = self.species.labels
        members = _judged_members(self.fitness, labels, self.rng.random())
        if len(members) == 0:
            others = np.flatnonzero(np.arange(len(labels)) != without)
            return others if len(others) else np.array([without])
        return members

    def _draw_parent(self, members: Ints) -> int:
        fitness = self.fitness[members]
        if self.settings.tournament == 1:
            return int(members[roulette(np.nan_to_num(fitness), self.rng)])
        return int(members[tournament(fitness, self.settings.tournament, self.rng)])


@kernel
def _shift(scores: Floats, fitness: Floats) -> bool:
    """Make scores positive, as sharing and roulettes need. False if one is infinite."""
    lowest, highest = math.inf, -math.inf
    for score in scores:
        if math.isinf(score):
            return False
        if not math.isnan(score):
            lowest, highest = min(lowest, score), max(highest, score)
    floor = _FITNESS_FLOOR * (highest - lowest) if highest > lowest else 1.0
    for slot in range(len(scores)):
        fitness[slot] = scores[slot] - lowest + floor
    return True


@kernel(allocates=True)
def _lowest_shared(fitness: Floats, labels: Ints) -> int:
    sizes = np.zeros(len(labels))
    for label in labels:
        sizes[label] += 1
    worst, lowest = -1, math.inf
    for slot in range(len(labels)):
        shared = fitness[slot] / sizes[labels[slot]]
        if shared < lowest:  # never true of NaN
            worst, lowest = slot, shared
    return worst


@kernel(allocates=True)
def _judged_members(fitness: Floats, labels: Ints, die: float) -> Ints:
    """A roulette over the species' mean fitness, spun by `die`; the winner's judged slots."""
    sums, counts = np.zeros(len(labels)), np.zeros(len(labels))
    for slot, label in enumerate(labels):
        if not math.isnan(fitness[slot]):
            sums[label] += fitness[slot]
            counts[label] += 1
    total = 0.0
    for label in range(len(labels)):
        total += sums[label] / max(counts[label], 1.0)
    winner, left = -1, die * total
    for label in range(len(labels)):
        if counts[label] > 0 and left >= 0.0:
            winner, left = label, left - sums[label] / counts[label]

    members, found = np.empty(len(labels), np.int64), 0
    for slot, label in enumerate(labels):
        if label == winner and not math.isnan(fitness[slot]):
            members[found] = slot
            found += 1
    return members[:found]
