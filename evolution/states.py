"""The state of each algorithm as plain data, for a checkpoint.

This is the only module that touches the algorithms' private state from outside their classes.
"""

import math
from collections.abc import Iterable
from functools import reduce
from typing import Annotated, Self

import msgspec
import numpy as np

from evolution.genome import Genome
from evolution.kernels import Floats
from evolution.milestones import Milestone
from evolution.multimodal.goals import Goals
from evolution.multimodal.nsga2 import GoalNsga2, Nsga2Settings
from evolution.multiobjective.evolver import Evolver
from evolution.multiobjective.niches import Niche
from evolution.multiobjective.nneat import NNeat
from evolution.multiobjective.noise import Evidence, Tally
from evolution.multiobjective.sorters import SORTERS, Sorter
from evolution.multiobjective.speciated import MNeat, Neat, NeatMods, NeatPs, Speciated
from evolution.multiobjective.variation import NeatSettings
from evolution.rtneat import RtNeat, RtNeatSettings
from evolution.symmetry import Symmetry

MAX_GENOMES = 100_000

_Count = Annotated[int, msgspec.Meta(ge=0, le=2**53)]
_Indices = Annotated[list[_Count], msgspec.Meta(max_length=MAX_GENOMES)]
_Rows = list[list[float | None]]  # None stands for infinity, which JSON lacks

EVOLVERS: dict[str, type[Evolver]] = {
    kind.__name__: kind for kind in (NNeat, MNeat, Neat, NeatMods, NeatPs)
}
_MEASURES = {name: each.measure for name, each in (SORTERS | {"sum": Neat.default_sorter}).items()}


class GenomeStore:
    """The genomes of a checkpoint, each stored once. The saved states refer to them by index."""

    def __init__(self, genomes: Iterable[Genome] = ()) -> None:
        self.genomes = list(genomes)
        self._indices: dict[Genome, int] = {}

    def put(self, genomes: Iterable[Genome]) -> list[int]:
        """Add any of `genomes` that are not yet stored, and return the index of each."""
        indices = [self._indices.setdefault(genome, len(self._indices)) for genome in genomes]
        self.genomes = list(self._indices)
        return indices

    def take(self, indices: Iterable[int]) -> list[Genome]:
        return [self.genomes[index] for index in indices]


class EvolverState(msgspec.Struct, tag="generational", kw_only=True):
    """The saved state of an `Evolver`. Genomes are indices into the `GenomeStore`."""

    name: str
    size: Annotated[int, msgspec.Meta(le=MAX_GENOMES)]
    settings: NeatSettings
    # The sorter's name, and then its tie-breakers'. None stands for a custom one.
    sorter: Annotated[list[str | None], msgspec.Meta(max_length=100)]
    reevaluate: bool
    evaluations: _Count
    population: _Indices
    objectives: _Rows  # this and the next two are the `Tally` of the trials that selection sees
    trials: _Indices
    squares: _Rows = []
    held_out: tuple[_Indices, _Rows, _Rows] | None = None
    noisy_generations: _Count = 0
    contenders: _Count = 0
    asked: _Indices
    niches: list[tuple[_Count, _Indices, int, int, float | None]] = []
    niche_numbers: _Indices = []
    merit: list[float] = []
    archive: tuple[_Indices, _Rows] | None = None

    @classmethod
    def of(cls, evolver: Evolver, store: GenomeStore) -> Self:
        evidence = evolver._evidence
        state = cls(
            name=type(evolver).__name__,
            size=evolver.size,
            settings=evolver.settings,
            sorter=_measures_of(evolver.sorter),
            reevaluate=evolver.reevaluate,
            evaluations=evolver.evaluations,
            population=store.put(evolver.genomes),
            objectives=evidence.judged.means.tolist(),
            trials=evidence.judged.trials.tolist(),
            squares=evidence.judged.squares.tolist(),
            held_out=tuple(part.tolist() for part in evidence.held_out),
            noisy_generations=evidence.noisy_generations,
            contenders=evolver._contenders,
            asked=store.put(evolver._asked),
        )
        if isinstance(evolver, Speciated) and evolver.genomes:
            state.niche_numbers = [niche.number for niche in evolver.niches]
            state.merit = evolver._merit.tolist()
            state.niches = [
                (store.put([n.leader])[0], n.members, n.age, n.stalled, float(n.record))
                for n in evolver.niches
            ]
        if isinstance(evolver, MNeat) and evolver._archive:
            state.archive = store.put(evolver._archive[0]), evolver._archive[1].tolist()
        return state

    def restored(
        self, store: GenomeStore, rng: np.random.Generator, sorter: Sorter | None
    ) -> Evolver:
        if sorter is None and None in self.sorter:
            raise ValueError("it had a sorter of your own: pass that as `sorter`")
        sorter = sorter or reduce(Sorter.then, (Sorter(_MEASURES[str(n)]) for n in self.sorter))
        founders = store.take([0] * self.size)
        evolver = EVOLVERS[self.name](founders, rng, self.settings, sorter)
        evolver.genomes, evolver._asked = store.take(self.population), store.take(self.asked)
        evolver.reevaluate, evolver.evaluations = self.reevaluate, self.evaluations
        _require(len(self.population or self.asked) == self.size >= self.contenders, "the size")
        if self.population:
            evolver._evidence, evolver._contenders = self._evidence(), self.contenders
        if isinstance(evolver, Speciated):
            members = sorted(member for niche in self.niches for member in niche[1])
            _require(members == list(range(len(self.population))), "the species")
            _require(all(niche[1] for niche in self.niches), "the species")
            _require(len(self.merit) == len(self.population), "the merits")
            evolver._merit = np.array(self.merit)
            evolver.niches = [
                Niche(
                    store.genomes[leader], members, age, stalled, math.inf if best is None else best
                )
                for leader, members, age, stalled, best in self.niches
            ]
            numbers = self.niche_numbers or range(len(self.niches))
            for niche, number in zip(evolver.niches, numbers, strict=False):
                niche.number = number
        if isinstance(evolver, MNeat) and self.archive:
            evolver._archive = store.take(self.archive[0]), _array(self.archive[1])
            shape = len(self.archive[0]), evolver.objectives.shape[1]
            _require(evolver._archive[1].shape == shape, "the archive")
        return evolver

    def _evidence(self) -> Evidence:
        means = _array(self.objectives)
        held_out = Tally.empty(means.shape)
        squares = _array(self.squares) if self.squares else held_out.squares
        judged = Tally(np.array(self.trials), means, squares)
        if self.held_out:
            held_out = Tally(np.array(self.held_out[0]), *map(_array, self.held_out[1:]))
        shapes = [(self.size,), *[(self.size, max(means.shape[1], 1))] * 2]
        _require([part.shape for part in (*judged, *held_out)] == 2 * shapes, "the objectives")
        return Evidence(judged, held_out, self.noisy_generations)


class RtNeatState(msgspec.Struct, tag="real-time", kw_only=True):
    """The saved state of an `RtNeat`. Genomes are indices into the `GenomeStore`."""

    settings: RtNeatSettings
    symmetry: Symmetry | None
    population: _Indices
    fitness: list[float | None]  # None stands for NaN, which JSON lacks
    species: _Indices
    threshold: float
    milestones: list[tuple[_Indices, tuple[float, ...], float]]
    spared: set[int]
    parents: _Indices
    births: _Count

    @classmethod
    def of(cls, rtneat: RtNeat, store: GenomeStore) -> Self:
        return cls(
            settings=rtneat.settings,
            symmetry=rtneat.symmetry,
            population=store.put(rtneat.genomes),
            fitness=rtneat.fitness.tolist(),
            species=rtneat.species.labels.tolist(),
            threshold=rtneat.species.threshold,
            milestones=[(store.put(m.pool), m.fitness, m.chance) for m in rtneat.milestones],
            spared=rtneat.spared,
            parents=store.put(rtneat.parents),
            births=rtneat.births,
        )

    def restored(self, store: GenomeStore, rng: np.random.Generator, _: Sorter | None) -> RtNeat:
        size = len(self.population)
        _require(len(self.fitness) == len(self.species) == size, "the size")
        # The kernels use the labels as indices, without checking them.
        _require(all(label < size for label in self.species), "the species")
        _require(all(-size <= slot < size for slot in self.spared), "the spared slots")
        rtneat = RtNeat(store.take(self.population), rng, self.settings, self.symmetry)
        rtneat.fitness[:], rtneat.species.labels[:] = np.array(self.fitness, float), self.species
        rtneat.species.threshold, rtneat.births = self.threshold, self.births
        rtneat.milestones = [Milestone((*store.take(p),), f, c) for p, f, c in self.milestones]
        rtneat.spared, rtneat.parents = self.spared, tuple(store.take(self.parents))
        return rtneat


class Nsga2State(msgspec.Struct, tag="goals", kw_only=True):
    """The saved state of a `GoalNsga2`. Genomes are indices into the `GenomeStore`."""

    settings: Nsga2Settings
    goals: Goals
    parents: _Indices
    usage: list[list[int]]
    asked: _Indices

    @classmethod
    def of(cls, nsga2: GoalNsga2, store: GenomeStore) -> Self:
        return cls(
            settings=nsga2.settings,
            goals=nsga2.goals,
            parents=store.put(nsga2.parents),
            usage=[list(row) for row in nsga2.usage],
            asked=store.put(nsga2._asked),
        )

    def restored(self, store: GenomeStore, rng: np.random.Generator, _: Sorter | None) -> GoalNsga2:
        _require(len(self.usage) in (0, len(self.parents)), "the usage")
        _require(len(self.asked) in (0, 2 * len(self.parents)), "the size")
        nsga2 = GoalNsga2(store.take(self.parents), self.goals, rng, self.settings, self.usage)
        nsga2._asked = store.take(self.asked)
        return nsga2


State = EvolverState | RtNeatState | Nsga2State


def _array(rows: _Rows) -> Floats:
    _require(len(set(map(len, rows))) == 1, "the objectives")
    return np.array([[math.inf if value is None else value for value in row] for row in rows])


def _require(fits: bool, part: str) -> None:
    if not fits:
        raise ValueError(f"the checkpoint's parts do not fit together: check {part}")


def _measures_of(sorter: Sorter | None) -> list[str | None]:
    """Return the names of `sorter` and its tie-breakers, with None for each custom measure."""
    if sorter is None:
        return []
    name = next((name for name, measure in _MEASURES.items() if measure is sorter.measure), None)
    return [name, *_measures_of(sorter.tie_break)]
