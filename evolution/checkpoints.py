"""Any of the library's algorithms as JSON, to carry on from exactly where it was.

This module is the one place outside a class that knows its private state.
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
_BITS = {
    name: getattr(np.random, name) for name in ("PCG64", "PCG64DXSM", "MT19937", "Philox", "SFC64")
}


class _Shelf:
    """Every genome once. The states refer to them by their places here."""

    def __init__(self, genomes: Iterable[Genome] = ()) -> None:
        self.genomes = list(genomes)
        self._places: dict[Genome, int] = {}

    def put(self, genomes: Iterable[Genome]) -> list[int]:
        places = [self._places.setdefault(genome, len(self._places)) for genome in genomes]
        self.genomes = list(self._places)
        return places

    def take(self, places: Iterable[int]) -> list[Genome]:
        return [self.genomes[place] for place in places]


class _EvolverState(msgspec.Struct, tag="generational", kw_only=True):
    name: str
    size: int
    settings: NeatSettings
    sorter: list[str | None]  # and its tie breaks. None is a measure of the caller's own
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
    def of(cls, evolver: Evolver, shelf: _Shelf) -> "_EvolverState":
        state = cls(
            name=type(evolver).__name__,
            size=evolver.size,
            settings=evolver.settings,
            sorter=_measures_of(evolver.sorter),
            reevaluate=evolver.reevaluate,
            evaluations=evolver.evaluations,
            population=shelf.put(evolver.genomes),
            objectives=evolver.objectives.tolist(),
            trials=evolver.trials,
            asked=shelf.put(evolver._asked),
        )
        if isinstance(evolver, Speciated) and evolver.genomes:
            state.merit = evolver._merit.tolist()
            state.niches = [
                (shelf.put([n.leader])[0], n.members, n.age, n.stalled, float(n.record))
                for n in evolver.niches
            ]
        if isinstance(evolver, MNeat) and evolver._archive:
            state.archive = shelf.put(evolver._archive[0]), evolver._archive[1].tolist()
        return state

    def restored(self, shelf: _Shelf, rng: np.random.Generator, sorter: Sorter | None) -> Evolver:
        if sorter is None and None in self.sorter:
            raise ValueError("it had a sorter of your own: pass that as `sorter`")
        sorter = sorter or reduce(Sorter.then, (Sorter(_MEASURES[str(n)]) for n in self.sorter))
        founders = shelf.take([0] * self.size)
        evolver = _EVOLVERS[self.name](founders, rng, self.settings, sorter)
        evolver.genomes, evolver._asked = shelf.take(self.population), shelf.take(self.asked)
        evolver.reevaluate, evolver.evaluations = self.reevaluate, self.evaluations
        if self.population:
            evolver.objectives, evolver.trials = np.array(self.objectives), self.trials
        if isinstance(evolver, Speciated):
            evolver._merit = np.array(self.merit)
            evolver.niches = [
                Niche(
                    shelf.genomes[leader], members, age, stalled, math.inf if best is None else best
                )
                for leader, members, age, stalled, best in self.niches
            ]
        if isinstance(evolver, MNeat) and self.archive:
            evolver._archive = shelf.take(self.archive[0]), np.array(self.archive[1])
        return evolver


class _RtNeatState(msgspec.Struct, tag="real-time", kw_only=True):
    settings: RtNeatSettings
    symmetry: Symmetry | None
    population: list[int]
    fitness: list[float | None]  # JSON has no NaN
    species: list[int]
    threshold: float
    milestones: list[tuple[list[int], tuple[float, ...], float]]
    spared: set[int]
    parents: list[int]
    births: int

    @classmethod
    def of(cls, rtneat: RtNeat, shelf: _Shelf) -> "_RtNeatState":
        return cls(
            settings=rtneat.settings,
            symmetry=rtneat.symmetry,
            population=shelf.put(rtneat.genomes),
            fitness=rtneat.fitness.tolist(),
            species=rtneat.species.labels.tolist(),
            threshold=rtneat.species.threshold,
            milestones=[(shelf.put(m.pool), m.fitness, m.chance) for m in rtneat.milestones],
            spared=rtneat.spared,
            parents=shelf.put(rtneat.parents),
            births=rtneat.births,
        )

    def restored(self, shelf: _Shelf, rng: np.random.Generator, _: Sorter | None) -> RtNeat:
        rtneat = RtNeat(shelf.take(self.population), rng, self.settings, self.symmetry)
        if not all(0 <= label < len(self.population) for label in self.species):
            raise IndexError  # the kernels would not check
        rtneat.fitness[:], rtneat.species.labels[:] = np.array(self.fitness, float), self.species
        rtneat.species.threshold, rtneat.births = self.threshold, self.births
        rtneat.milestones = [Milestone((*shelf.take(p),), f, c) for p, f, c in self.milestones]
        rtneat.spared, rtneat.parents = self.spared, tuple(shelf.take(self.parents))
        return rtneat


class _Nsga2State(msgspec.Struct, tag="goals", kw_only=True):
    settings: Nsga2Settings
    goals: Goals
    parents: list[int]
    usage: list[list[int]]
    asked: list[int]

    @classmethod
    def of(cls, nsga2: GoalNsga2, shelf: _Shelf) -> "_Nsga2State":
        return cls(
            settings=nsga2.settings,
            goals=nsga2.goals,
            parents=shelf.put(nsga2.parents),
            usage=[list(row) for row in nsga2.usage],
            asked=shelf.put(nsga2._asked),
        )

    def restored(self, shelf: _Shelf, rng: np.random.Generator, _: Sorter | None) -> GoalNsga2:
        nsga2 = GoalNsga2(shelf.take(self.parents), self.goals, rng, self.settings, self.usage)
        nsga2._asked = shelf.take(self.asked)
        return nsga2


class _Head(msgspec.Struct):
    format: int


class _Checkpoint(_Head):
    rng: dict[str, Any]
    state: _EvolverState | _RtNeatState | _Nsga2State
    genomes: list[GenomeRecord]


def checkpoint(algorithm: Algorithm) -> str:
    """All of its state, with that of its `rng`. It may be between an `ask` and a `tell`."""
    if type(algorithm) not in (*_EVOLVERS.values(), RtNeat, GoalNsga2):
        raise TypeError(f"only the library's own algorithms can be saved, not {type(algorithm)}")
    shelf = _Shelf()
    state: _EvolverState | _RtNeatState | _Nsga2State
    match algorithm:
        case Evolver():
            state = _EvolverState.of(algorithm, shelf)
        case RtNeat():
            state = _RtNeatState.of(algorithm, shelf)
        case GoalNsga2():
            state = _Nsga2State.of(algorithm, shelf)
    luck, genomes = dict(algorithm.rng.bit_generator.state), list(map(record_of, shelf.genomes))
    saved = _Checkpoint(FORMAT, luck, state, genomes)
    return msgspec.json.encode(saved, enc_hook=lambda x: x.tolist(), order="deterministic").decode()


def resume(text: str | bytes, sorter: Sorter | None = None) -> Any:
    """The algorithm that `checkpoint` saved. It runs no code; bad `text` is a `ValueError`.

    Its `rng` is a new generator in the old one's state. A `sorter` of your own is not saved.
    """
    if (version := msgspec.json.decode(text, type=_Head).format) > FORMAT:
        raise ValueError(f"format {version} is newer than this release, which reads {FORMAT}")
    saved = msgspec.json.decode(text, type=_Checkpoint)
    try:
        bits = _BITS[saved.rng["bit_generator"]]()
        bits.state = saved.rng
        shelf = _Shelf(map(genome_of, saved.genomes))
        return saved.state.restored(shelf, np.random.Generator(bits), sorter)
    except (LookupError, TypeError) as error:
        raise ValueError(f"the checkpoint's parts do not fit together: {error!r}") from None


def _measures_of(sorter: Sorter | None) -> list[str | None]:
    if sorter is None:
        return []
    name = next((name for name, measure in _MEASURES.items() if measure is sorter.measure), None)
    return [name, *_measures_of(sorter.tie_break)]
