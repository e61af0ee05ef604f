"""Figures that tell the player how a squad is doing, and their history for the chart.

Most are computed from lives. A `Life` holds one soldier's totals from one spawn to the next.
"""

import math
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

_GOAL_MARGIN = 0.1


class ChartReading(NamedTuple):
    """One figure about a squad, with the words that show it to the player."""

    name: str  # what is measured, such as a skill or a reward
    value: float  # from 0 to 1, or NaN until it has been measured
    text: str


def skill_shares(lives: Sequence[Life], features: Needs) -> dict[str, float | None]:
    """Return the share of `lives` that show each skill, or None if `features` cannot test it."""
    testable = {name: skill for name, skill in SKILLS.items() if lives and skill.needs in features}
    shares = {name: sum(map(each.shown_by, lives)) / len(lives) for name, each in testable.items()}
    return {name: shares.get(name) for name in SKILLS}


def mean_rates(lives: Sequence[Life]) -> dict[str, float]:
    """Return each reward's measure per tick, averaged over `lives`."""
    return dict(zip(REWARDS, np.mean(list(map(rates, lives)), axis=0).tolist(), strict=True))


def goal_share(level: Level, lives: Sequence[Life]) -> float | None:
    """Return the share of `lives` that pass the level's goal, or None without a goal or lives."""
    return level.goal.share_of(lives) if level.goal and lives else None


def goal_worked_for(level: Level, rewards: Mapping[str, float]) -> Goal | None:
    """Return the level's goal if it can be tested and `rewards` teach any of its skills."""
    goal = level.goal if level.goal_applies else None
    return goal if goal and {*goal.skills} & {*_skills_taught(rewards)} else None


def _skills_taught(rewards: Mapping[str, float]) -> list[str]:
    """Return the skills that the positive `rewards` teach, those of the strongest reward first."""
    strongest_first = sorted(rewards, key=lambda name: -rewards[name])
    return [
        skill for name in strongest_first if rewards[name] > 0 for skill in REWARDS[name].teaches
    ]


def share_failing(lives: Sequence[Life], level: Level, rewards: Mapping[str, float]) -> float:
    """Return the share of `lives` that fail at what `rewards` teach, or 0.5 if that is unknown.

    Lives are judged by the level's goal if any reward works towards it, and otherwise by the skill
    that the strongest reward teaches.
    """
    if not (lives and (taught := _skills_taught(rewards))):
        return 0.5
    aim = goal_worked_for(level, rewards) or Goal((taught[0],))
    return 1.0 - aim.share_of(lives)


def shortfall(lives: Sequence[Life], level: Level, rewards: Mapping[str, float]) -> float:
    """Return how far `lives` are from the level's pass mark, from 1 if all fail down to 0.

    It reaches 0 only a little above the mark, so that a squad which stops there still passes.
    """
    goal = goal_worked_for(level, rewards)
    enough = min(goal.share + _GOAL_MARGIN, 1.0) if goal else 1.0
    return max(1.0 - (1.0 - share_failing(lives, level, rewards)) / enough, 0.0) if lives else 1.0


def objective_readings(attained: Floats, tasks: Sequence[Task]) -> list[ChartReading]:
    """Return a reading for each Fight or Flight objective, given the share of its goal attained."""
    pairs = zip(objectives_of(tasks), attained.tolist(), strict=True)
    return [ChartReading(each.name, min(share, 1.0), each.describe(share)) for each, share in pairs]


class ProgressHistory:
    """Readings over time, for a chart. Samples are thinned out to keep their number bounded."""

    def __init__(self, generational: bool = False, start: int = 0) -> None:
        self.generational = generational
        """Whether `ticks` counts generations instead of game ticks."""
        self.start = start
        """The ticks for which the squad had trained before this history began."""
        self.samples: list[tuple[int, dict[str, float]]] = []
        self.marks: list[int] = []  # the ticks at which milestones were set
        self.ticks = 0
        self._spacing = 1 if generational else TICKS_PER_SECOND

    def advance(self) -> bool:
        """Count one tick, and return whether it is time to `add` a sample."""
        self.ticks += 1
        return self.ticks % self._spacing == 0

    def add_generation(self, latest: Sequence[ChartReading]) -> None:
        """Count one generation, and record the `latest` readings if a sample is due."""
        if self.advance():
            self.add(latest)

    def add(self, latest: Sequence[ChartReading]) -> None:
        """Record the `latest` readings at the present tick."""
        measured = {each.name: each.value for each in latest if not math.isnan(each.value)}
        self.samples.append((self.ticks, measured))
        if len(self.samples) >= _MOST_SAMPLES:
            self._spacing *= 2
            self.samples = [sample for sample in self.samples if sample[0] % self._spacing == 0]
