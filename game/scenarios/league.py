"""Breeding one brain for a battle map, judged by how a whole side of its copies does.

A drill scores each soldier by itself, but battles are won by everyone shooting together. The
opponents are squads of several temperaments, and the league's own past champions.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from evolution import Genome, MutationSettings, RtNeat, RtNeatSettings, SpeciesSettings
from evolution.bounds import bounded, check_bounds
from game.arena.level import Enemy, EnemyKind, Level, Spawn
from game.arena.rules import TICKS_PER_SECOND
from game.scenarios.battle import SIDE, Battle
from game.scenarios.crew import first
from game.scenarios.starting import train_recruits
from game.scenarios.team import TrainingSettings

# The sliders of each squad that is schooled. All learn to shoot; the first are the entrants.
TEMPERAMENTS = (
    {"approach_enemy": 0.15},
    {"approach_enemy": 1.0},
    {"approach_enemy": -0.6},
    {"move": -0.6},
    {"move": 0.6, "disperse": 0.6},
    {"disperse": -0.6},
)
# By a drill's rules on any map: its fast target and narrow shots teach a finer aim than 2011's do.
_TARGET_PRACTICE = Level(
    name="Target practice",
    size=(1000.0, 700.0),
    spawn=(Spawn((250.0, 350.0), 200.0),),
    enemy=(Enemy((750.0, 350.0), 200.0, kind=EnemyKind.RUNNER),),
)
_ENTRANTS_SCHOOLING = 5  # times as long as an opponent's
_CROWNING = 5  # generations between additions to the opponents
_FINALISTS = 4
_BREEDING = RtNeatSettings(
    mutation=MutationSettings(weight_share=0.3, weight_step=0.25),
    species=SpeciesSettings(target_species=1),
)


@dataclass(frozen=True, kw_only=True)
class LeagueSettings:
    """The size of a league."""

    entrants: int = bounded(16, 2, 500)
    copies: int = bounded(16, 1, 500)  # a side, in the battles that judge them
    opponents: int = bounded(6, 1, 100)  # met by every entrant in each generation
    schooling: int = bounded(600, 10, 100_000)  # game seconds of target practice

    def __post_init__(self) -> None:
        check_bounds(self)


class League:
    """`school` it, run some `generation`s, and ask for the `champion`."""

    population: RtNeat

    def __init__(self, level: Level, settings: LeagueSettings, rng: np.random.Generator) -> None:
        self.ticks = 0
        self.opponents: list[Sequence[Genome]] = []
        self._level, self._settings, self._rng = level, settings, rng
        self._generations = 0

    def school(self, entrants: Sequence[Genome] = ()) -> Iterator[None]:
        """Train a squad of each temperament from random brains, yielding after each."""
        for rewards in TEMPERAMENTS:
            level = _TARGET_PRACTICE.changed(rewards={"hit_target": 1.0, **rewards})
            drill = train_recruits("", level, TrainingSettings(), self._rng)
            seconds = self._settings.schooling * (1 if entrants else _ENTRANTS_SCHOOLING)
            for _ in range(seconds * TICKS_PER_SECOND):
                drill.tick()
            self.ticks += seconds * TICKS_PER_SECOND
            self.opponents.append(drill.team().genomes)
            entrants = entrants or self.opponents[0]
            if len(self.opponents) == 1:
                self.population = RtNeat(
                    first(self._settings.entrants, entrants), self._rng, _BREEDING
                )
            yield

    def generation(self) -> float:
        """Judge everyone on the same battles, replace the worse half, and return the best score."""
        population, count = self.population, min(self._settings.opponents, len(self.opponents))
        met = [
            self.opponents[i] for i in self._rng.choice(len(self.opponents), count, replace=False)
        ]
        scores = self._scores(population.genomes, met, self._settings.copies)
        self._generations += 1
        if self._generations % _CROWNING == 0:
            self.opponents.append([population.genomes[scores.argmax()]])
        population.tell(scores)
        for _ in range(len(scores) // 2):
            population.ask()
        return float(scores.max())

    def champion(self, thorough: bool = True) -> Genome:
        """The best of the last generation; if `thorough`, after full battles against everyone."""
        ranked = np.argsort(-self.population.fitness, kind="stable")[:_FINALISTS]
        finalists: list[Genome] = [self.population.genomes[slot] for slot in ranked.tolist()]
        if not thorough:
            return finalists[0]
        return finalists[int(self._scores(finalists, 2 * self.opponents, SIDE).argmax())]

    def _scores(
        self, genomes: Sequence[Genome], opponents: Sequence[Sequence[Genome]], size: int
    ) -> np.typing.NDArray[np.float64]:
        """The mean of a point for a win, and up to one more or less for the lead in damage."""
        scores, seed = np.zeros(len(genomes)), int(self._rng.integers(2**31))
        for number, opponent in enumerate(opponents):
            side = (number + self._generations) % 2
            for slot, genome in enumerate(genomes):
                ours, theirs = [genome] * size, first(size, opponent)
                sides = (theirs, ours) if side else (ours, theirs)
                battle = Battle(self._level, *sides, np.random.default_rng([seed, number]))
                result = battle.finish()
                lead = result.damage_dealt[side] - result.damage_dealt[1 - side]
                scores[slot] += (result.winner == side) + lead / (size * battle.arena.rules.health)
                self.ticks += result.ticks
        return scores / len(opponents)
