"""Breeding one brain for a battle map, judged by how a whole side of its copies does.

A drill scores each soldier by itself, but battles are won by everyone shooting together. The
opponents are squads of several temperaments, and the league's own past champions.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from evolution import Genome, MutationSettings, RtNeat, RtNeatSettings, SpeciesSettings
from evolution.bounds import bounded, check_bounds
from evolution.kernels import Floats
from game.control.brains import fill_slots
from game.modes.battle import SIDE, Battle
from game.training.drills.arena import ArenaDrill
from game.training.squad import Squad
from game.training.team import Team
from game.worlds.arena.rules import TICKS_PER_SECOND
from game.worlds.arena.senses import senses_offered
from game.worlds.arena.world import features_of
from game.worlds.levels import Enemy, EnemyKind, Level, Spawn
from game.worlds.measures import Needs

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
# Recruits start with links from these alone, as every other link to `turn` pulls the aim off. One
# that aimed at the nearest enemy would stare at a wall while a stray shot it in the back.
_FIRST_SENSES = ("quarry.aim", "quarry.near", "quarry.hidden")
_ENTRANTS_SCHOOLING = 3  # times as long as an opponent's
_CROWNING = 5  # generations between additions to the opponents
_STRAYS = 0.2  # the share of an opposing side that is drawn from the other opponents
_FINALISTS = 4
_BREEDING = RtNeatSettings(
    mutation=MutationSettings(weight_share=0.3, weight_step=0.25),
    species=SpeciesSettings(target_species=1),
)


@dataclass(frozen=True, kw_only=True)
class LeagueSettings:
    """The size of a league."""

    entrants: int = bounded(16, 2, 500)
    copies: int = bounded(20, 1, 500)  # a side, in the battles that judge them
    opponents: int = bounded(6, 1, 100)  # met by every entrant in each generation
    schooling: int = bounded(300, 10, 100_000)  # game seconds of target practice

    def __post_init__(self) -> None:
        check_bounds(self)


class LeagueGame(NamedTuple):
    """One battle of an entrant's copies."""

    level: Level
    entrant: Genome
    opponents: list[Genome]
    side: int  # the entrant's
    seed: int

    def play(self) -> tuple[float, int]:
        """A point for a win and up to one more or less for the lead in damage; and the ticks."""
        ours, side = [self.entrant] * len(self.opponents), self.side
        sides = (self.opponents, ours) if side else (ours, self.opponents)
        battle = Battle(self.level, *sides, np.random.default_rng(self.seed))
        result = battle.finish()
        lead = result.damage_dealt[side] - result.damage_dealt[1 - side]
        return (result.winner == side) + lead / (
            len(ours) * battle.arena.rules.health
        ), result.ticks


Play = Callable[[list[LeagueGame]], Iterable[tuple[float, int]]]
"""Plays fixtures, here or in other processes, and gives their results in order."""


class LeagueTrainer:
    """`school` it, run some `generation`s, and ask for the `champion`."""

    population: RtNeat

    def __init__(
        self, level: Level, settings: LeagueSettings, rng: np.random.Generator, play: Play
    ) -> None:
        self.ticks = 0
        self.opponents: list[Sequence[Genome]] = []
        self._level, self._settings, self._rng, self._play = level, settings, rng, play
        self._generations = 0

    def school(self, entrants: Sequence[Genome] = ()) -> Iterator[None]:
        """Train a squad of each temperament from random brains, yielding after each."""
        for number, rewards in enumerate(TEMPERAMENTS):
            seconds = self._settings.schooling * (1 if entrants else _ENTRANTS_SCHOOLING)
            self.opponents.append(self._schooled(rewards, seconds))
            entrants = entrants or self.opponents[0]
            if number == 0:
                chosen = fill_slots(self._settings.entrants, entrants)
                self.population = RtNeat(chosen, self._rng, _BREEDING)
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

    def _schooled(self, rewards: dict[str, float], seconds: int) -> Sequence[Genome]:
        level = _TARGET_PRACTICE.changed(rewards={"hit_target": 1.0, **rewards})
        senses = senses_offered(features_of(self._level) | Needs.ENEMY | Needs.ENEMIES)
        recruits = tuple(
            Genome.dense(_FIRST_SENSES, ["thrust", "turn"], self._rng).aware_of(senses)
            for _ in range(SIDE)
        )
        squad = Squad(Team(name="", genomes=recruits), self._rng)
        drill = ArenaDrill(squad, level)
        for _ in range(seconds * TICKS_PER_SECOND):
            drill.tick()
        self.ticks += seconds * TICKS_PER_SECOND
        return drill.team().genomes

    def _scores(
        self, genomes: Sequence[Genome], opponents: Sequence[Sequence[Genome]], size: int
    ) -> Floats:
        """Each genome's mean over the same battles."""
        fixtures, rng = [], self._rng
        for number, opponent in enumerate(opponents):
            theirs, side = fill_slots(size, opponent), (number + self._generations) % 2
            for slot in np.flatnonzero(rng.random(size) < _STRAYS):
                other = self.opponents[rng.integers(len(self.opponents))]
                theirs[slot] = other[int(rng.integers(len(other)))]
            seed = int(rng.integers(2**31))
            fixtures += [LeagueGame(self._level, genome, theirs, side, seed) for genome in genomes]
        scores, ticks = np.array(list(self._play(fixtures))).T
        self.ticks += int(ticks.sum())
        return np.asarray(scores.reshape(len(opponents), -1).mean(axis=0))
