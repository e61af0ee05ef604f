"""The base class of the duel's trainers, and the population of fighters that they produce."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np

from evolution import Genome
from game.control.brains import fill_slots
from game.control.duel.contenders import Contender, ContenderKind
from game.modes.duel import DuelJob, FightScore, FightTerms
from game.training.trainers.trainer import Map, Trainer, TrainingSummary
from game.worlds.duel.moves import MoveSet


@dataclass(frozen=True, eq=False, kw_only=True)
class FighterPopulation:
    """A population, as a fighter's file holds it. Its first genome is the one that fights."""

    name: str
    genomes: tuple[Genome, ...]
    hall_of_fame: tuple[Genome, ...] = ()
    evaluations: int = 0

    @property
    def contender(self) -> Contender:
        """The first network as a contender in a duel."""
        return Contender.of(self.genomes[0], self.name)


class ScoredFighter(NamedTuple):
    """A network, and how it did in its latest fights."""

    genome: Genome
    dealt: float  # the mean damage dealt in a full round
    taken: float  # the mean damage taken in a full round


class DuelTrainer(Trainer[FighterPopulation]):
    """A trainer that evolves networks of one `style`, from random genomes or from `start`.

    After each step, `scored` holds the population, best first. The constructor raises ValueError if
    the style of `start` is neither `style` nor in `also_takes`.
    """

    style: ClassVar[ContenderKind]
    also_takes: ClassVar[tuple[ContenderKind, ...]] = ()
    defaults: ClassVar[Any]  # the settings to use if none are given
    log_columns = ("generation", "evaluations", "dealt", "taken")

    def __init__(
        self,
        moves: MoveSet,
        seed: int,
        settings: Any = None,
        start: FighterPopulation | None = None,
    ) -> None:
        if start and start.contender.style not in (self.style, *self.also_takes):
            raise ValueError(f"{start.name} has the controls of another trainer")
        self.settings = settings or self.defaults
        self.scored: list[ScoredFighter] = []
        self.hall_of_fame = list(start.hall_of_fame if start else ())
        self.evaluations = start.evaluations if start else 0
        self.frames, self.name, self._starting_evaluations = 0, "", self.evaluations
        self._moves, self._rng = moves, np.random.default_rng(seed)
        size = self.settings.population
        founders = start.genomes if start else [self._random_genome() for _ in range(size)]
        self._founders = fill_slots(size, list(map(self._with_needed_senses, founders)))

    def status(self) -> str:
        return f"the best deals {self.scored[0].dealt:.0f} and takes {self.scored[0].taken:.0f}"

    def log_row(self) -> list[object]:
        _, dealt, taken = self.scored[0]
        return [self.steps, self.evaluations, round(dealt), round(taken)]

    def summary(self) -> TrainingSummary:
        figures = {"ticks": self.frames, "births": self.evaluations - self._starting_evaluations}
        return super().summary()._replace(figures=figures | {"generations": self.steps})

    def result(self) -> FighterPopulation:
        return FighterPopulation(
            name=self.name,
            genomes=tuple([fighter.genome for fighter in self.scored] or self._founders),
            hall_of_fame=tuple(self.hall_of_fame),
            evaluations=self.evaluations,
        )

    @abstractmethod
    def _random_genome(self) -> Genome:
        """Return a random genome for the first population."""

    def _with_needed_senses(self, genome: Genome) -> Genome:
        """Return a starting genome, adding any senses that this trainer needs and it lacks."""
        return genome

    def _fight(
        self,
        genomes: Sequence[Genome],
        opponents: Sequence[Contender],
        terms: FightTerms,
        map_: Map,
    ) -> list[list[FightScore]]:
        """Fight each genome against each opponent, and return a row of scores for each genome.

        Every genome gets the same seeds.
        """
        seeds = self._rng.integers(2**31, size=len(opponents)).tolist()
        pairings = [
            DuelJob(self._moves, Contender.of(genome), opponent, terms, seed)
            for genome in genomes
            for opponent, seed in zip(opponents, seeds, strict=True)
        ]
        self.frames += len(pairings) * terms.rounds * terms.frames
        scores = iter(map_(DuelJob.fight, pairings))
        return [[next(scores) for _ in opponents] for _ in genomes]
