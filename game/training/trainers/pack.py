"""A pack for Fight or Flight that meets the paper's goals, and holds up against a person too."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from evolution import Genome, GoalNsga2, Goals, Nsga2Settings
from evolution.bounds import bounded, check_bounds
from evolution.kernels import Floats, Table
from game.control.brains import MELEE_ACTIONS, fill_slots
from game.control.melee_habits import MeleeHabit
from game.modes.trials import OBJECTIVES, against_habits, attainment, run_trials
from game.training.curriculum import METHODS
from game.training.habit_hunt import HabitHunt
from game.training.team import Team
from game.training.trainers.trainer import Map, Summary, Trainer
from game.worlds.melee.senses import CHANNELS, CHASE_SENSES, STARTING_SENSES
from game.worlds.melee.state import NPCS, RULES, Task

_TASKS = tuple(Task)
_AIMS = (*(each.name for each in OBJECTIVES), "fight_habits", "flight_habits", "together")
_TOUCHES = RULES.health // RULES.damage  # that down anyone
_ENOUGH = np.array([1.3, 1.3, 1.15, 1.1, 1, 1, 1])  # of each aim, past which nothing more counts
_BATCH = 20  # genomes in one job
_MOST_HABITS = 60


@dataclass(frozen=True, kw_only=True)
class PackSettings:
    """The size of a run."""

    population: int = bounded(20, 2, 2_000)
    trials: int = bounded(3, 1, 1_000)  # of each task, against the paper's bot
    habits: int = bounded(24, 2, 1_000)  # in Flight; the longer Fight has a quarter as many
    tries: int = bounded(60, 6, 10_000)  # new habits that each generation's best is tried against
    nsga2: Nsga2Settings = field(default=replace(METHODS["best"].nsga2, attainment_cap=0.0))

    def __post_init__(self) -> None:
        check_bounds(self)


class _Test(NamedTuple):
    """What every genome of one generation faces."""

    trials: int
    habits: dict[Task, list[MeleeHabit]]
    seed: int


class PackTrainer(Trainer[Team]):
    """Breeds for whichever of its aims a network falls shortest of."""

    log_columns = ("generation", *_AIMS)

    def __init__(
        self, settings: PackSettings, rng: np.random.Generator, name: str, start: Team | None
    ) -> None:
        self.attained = np.zeros(len(_AIMS))
        """By the best network, on a scale where the goal is 1."""
        self._settings, self._rng, self._ticks = settings, rng, 0
        self._hunts = {task: HabitHunt(MeleeHabit, _MOST_HABITS, rng) for task in Task}
        size = settings.population
        recruits = (Genome.dense(STARTING_SENSES, MELEE_ACTIONS, rng) for _ in range(size))
        founders = fill_slots(size, start.genomes if start else list(recruits))
        self._parents = [g.with_senses(CHASE_SENSES, rng, 0.2).aware_of(CHANNELS) for g in founders]
        self._name, self._borrowed = name, bool(start and start.borrowed)

    def finish(self, map_: Map = map) -> None:
        """A few trials cannot tell the best from the luckiest."""
        if self.steps:
            attained = self._judge(self._parents, 15, map_)
            order = np.argsort(-_merit(attained), kind="stable")
            self._parents, self.attained = [self._parents[n] for n in order], attained[order[0]]

    def status(self) -> str:
        return f"{np.count_nonzero(self.attained[: len(OBJECTIVES)] >= 1)} goals met"

    def log_row(self) -> list[object]:
        return [self.steps, *self.attained.round(2).tolist()]

    def summary(self) -> Summary:
        goals = zip(OBJECTIVES, self.attained, strict=False)
        details = [objective.describe(attained) for objective, attained in goals]
        figures = {"ticks": self._ticks, "births": self.steps * len(self._parents)}
        figures["generations"] = self.steps
        return super().summary()._replace(figures=figures, details=details * bool(self.steps))

    def result(self) -> Team:
        return Team(name=self._name, genomes=tuple(self._parents), borrowed=self._borrowed)

    def _work(self, map_: Map) -> None:
        for task, hunt in self._hunts.items():
            hunt.search(partial(self._harm, task), self._settings.tries)
        breeder = GoalNsga2(self._parents, Goals.unmet(1), self._rng, self._settings.nsga2)
        attained = self._judge(asked := breeder.ask(), 1, map_)
        breeder.tell(_merit(attained)[:, None])
        self._parents, self.attained = breeder.parents, attained[asked.index(breeder.parents[0])]

    def _harm(self, task: Task, habits: Sequence[MeleeHabit]) -> list[float]:
        trials = against_habits(self._parents[:1], task, habits, self._rng)[:, 0]
        return list(-_success(trials))

    def _judge(self, genomes: Sequence[Genome], times: int, map_: Map) -> Floats:
        count = times * self._settings.habits
        counts = {Task.FIGHT: max(count // 4, 1), Task.FLIGHT: count}
        habits = {task: self._opponents(task, count) for task, count in counts.items()}
        test = _Test(times * self._settings.trials, habits, int(self._rng.integers(2**31)))
        batches = [genomes[start : start + _BATCH] for start in range(0, len(genomes), _BATCH)]
        attained, ticks = zip(*map_(partial(_sit, test), batches), strict=True)
        self._ticks += sum(ticks)
        return np.concatenate(attained)

    def _opponents(self, task: Task, count: int) -> list[MeleeHabit]:
        """The worst habits may be past beating for now, so half are any of the family."""
        strays = [MeleeHabit.drawn(self._rng) for _ in range(count // 2)]
        return strays + self._hunts[task].opponents(count - len(strays))


def _sit(test: _Test, genomes: Sequence[Genome]) -> tuple[Floats, int]:
    """(genomes, aims): how much of each they attain; and the ticks that it took to find out."""
    rng = np.random.default_rng(test.seed)
    paper = run_trials(genomes, _TASKS, test.trials, 1.0, rng)
    fights, flights = (against_habits(genomes, task, test.habits[task], rng) for task in _TASKS)
    every_fight = np.concatenate([fights, paper.trials[Task.FIGHT]])
    together = 1 - (every_fight["strayed"] / every_fight["tick"]).mean(axis=0)
    own = [_success(fights).mean(axis=0), _success(flights).mean(axis=0), together]
    ticks = paper.steps + int(fights["tick"].sum() + flights["tick"].sum())
    return np.column_stack([attainment(paper.scores, _TASKS), *own]), ticks


def _success(trials: Table) -> Floats:
    """Up to 1, for downing the player unhurt. Penning them in for a while is a start."""
    penned = np.minimum(trials["enclosed"] / 100, 1) * (trials["task"] == Task.FLIGHT)
    touched = (trials["touches"] + penned) / (_TOUCHES + (trials["task"] == Task.FLIGHT))
    hurt = trials["blows"] / (_TOUCHES * NPCS)
    return np.asarray(np.where(trials["touches"] >= _TOUCHES, 1, 0.8 * touched) - 0.3 * hurt)


def _merit(attained: Floats) -> Floats:
    return np.asarray(-(np.maximum(_ENOUGH - attained, 0) ** 2).sum(axis=1))
