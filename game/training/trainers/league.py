"""The league, which breeds one brain for a battle map by how well a side of its copies fights.

A drill scores each soldier by itself, but battles are won by everyone shooting together. The
opponents are squads that were trained with different rewards, and the league's own past champions.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from evolution import Genome, MutationSettings, RtNeat, RtNeatSettings, SpeciesSettings
from evolution.bounds import bounded, check_bounds
from evolution.kernels import Floats
from game.control.brains import Soldier, fill_slots
from game.modes.match import Match
from game.modes.spec import MatchSpec, Side
from game.training.drills.arena import ArenaDrill
from game.training.learners import PAPER
from game.training.squad import Squad
from game.training.team import Team
from game.training.trainers.trainer import Map, Trainer, TrainingSummary
from game.worlds.arena.kits import SOLDIER, outfit
from game.worlds.arena.rules import DRILL
from game.worlds.arena.senses import senses_offered
from game.worlds.levels import BattleMap, DrillLevel
from game.worlds.measures import Needs
from game.worlds.pieces import Enemy, EnemyKind, Spawn
from game.worlds.world import TICKS_PER_SECOND

# The extra rewards of each squad that is schooled (trained in target practice) as an opponent. All
# are also rewarded for hits. The first squad supplies the entrants, unless a team is given.
TEMPERAMENTS = (
    {"approach_enemy": 0.15},
    {"approach_enemy": 1.0},
    {"approach_enemy": -0.6},
    {"move": -0.6},
    {"move": 0.6, "disperse": 0.6},
    {"disperse": -0.6},
)
# Target practice uses the `drill` rules whatever the map's are, because their fast target and
# narrow shots teach a finer aim than the `nero-2011` rules do.
_TARGET_PRACTICE = DrillLevel(
    name="Target practice",
    rules=DRILL,
    size=(1000.0, 700.0),
    spawn=(Spawn((250.0, 350.0), 200.0),),
    enemy=(Enemy((750.0, 350.0), 200.0, kind=EnemyKind.RUNNER),),
)
# Recruits start with links from these senses alone, as any other link to `turn` disturbs the aim. A
# recruit that aimed at the nearest enemy would stare at a wall while another shot it in the back.
_FIRST_SENSES = ("quarry.aim", "quarry.near", "quarry.hidden")
_ENTRANTS_SCHOOLING = 3  # the entrants are schooled this many times as long as the opponents
_CHAMPION_INTERVAL = 5  # generations between additions of the best entrant to the opponents
_STRAYS = 0.2  # the share of an opposing side that is drawn from the other opponents
_FINALISTS = 4
_BREEDING = RtNeatSettings(
    mutation=MutationSettings(weight_share=0.3, weight_step=0.25),
    species=SpeciesSettings(target_species=1),
)


@dataclass(frozen=True, kw_only=True)
class LeagueSettings:
    """The size of a league."""

    entrants: int = bounded(16, 2, 500)  # the genomes in the population
    copies: int = bounded(20, 1, 500)  # soldiers on each side when the entrants are scored
    opponents: int = bounded(6, 1, 100)  # how many every entrant meets in each generation
    schooling: int = bounded(300, 10, 100_000)  # game seconds of target practice

    def __post_init__(self) -> None:
        check_bounds(self)


class LeagueGame(NamedTuple):
    """One battle between copies of an entrant and a side of opponents."""

    level: BattleMap
    entrant: Genome
    opponents: list[Genome]
    side: int  # the entrant's side, 0 or 1
    seed: int

    def play(self) -> tuple[float, int]:
        """Play the battle, and return the entrant's score and the ticks that the battle took.

        The score is 1 for a win, plus the lead in damage as a share of a side's health (-1 to 1).
        """
        ours, side = [self.entrant] * len(self.opponents), self.side
        sides = (self.opponents, ours) if side else (ours, self.opponents)
        first, second = (Side("", tuple(map(Soldier, genomes))) for genomes in sides)
        battle = Match(MatchSpec(self.level, (first, second), self.seed))
        result = battle.finish()
        lead = result.damage_dealt[side] - result.damage_dealt[1 - side]
        health = len(ours) * outfit(battle.world.rules, SOLDIER)[0].health
        return (result.winner == side) + lead / health, result.ticks


class LeagueTrainer(Trainer[Team]):
    """Trains one champion for a battle map.

    The first steps each train one squad of opponents, for one of the `TEMPERAMENTS`. Every later
    step is a generation. The entrants come from `team` if it is given, and otherwise from the first
    of those squads.
    """

    log_columns = ("generation", "opponents", "best_score")
    _population: RtNeat

    def __init__(
        self,
        level: BattleMap,
        settings: LeagueSettings,
        rng: np.random.Generator,
        name: str,
        team: Team | None,
    ) -> None:
        self.ticks = self.generations = self.births = 0
        self.opponents: list[Sequence[Genome]] = []
        self._level, self._settings, self._rng, self._best_score = level, settings, rng, 0.0
        self._entrants = team.genomes if team else ()
        self._champion = team.genomes[0] if team else self._recruit(np.random.default_rng(0))
        self._team = Team(name=name, genomes=(), rules=DRILL)
        if team:
            self._team = replace(
                self._team, milestones=team.milestones, rivals=team.rivals, borrowed=team.borrowed
            )

    def finish(self, map_: Map = map) -> None:
        """Choose the champion from the leaders, by full-size battles against every opponent."""
        finalists, size = self._leaders(), self._level.usual_side
        self._champion = finalists[self._scores(finalists, 2 * self.opponents, size, map_).argmax()]

    def status(self) -> str:
        return (
            f"best score {self._best_score:.2f}" if self.generations else "schooling the opponents"
        )

    def log_row(self) -> list[object] | None:
        row: list[object] = [self.generations, len(self.opponents), round(self._best_score, 3)]
        return row if self.generations else None

    def summary(self) -> TrainingSummary:
        figures = {"ticks": self.ticks, "births": self.births, "generations": self.generations}
        return TrainingSummary(figures, f"Bred one champion in {self.generations} generations")

    def result(self) -> Team:
        return replace(self._team, genomes=(self._champion,), births=self.births)

    def _work(self, map_: Map) -> None:
        if self.steps >= len(TEMPERAMENTS):
            self._generation(map_)
        else:
            seconds = self._settings.schooling
            seconds *= 1 if self._entrants or self.steps else _ENTRANTS_SCHOOLING
            self.opponents.append(self._schooled(TEMPERAMENTS[self.steps], seconds))
        if self.steps == 0:
            entrants = fill_slots(self._settings.entrants, self._entrants or self.opponents[0])
            self._population = RtNeat(entrants, self._rng, _BREEDING)
        self._champion, self.births = self._leaders()[0], self._population.births

    def _generation(self, map_: Map) -> None:
        """Score every entrant on the same battles, and replace the worse half."""
        population, count = self._population, min(self._settings.opponents, len(self.opponents))
        drawn = self._rng.choice(len(self.opponents), count, replace=False)
        met = [self.opponents[index] for index in drawn]
        scores = self._scores(population.genomes, met, self._settings.copies, map_)
        self.generations, self._best_score = self.generations + 1, float(scores.max())
        if self.generations % _CHAMPION_INTERVAL == 0:
            self.opponents.append([population.genomes[scores.argmax()]])
        population.tell(scores)
        for _ in range(len(scores) // 2):
            population.ask()

    def _leaders(self) -> list[Genome]:
        ranked = np.argsort(-self._population.fitness, kind="stable")[:_FINALISTS]
        return [self._population.genomes[slot] for slot in ranked.tolist()]

    def _recruit(self, rng: np.random.Generator) -> Genome:
        senses = senses_offered(self._level.features | Needs.ENEMY | Needs.ENEMIES)
        return Genome.dense(_FIRST_SENSES, ["thrust", "turn"], rng).aware_of(senses)

    def _schooled(self, rewards: dict[str, float], seconds: int) -> Sequence[Genome]:
        """Train a new squad at target practice, and return its genomes, best first."""
        level = _TARGET_PRACTICE.changed(rewards={"hit_target": 1.0, **rewards})
        recruits = tuple(self._recruit(self._rng) for _ in range(PAPER.population))
        squad = Squad(Team(name="", genomes=recruits), self._rng)
        drill = ArenaDrill(squad, level)
        drill.tick_for(seconds * TICKS_PER_SECOND)
        self.ticks += seconds * TICKS_PER_SECOND
        return drill.team().genomes

    def _scores(
        self, genomes: Sequence[Genome], opponents: Sequence[Sequence[Genome]], size: int, map_: Map
    ) -> Floats:
        """Return each genome's mean score against `opponents`, with shape (genomes,).

        Every genome plays the same battles, with `size` soldiers on each side.
        """
        games, rng = [], self._rng
        for number, opponent in enumerate(opponents):
            theirs, side = fill_slots(size, opponent), (number + self.generations) % 2
            for slot in np.flatnonzero(rng.random(size) < _STRAYS):
                other = self.opponents[rng.integers(len(self.opponents))]
                theirs[slot] = other[int(rng.integers(len(other)))]
            seed = int(rng.integers(2**31))
            games += [LeagueGame(self._level, genome, theirs, side, seed) for genome in genomes]
        scores, ticks = np.array(list(map_(LeagueGame.play, games))).T
        self.ticks += int(ticks.sum())
        return np.asarray(scores.reshape(len(opponents), -1).mean(axis=0))
