"""rtNEAT (Stanley, Bryant and Miikkulainen, 2005): NEAT that replaces one genome at a time."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from evolution.arguments import check_type
from evolution.bounds import bounded, check_bounds, check_range
from evolution.crossover import blend, crossover
from evolution.genome import MAX_LINKS, Genome, check_population
from evolution.kernels import Floats, Ints, kernel
from evolution.milestones import Milestone, draw_ancestor
from evolution.mutation import MutationSettings, change_weights, mutate, prune
from evolution.penalties import tamed
from evolution.selection import roulette, tournament
from evolution.species import Species, SpeciesSettings
from evolution.symmetry import Symmetry

# The fitness of the worst genome, as a share of the range of scores. If it were 0, that genome
# would stay the worst whatever the size of its species, and fitness sharing would protect nobody.
_FITNESS_FLOOR = 0.05


@dataclass(frozen=True, kw_only=True)
class RtNeatSettings:
    """The settings of `RtNeat`.

    - `young_share`: the share of the population that should be too young to judge at any time. It
      sets the birth rate: see `RtNeat.interval`.
    - `tournament`: the size of the tournament that picks each parent. At 1, parents are drawn in
      proportion to fitness instead.
    - `clone_share`: the share of children that are mutated copies of one parent.
    - `mutate_after_crossover`: the chance that a child of two parents is also mutated.
    - `extra_mutations`: the mean number of further mutations that follow a child's first.
    - `interspecies_share`: the share of crossovers whose second parent may be from any species.
    - `averaging_share`: the share of crossovers that average the parents' weights. The others take
      each weight from one parent.
    - `blended_parents`: if above 1, a child is not a crossover but the `blend` of this many
      parents. Its weights are then always mutated, since blending leaves little variety.
    - `most_links`: a child with more links than this is pruned.
    - `mutation`, `species`: the settings of mutation and of speciation.

    Raises `ValueError` if a setting is out of its range.
    """

    young_share: float = bounded(0.5, 0.01, 0.9)
    tournament: int = bounded(4, 1, 100)
    clone_share: float = bounded(0.25, 0, 1)
    mutate_after_crossover: float = bounded(0.8, 0, 1)
    extra_mutations: float = bounded(0.0, 0, 100)
    interspecies_share: float = bounded(0.001, 0, 1)
    averaging_share: float = bounded(0.4, 0, 1)
    blended_parents: int = bounded(1, 1, 100)
    most_links: int = bounded(150, 1, MAX_LINKS)
    mutation: MutationSettings = field(default_factory=MutationSettings)
    species: SpeciesSettings = field(default_factory=SpeciesSettings)

    def __post_init__(self) -> None:
        check_bounds(self)


class Birth(NamedTuple):
    """The result of `RtNeat.ask`: a new genome, and its slot (index) in the population."""

    slot: int
    genome: Genome


class RtNeat:
    """Real-time NEAT: a population of fixed size, in which one genome is replaced at a time.

    Call `tell` with the current scores, then `ask` to replace the worst genome with a child. A slot
    is an index into the population, and it is "judged" once `tell` has given it a score other than
    NaN. With a `symmetry`, mutation mostly adds links that respect it.

    The attributes are:

    - `genomes`: the genome in each slot.
    - `fitness`: the latest scores, shifted to be positive, with shape (slots,). NaN if unjudged.
    - `species`: the species of each slot.
    - `milestones`: a plain list of `Milestone`, which the caller may change at any time.
    - `spared`: a set, which the caller may change, of slots that `worst` and `surplus` never pick.
    - `parents`: the parents of the latest child.
    - `births`: the number of children so far.

    Raises `ValueError` if `genomes` is empty, and `TypeError` if an argument has the wrong type.
    """

    def __init__(
        self,
        genomes: Sequence[Genome],
        rng: np.random.Generator,
        settings: RtNeatSettings | None = None,
        symmetry: Symmetry | None = None,
    ) -> None:
        check_population(genomes, rng)
        if not genomes:
            raise ValueError("a population needs at least one genome")
        self.genomes = list(genomes)
        self.rng = rng
        self.settings = settings or RtNeatSettings()
        check_type("settings", self.settings, RtNeatSettings, "RtNeatSettings(tournament=2)")
        self.symmetry = symmetry
        self.species = Species(self.genomes, self.settings.species)
        self.milestones: list[Milestone] = []
        self.spared: set[int] = set()
        self.parents: tuple[Genome, ...] = ()
        self.births = 0
        self.fitness: Floats = np.full(len(self.genomes), np.nan)

    def interval(self, minimum_age: float) -> float:
        """Return the ticks to wait between births, by the NERO paper's law of eligibility.

        `minimum_age` is the number of ticks that a genome must live before it is judged. At this
        birth rate, `young_share` of the population is younger than that.
        """
        return minimum_age / (len(self.genomes) * self.settings.young_share)

    def tell(self, scores: Floats) -> None:
        """Set the score of every slot, replacing all earlier scores.

        `scores` has shape (slots,), and higher is better. NaN marks a genome that is too young to
        judge. A score that dwarfs the rest, as a penalty may, counts only by its order. Raises
        `ValueError` if the shape is wrong or a score is plus infinity.
        """
        scores = np.asarray(scores, np.float64)
        if scores.shape != self.fitness.shape:
            raise ValueError(f"expected {len(self.genomes)} scores, not shape {scores.shape}")
        if math.inf in scores:
            raise ValueError("a score must be finite, -inf for a failure, or NaN if it is too soon")
        _shift_scores(tamed(scores), self.fitness)

    def ask(self, slot: int | None = None) -> Birth | None:
        """Breed a child, put it in `slot`, and return both. The default slot is `worst()`.

        The child is unjudged until a later `tell` scores it. If no slot is given and `worst` finds
        none, nothing is bred and the result is None.
        """
        if slot is None and (slot := self.worst()) is None:
            return None
        check_range("slot", slot, 0, len(self.genomes) - 1)
        self.fitness[slot] = np.nan
        self.replace(slot, self._breed(replaced=slot))
        self.births += 1
        if self.births % max(1, len(self.genomes) // 10) == 0:
            self.species.adapt()
        return Birth(slot, self.genomes[slot])

    def replace(self, slot: int, genome: Genome) -> None:
        """Put `genome` in `slot`, assign it to a species, and mark the slot as unjudged."""
        check_range("slot", slot, 0, len(self.genomes) - 1)
        self.genomes[slot] = genome
        self.fitness[slot] = np.nan
        self.species.place(slot, genome)

    def best(self) -> int | None:
        """Return the slot with the highest fitness, or None if no slot is judged."""
        return None if np.isnan(self.fitness).all() else int(np.nanargmax(self.fitness))

    def worst(self) -> int | None:
        """Return the slot with the lowest shared fitness: fitness divided by the species' size.

        Unjudged and `spared` slots are skipped. If that leaves none, the result is None.
        """
        fitness = self.fitness
        if self.spared:
            fitness = fitness.copy()
            fitness[list(self.spared)] = np.nan
        slot = _lowest_shared(fitness, self.species.labels)
        return None if slot < 0 else slot

    @property
    def most_judged(self) -> int:
        """The most slots that can be judged while `young_share` are still young. At least 1."""
        size = len(self.fitness)
        return max(size - math.ceil(size * self.settings.young_share), 1)

    def surplus(self) -> list[int]:
        """Return the slots to replace, worst first, so that only `most_judged` stay judged.

        This is for a caller that can replace genomes only at certain times, such as between games,
        and then calls `ask` for each of these slots. `spared` slots are never included.
        """
        shared = self.fitness / np.bincount(self.species.labels)[self.species.labels]
        judged = int(np.count_nonzero(~np.isnan(shared)))
        slots = shared.argsort(kind="stable")[:judged].tolist()
        too_many = max(judged - self.most_judged, 0)
        return [slot for slot in slots if slot not in self.spared][:too_many]

    def add_milestone(self, pool_size: int, chance: float) -> Milestone:
        """Save the `pool_size` fittest judged genomes as a new milestone, and return it.

        The milestone is appended to `milestones`. `chance` is the chance that a later child has one
        parent from it. Raises `ValueError` if the pool would be empty, as it is when no slot is
        judged, or if `chance` is not from 0 to 1.
        """
        judged = np.flatnonzero(~np.isnan(self.fitness))
        slots = judged[np.argsort(-self.fitness[judged], kind="stable")][: max(pool_size, 0)]
        pool = tuple(self.genomes[slot] for slot in slots)
        fitness = self.fitness[slots] / self.fitness[slots].max(initial=0.0)  # only ratios count
        self.milestones.append(Milestone(pool, tuple(fitness.tolist()), chance))
        return self.milestones[-1]

    def vary_blend(self, genome: Genome) -> Genome:
        """Return a blend of several parents with its weights mutated. A subclass may differ."""
        return change_weights(genome, self.rng, self.settings.mutation)

    def _breed(self, replaced: int) -> Genome:
        """Return a child for the slot `replaced`, pruned if it has too many links.

        NEAT's genomes tend to grow, so without pruning a long run would slow down without end.
        """
        members = self._draw_species(replaced)
        mother = self._draw_parent(members)
        child = self._child_of(mother, members, replaced)
        if len(child.links) <= self.settings.most_links:
            return child
        # An imported network may be far larger, and cutting it down at once would wreck it.
        return prune(child, max(self.settings.most_links, len(self.genomes[mother].links) - 1))

    def _child_of(self, mother: int, members: Ints, replaced: int) -> Genome:
        """Return a child of the slot `mother`, and set `parents`.

        Any other parent comes from a milestone or usually from `members`, her species.
        """
        settings, rng = self.settings, self.rng
        child = self.genomes[mother]
        self.parents = (child,)
        ancestor = draw_ancestor(self.milestones, rng)
        if ancestor is not None and ancestor.activations == child.activations:
            # Their fitness comes from different tasks, so neither is the fitter.
            self.parents = child, ancestor
            child = crossover(child, ancestor, rng, True, settings.averaging_share)
        elif settings.blended_parents > 1:
            others = (self._draw_parent(members) for _ in range(settings.blended_parents - 1))
            self.parents = tuple(self.genomes[slot] for slot in dict.fromkeys([mother, *others]))
            return self.vary_blend(self._mutate(blend(self.parents)))
        elif len(members) == 1 or rng.random() < settings.clone_share:
            return self._mutate(child)
        else:
            if rng.random() < settings.interspecies_share:
                members = self._draw_species(replaced)
            father = self._draw_parent(members)
            if father == mother or self.genomes[father].activations != child.activations:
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

    def _draw_species(self, replaced: int) -> Ints:
        """Draw a species in proportion to its mean fitness, and return its judged slots.

        If no slot is judged, return every slot but `replaced`, unless that is the only slot.
        """
        labels = self.species.labels
        members = _judged_members(self.fitness, labels, self.rng.random())
        if len(members) == 0:
            others = np.flatnonzero(np.arange(len(labels)) != replaced)
            return others if len(others) else np.array([replaced])
        return members

    def _draw_parent(self, members: Ints) -> int:
        fitness = self.fitness[members]
        if self.settings.tournament == 1:
            return int(members[roulette(np.nan_to_num(fitness), self.rng)])
        return int(members[tournament(fitness, self.settings.tournament, self.rng)])


@kernel
def _shift_scores(scores: Floats, fitness: Floats) -> None:
    """Write `scores` to `fitness`, shifted to be positive.

    Fitness sharing and roulette selection both need positive values.
    """
    lowest, highest = math.inf, -math.inf
    for score in scores:
        if not math.isnan(score):
            lowest, highest = min(lowest, score), max(highest, score)
    floor = _FITNESS_FLOOR * (highest - lowest) if highest > lowest else 1.0
    for slot in range(len(scores)):
        fitness[slot] = scores[slot] - lowest + floor


@kernel(allocates=True)
def _lowest_shared(fitness: Floats, labels: Ints) -> int:
    """Return the slot with the lowest fitness over its species' size, or -1 if all are NaN."""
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
def _judged_members(fitness: Floats, labels: Ints, draw: float) -> Ints:
    """Draw a species in proportion to its mean fitness, and return its judged slots.

    `labels` is the species of each slot, and `draw` is a uniform random number from 0 to 1.
    """
    sums, counts = np.zeros(len(labels)), np.zeros(len(labels))
    for slot, label in enumerate(labels):
        if not math.isnan(fitness[slot]):
            sums[label] += fitness[slot]
            counts[label] += 1
    total = 0.0
    for label in range(len(labels)):
        total += sums[label] / max(counts[label], 1.0)
    winner, left = -1, draw * total
    for label in range(len(labels)):
        if counts[label] > 0 and left >= 0.0:
            winner, left = label, left - sums[label] / counts[label]

    members, found = np.empty(len(labels), np.int64), 0
    for slot, label in enumerate(labels):
        if label == winner and not math.isnan(fitness[slot]):
            members[found] = slot
            found += 1
    return members[:found]
