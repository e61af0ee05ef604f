"""How a squad is doing, in plain terms."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from evolution.kernels import Floats
from game.modes.trials import objectives_of
from game.worlds.levels import Goal, Level
from game.worlds.measures import REWARDS, SKILLS, Life, Needs, rates
from game.worlds.melee.state import Task
from game.worlds.world import TICKS_PER_SECOND

_MOST_SAMPLES = 400


class ChartReading(NamedTuple):
    """One figure about a squad."""

    name: str  # of a skill or a reward
    value: float  # from 0 to 1
    text: str


def skill_shares(lives: Sequence[Life], features: Needs) -> dict[str, float | None]:
    """The share of `lives` that show each skill; None where the level cannot test it."""
    testable = {name: skill for name, skill in SKILLS.items() if lives and skill.needs in features}
    shares = {name: sum(map(each.shown_by, lives)) / len(lives) for name, each in testable.items()}
    return {name: shares.get(name) for name in SKILLS}


def mean_rates(lives: Sequence[Life]) -> dict[str, float]:
    """The mean measure of each reward."""
    return dict(zip(REWARDS, np.mean(list(map(rates, lives)), axis=0).tolist(), strict=True))


def goal_share(level: Level, lives: Sequence[Life]) -> float | None:
    """The share of `lives` that pass the level's goal, if it has one."""
    return sum(map(level.goal.passed_by, lives)) / len(lives) if level.goal and lives else None


def goal_worked_for(level: Level, rewards: Mapping[str, float]) -> Goal | None:
    """The level's goal, unless `rewards` teach something else."""
    goal = level.goal if level.goal_applies else None
    return goal if goal and {*goal.skills} & {*_skills_taught(rewards)} else None


def _skills_taught(rewards: Mapping[str, float]) -> list[str]:
    strongest_first = sorted(rewards, key=lambda name: -rewards[name])
    return [
        skill for name in strongest_first if rewards[name] > 0 for skill in REWARDS[name].teaches
    ]


def share_failing(lives: Sequence[Life], level: Level, rewards: Mapping[str, float]) -> float:
    """How many of `lives` miss what `rewards` are meant to teach; a half if that is unknown.

    That is the level's goal if any of them works towards it, and else the strongest one's skill.
    """
    if not (lives and (taught := _skills_taught(rewards))):
        return 0.5
    aim = goal_worked_for(level, rewards) or Goal((taught[0],))
    return 1.0 - sum(map(aim.passed_by, lives)) / len(lives)


def objective_readings(attained: Floats, tasks: Sequence[Task]) -> list[ChartReading]:
    """A reading for each objective of Fight or Flight, given the share of its goal `attained`."""
    pairs = zip(objectives_of(tasks), attained.tolist(), strict=True)
    return [ChartReading(each.name, min(share, 1.0), each.describe(share)) for each, share in pairs]


class ProgressHistory:
    """Readings over time, for a chart. It thins itself out, so a long run takes no more room."""

    def __init__(self, generational: bool = False, start: int = 0) -> None:
        self.generational = generational
        """Whether its `ticks` count generations."""
        self.start = start
        """The ticks of training that came before."""
        self.samples: list[tuple[int, dict[str, float]]] = []
        self.marks: list[int] = []  # the ticks at which milestones were set
        self.ticks = 0
        self._spacing = 1 if generational else TICKS_PER_SECOND

    def advance(self) -> bool:
        """Count one tick. True if it is time to `add` a sample."""
        self.ticks += 1
        return self.ticks % self._spacing == 0

    def add_generation(self, latest: Sequence[ChartReading]) -> None:
        """Count one generation, and record it if it is time."""
        if self.advance():
            self.add(latest)

    def add(self, latest: Sequence[ChartReading]) -> None:
        """Record the present."""
        self.samples.append((self.ticks, {reading.name: reading.value for reading in latest}))
        if len(self.samples) >= _MOST_SAMPLES:
            self._spacing *= 2
            self.samples = [sample for sample in self.samples if sample[0] % self._spacing == 0]
