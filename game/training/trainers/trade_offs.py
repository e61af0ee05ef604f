"""Multi-objective training: each chosen reward is an objective, and the result is a front."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from evolution import Evolver, Genome, MNeat, Neat, NeatMods, NeatPs, NeatSettings, NNeat
from evolution.kernels import Floats
from evolution.multiobjective.sorters import non_dominated
from game.control.brains import fill_slots
from game.training.evaluation import evaluate
from game.training.learners import wants_trigger, with_trigger
from game.training.team import Team
from game.training.trainers.trainer import Map, Trainer, TrainingSummary
from game.worlds.arena.shuffling import shuffled
from game.worlds.levels import ArenaLevel, Level
from game.worlds.measures import REWARDS, rates

MakeEvolver = Callable[[Sequence[Genome], np.random.Generator, NeatSettings], Evolver]

EVOLVERS: dict[str, MakeEvolver] = {
    "trade-offs": NNeat,
    "mneat": MNeat,
    "neat-mods": NeatMods,
    "neat-ps": NeatPs,
    "neat": Neat,
}
"""The algorithms that can train on any drill, by their names in the window and in `train`."""

SETTINGS = NeatSettings(weight_range=0.8, weight_share=0.3)
"""Mutation is gentler than in the Fight or Flight paper.

Its networks have a tenth as many links.
"""

# The lives that each genome plays. It is evaluated only once, so one lucky life must not be enough.
_LIVES = 4


class ScoredSoldier(NamedTuple):
    """A soldier, and its measure for each of the `REWARDS`."""

    genome: Genome
    measures: Floats

    def measure(self, reward: str) -> float:
        """Return the soldier's measure for one reward."""
        return float(self.measures[list(REWARDS).index(reward)])


class TradeOffTrainer(Trainer[Team]):
    """Evolves a team on several objectives at once. A step is one generation.

    `wishes` gives a sign to each reward that is an objective: positive to maximise it, and negative
    to minimise it. Raises `ValueError` if no reward has a sign.
    """

    def __init__(
        self,
        team: Team,
        level: Level,
        wishes: Mapping[str, float],
        rng: np.random.Generator,
        algorithm: str = "trade-offs",
        settings: NeatSettings = SETTINGS,
    ) -> None:
        self.level, self.algorithm = level, algorithm
        self.wishes = {name: 1 if wishes[name] > 0 else -1 for name in REWARDS if wishes.get(name)}
        if not self.wishes:
            raise ValueError("choose at least one reward that applies here")
        self.ticks, self.log_columns = 0, ["generation", "front", *self.wishes]
        self._team, self._rng = replace(team, run=None, past_run=team.run or team.past_run), rng
        founders = fill_slots(max(team.settings.population, 2), team.genomes)
        if team.settings.mirrored and wants_trigger(self.wishes):
            founders = list(map(with_trigger, founders))
        self._evolver = EVOLVERS[algorithm](founders, rng, settings)
        self._measures: dict[Genome, Floats] = {}

    @property
    def births(self) -> int:
        """The number of genomes evaluated, not counting the first population."""
        return max(self._evolver.evaluations - self._evolver.size, 0)

    def candidates(self) -> list[ScoredSoldier]:
        """Return every evaluated soldier that the algorithm has kept."""
        return [ScoredSoldier(*each) for each in self._measures.items()]

    def front(self) -> list[ScoredSoldier]:
        """Return the Pareto front (the non-dominated soldiers), with the best all-rounder first."""
        if not (everyone := self.candidates()):
            return []
        objectives = self._objectives(np.array([each.measures for each in everyone]))
        rows = non_dominated(objectives)
        best = objectives[rows]
        shortfall = (best - best.min(axis=0)) / np.maximum(np.ptp(best, axis=0), 1e-9)
        return [everyone[rows[i]] for i in (shortfall**2).sum(axis=1).argsort(kind="stable")]

    def status(self) -> str:
        return f"{len(self.front())} on the front"

    def log_row(self) -> list[object]:
        return [self.steps, len(self.front()), *(round(v, 4) for v in self._extremes().values())]

    def summary(self) -> TrainingSummary:
        front = [{name: each.measure(name) for name in self.wishes} for each in self.front()]
        figures = {"ticks": self.ticks, "births": self.births, "generations": self.steps}
        details = [f"The team's first {len(front)} are the front. The best of them at each:"]
        details += [f"{REWARDS[name].label}: {best:.0%}" for name, best in self._extremes().items()]
        headline = f"Trained for {self.steps} generations"
        return TrainingSummary({**figures, "front": front}, headline, details if front else ())

    def result(self, chosen: Sequence[Genome] | None = None) -> Team:
        """Return a team of the `chosen` genomes, or by default of the population, front first."""
        if chosen is None:
            front = [each.genome for each in self.front()]
            ranked = dict.fromkeys([*front, *(self._evolver.genomes or self._team.genomes)])
            chosen = list(ranked)[: self._evolver.size]
        team = self._team
        return replace(
            team,
            genomes=tuple(chosen),
            roles=tuple(fill_slots(len(chosen), team.roles)),
            level=self.level,
            ticks=team.ticks + self.ticks,
            births=team.births + self.births,
        )

    def _work(self, map_: Map) -> None:
        evolver, asked = self._evolver, self._evolver.ask()
        trial = replace(self._team, genomes=tuple(asked), milestones=())
        lives = [evaluate(trial, self._layout(), self._rng) for _ in range(_LIVES)]
        measures = np.mean([list(map(rates, each)) for each in lives], axis=0)
        evolver.tell(self._objectives(measures))
        known = self._measures | dict(zip(asked, measures, strict=True))
        self._measures = {g: known[g] for g in (*evolver.genomes, *evolver.results()[0])}
        self.ticks += _LIVES * self.level.life_ticks

    def _layout(self) -> Level:
        """Return the level for one life. A shuffled layout is shared, so all compare fairly."""
        level = self.level
        if isinstance(level, ArenaLevel) and level.shuffle:
            return shuffled(level, self._rng).changed(shuffle=False)
        return level

    def _extremes(self) -> dict[str, float]:
        """Return the best measure on the front for each reward in `wishes`."""
        front = self.front()
        return {
            name: sign * max((sign * each.measure(name) for each in front), default=0.0)
            for name, sign in self.wishes.items()
        }

    def _objectives(self, measures: Floats) -> Floats:
        """Turn measures of shape (genomes, rewards) into costs of shape (genomes, wishes)."""
        columns = [list(REWARDS).index(name) for name in self.wishes]
        return np.asarray(-measures[:, columns] * list(self.wishes.values()))
