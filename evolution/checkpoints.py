"""Saves any of the library's algorithms as JSON, and resumes it exactly where it was.

This is the only module that touches the algorithms' private state from outside their classes.
"""

import math
from collections.abc import Iterable
from functools import reduce
from typing import Any

import msgspec
import numpy as np

from evolution.genome import Genome, GenomeRecord, genome_of, record_of
from evolution.milestones import Milestone
from evolution.multimodal.goals import Goals
from evolution.multimodal.nsga2 import GoalNsga2, Nsga2Settings
from evolution.multiobjective.evolver import Evolver
from evolution.multiobjective.niches import Niche
from evolution.multiobjective.nneat import NNeat
from evolution.multiobjective.sorters import SORTERS, Sorter
from evolution.multiobjective.speciated import MNeat, Neat, NeatMods, NeatPs, Speciated
from evolution.multiobjective.variation import NeatSettings
from evolution.rtneat import RtNeat, RtNeatSettings
from evolution.symmetry import Symmetry

FORMAT = 1
Algorithm = Evolver | RtNeat | GoalNsga2

_EVOLVERS: dict[str, type[Evolver]] = {
    kind.__name__: kind for kind in (NNeat, MNeat, Neat, NeatMods, NeatPs)
}
_MEASURES = {name: each.measure for name, each in (SORTERS | {"sum": Neat.default_sorter}).items()}
_BIT_GENERATORS = {
    name: getattr(np.random, name) for name in ("PCG64", "PCG64DXSM", "MT19937", "Philox", "SFC64")
}


class _GenomeStore:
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


class _EvolverState(msgspec.Struct, tag="generational", kw_only=True):
    """The saved state of an `Evolver`. Genomes are indices into the `_GenomeStore`."""

    name: str
    size: int
    settings: NeatSettings
    sorter: list[str | None]  # the sorter's name, then its tie-breakers'; None for a custom one
    reevaluate: bool
    evaluations: int
    population: list[int]
    objectives: list[list[float]]
    trials: list[int]
    asked: list[int]
    niches: list[tuple[int, list[int], int, int, float | None]] = []
    merit: list[float] = []
    archive: tuple[list[int], list[list[float]]] | None = None

    @classmethod
    def of(cls, evolver: Evolver, store: _GenomeStore) -> "_EvolverState":
        state = cls(
            name=type(evolver).__name__,
            size=evolver.size,
            settings=evolver.settings,
            sorter=_measures_of(evolver.sorter),
            reevaluate=evolver.reevaluate,
            evaluations=evolver.evaluations,
            population=store.put(evolver.genomes),
            objectives=evolver.objectives.tolist(),
            trials=evolver.trials,
            asked=store.put(evolver._asked),
        )
        if isinstance(evolver, Speciated) and evolver.genomes:
            state.merit = evolver._merit.tolist()
            state.niches = [
                (store.put([n.leader])[0], n.members, n.age, n.stalled, float(n.record))
                for n in evolver.niches
            ]
        if isinstance(evolver, MNeat) and evolver._archive:
            state.archive = store.put(evolver._archive[0]), evolver._archive[1].tolist()
        return state

    def restored(
        self, store: _GenomeStore, rng: np.random.Generator, sorter: Sorter | None
    ) -> Evolver:
        if sorter is None and None in self.sorter:
            raise ValueError("it had a sorter of your own: pass that as `sorter`")
        sorter = sorter or reduce(Sorter.then, (Sorter(_MEASURES[str(n)]) for n in self.sorter))
        founders = store.take([0] * self.size)
        evolver = _EVOLVERS[self.name](founders, rng, self.settings, sorter)
        evolver.genomes, evolver._asked = store.take(self.population), store.take(self.asked)
        evolver.reevaluate, evolver.evaluations = self.reevaluate, self.evaluations
        if self.population:
            evolver.objectives, evolver.trials = np.array(self.objectives), self.trials
        if isinstance(evolver, Speciated):
            evolver._merit = np.array(self.merit)
            evolver.niches = [
                Niche(
                    store.genomes[leader], members, age, stalled, math.inf if best is None else best
                )
                for leader, members, age, stalled, best in self.niches
            ]
        if isinstance(evolver, MNeat) and self.archive:
            evolver._archive = store.take(self.archive[0]), np.array(self.archive[1])
        return evolver


class _RtNeatState(msgspec.Struct, tag="real-time", kw_only=True):
    """The saved state of an `RtNeat`. Genomes are indices into the `_GenomeStore`."""

    settings: RtNeatSettings
    symmetry: Symmetry | None
    population: list[int]
    fitness: list[float | None]  # None stands for NaN, which JSON lacks
    species: list[int]
    threshold: float
    milestones: list[tuple[list[int], tuple[float, ...], float]]
    spared: set[int]
    parents: list[int]
    births: int

    @classmethod
    def of(cls, rtneat: RtNeat, store: _GenomeStore) -> "_RtNeatState":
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

    def restored(self, store: _GenomeStore, rng: np.random.Generator, _: Sorter | None) -> RtNeat:
        rtneat = RtNeat(store.take(self.population), rng, self.settings, self.symmetry)
        if not all(0 <= label < len(self.population) for label in self.species):
            raise IndexError  # the kernels use the labels as indices, without checking them
        rtneat.fitness[:], rtneat.species.labels[:] = np.array(self.fitness, float), self.species
        rtneat.species.threshold, rtneat.births = self.threshold, self.births
        rtneat.milestones = [Milestone((*store.take(p),), f, c) for p, f, c in self.milestones]
        rtneat.spared, rtneat.parents = self.spared, tuple(store.take(self.parents))
        return rtneat


class _Nsga2State(msgspec.Struct, tag="goals", kw_only=True):
    """The saved state of a `GoalNsga2`. Genomes are indices into the `_GenomeStore`."""

    settings: Nsga2Settings
    goals: Goals
    parents: list[int]
    usage: list[list[int]]
    asked: list[int]

    @classmethod
    def of(cls, nsga2: GoalNsga2, store: _GenomeStore) -> "_Nsga2State":
        return cls(
            settings=nsga2.settings,
            goals=nsga2.goals,
            parents=store.put(nsga2.parents),
            usage=[list(row) for row in nsga2.usage],
            asked=store.put(nsga2._asked),
        )

    def restored(
        self, store: _GenomeStore, rng: np.random.Generator, _: Sorter | None
    ) -> GoalNsga2:
        nsga2 = GoalNsga2(store.take(self.parents), self.goals, rng, self.settings, self.usage)
        nsga2._asked = store.take(self.asked)
        return nsga2


class _Versioned(msgspec.Struct):
    """The format number of a checkpoint, which is checked before the rest is parsed."""

    format: int


class _Checkpoint(_Versioned):
    rng: dict[str, Any]
    state: _EvolverState | _RtNeatState | _Nsga2State
    genomes: list[GenomeRecord]


def checkpoint(algorithm: Algorithm) -> str:
    """Return the whole state of `algorithm`, including its `rng`, as JSON for `resume`.

    A checkpoint may be taken at any time, even between `ask` and `tell`. Raises `TypeError` unless
    `algorithm` is exactly one of the library's classes, so a subclass of your own cannot be saved.
    """
    if type(algorithm) not in (*_EVOLVERS.values(), RtNeat, GoalNsga2):
        raise TypeError(f"only the library's own algorithms can be saved, not {type(algorithm)}")
    store = _GenomeStore()
    state: _EvolverState | _RtNeatState | _Nsga2State
    match algorithm:
        case Evolver():
            state = _EvolverState.of(algorithm, store)
        case RtNeat():
            state = _RtNeatState.of(algorithm, store)
        case GoalNsga2():
            state = _Nsga2State.of(algorithm, store)
    rng_state, genomes = (
        dict(algorithm.rng.bit_generator.state),
        list(map(record_of, store.genomes)),
    )
    saved = _Checkpoint(FORMAT, rng_state, state, genomes)
    return msgspec.json.encode(saved, enc_hook=lambda x: x.tolist(), order="deterministic").decode()


def resume(text: str | bytes, sorter: Sorter | None = None) -> Any:
    """Rebuild the algorithm that `checkpoint` saved as `text`. No code in `text` is ever run.

    The algorithm's `rng` is a new generator in the saved state. An `Evolver`'s custom sorter is not
    saved, so pass it again as `sorter`.

    Raises `ValueError` if `text` is not a valid checkpoint, if its format is newer than this
    release reads, or if it needs a `sorter` and none is given.
    """
    if (version := msgspec.json.decode(text, type=_Versioned).format) > FORMAT:
        raise ValueError(f"format {version} is newer than this release, which reads {FORMAT}")
    saved = msgspec.json.decode(text, type=_Checkpoint)
    try:
        bits = _BIT_GENERATORS[saved.rng["bit_generator"]]()
        bits.state = saved.rng
        store = _GenomeStore(map(genome_of, saved.genomes))
        return saved.state.restored(store, np.random.Generator(bits), sorter)
    except (LookupError, TypeError) as error:
        raise ValueError(f"the checkpoint's parts do not fit together: {error!r}") from None


def _measures_of(sorter: Sorter | None) -> list[str | None]:
    """Return the names of `sorter` and its tie-breakers, with None for each custom measure."""
    if sorter is None:
        return []
    name = next((name for name, measure in _MEASURES.items() if measure is sorter.measure), None)
    return [name, *_measures_of(sorter.tie_break)]
