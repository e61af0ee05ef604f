"""The one score: what a test found. Panel, mission, report card and commands all show it."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from evolution.kernels import Table
from game.modes.trials import attainment, scores_of
from game.training.progress import (
    ChartReading,
    goal_share,
    mean_rates,
    objective_readings,
    skill_shares,
)
from game.worlds.levels import Level, MeleeLevel
from game.worlds.measures import REWARDS, SKILLS, Life, Needs

PASSED = "passed_goal"
"""The name of the share that passes, among readings and in a command's figures."""
LANDED, DODGED = "landed", "dodged"
"""The readings of a scrimmage's aim and footwork."""

# No skill shows whether these are working, so their own measure is reported.
_REWARDS_WITHOUT_SKILL = (
    "move",
    "disperse",
    "fire_rapidly",
    "hit_friends",
    "keep_distance",
    "take_cover",
)
_Z = 1.96  # for an interval of 95%


def wilson(share: float, count: float) -> tuple[float, float]:
    """Wilson's 95% interval for a share of so many tries."""
    if not count:
        return 0.0, 1.0
    doubt = _Z**2 / count
    middle = (share + doubt / 2) / (1 + doubt)
    half = _Z * math.sqrt((share * (1 - share) + doubt / 4) / count) / (1 + doubt)
    return max(min(middle - half, share), 0.0), min(max(middle + half, share), 1.0)


class ExamRound(NamedTuple):
    """One life for each soldier."""

    lives: list[Life]
    trials: Table | None = None  # in Fight or Flight: (tasks, soldiers)


@dataclass(frozen=True, eq=False)
class ExamResult:
    """Some rounds on a level, with evolution off and the newborns included."""

    level: Level
    rounds: tuple[ExamRound, ...]

    @cached_property
    def lives(self) -> list[Life]:
        """Those of every round."""
        return [life for each in self.rounds for life in each.lives]

    @cached_property
    def share(self) -> float | None:
        """The share of lives that pass the level's goal, if it has one."""
        return goal_share(self.level, self.lives)

    @property
    def met(self) -> bool:
        """Whether that is enough for the goal."""
        return bool(self.level.goal and (self.share or 0.0) >= self.level.goal.share)

    @cached_property
    def skills(self) -> dict[str, float | None]:
        """The share that show each skill; None where the level cannot test it."""
        return skill_shares(self.lives, self.level.features)

    def interval(self, skill: str | None = None) -> tuple[float, float] | None:
        """Where the true `share`, or that of a skill, lies with 95% confidence.

        Lives in one round share their luck, such as where the flag fell,
        so they count as fewer if the rounds differ by more than chance (Kish's design effect).
        """
        if (share := self.skills[skill] if skill else self.share) is None:
            return None
        alone = (ExamResult(self.level, (each,)) for each in self.rounds)
        shares = [(each.skills[skill] if skill else each.share) or 0.0 for each in alone]
        count = float(len(self.lives))
        if len(shares) > 1 and (variance := float(np.var(shares, ddof=1)) / len(shares)):
            count = min(count, max(share * (1 - share) / variance, len(shares)))
        return wilson(share, count)

    @cached_property
    def readings(self) -> list[ChartReading]:
        """The goal's skills and then the sliders'; without a goal, every skill that is tested."""
        level, goal = self.level, self.level.goal
        if isinstance(level, MeleeLevel):
            trials = np.concatenate([each.trials for each in self.rounds], axis=1)
            return objective_readings(
                attainment(scores_of(trials, level.tasks), level.tasks), level.tasks
            )
        wanted = goal.skills if goal and level.goal_applies else ()
        taught = [
            s for name, weight in level.rewards.items() if weight for s in REWARDS[name].teaches[:1]
        ]
        if Needs.BATTLE in level.features:
            wanted, taught = wanted or ("win",), []
        shown = {*wanted, *taught} if wanted else SKILLS.keys() - {"hold_flag", "hold_fire"}
        result = [
            ChartReading(name, share, f"{percent(share)} {SKILLS[name].phrase}")
            for name, share in sorted(self.skills.items(), key=lambda pair: pair[0] not in wanted)
            if share is not None and name in shown
        ]
        if len(wanted) > 1 and self.share is not None:
            result.insert(0, ChartReading(PASSED, self.share, f"{percent(self.share)} pass"))
        if Needs.BATTLE in level.features:
            result += self._exchanges()
        extra = [name for name in _REWARDS_WITHOUT_SKILL if level.rewards.get(name)]
        means = mean_rates(self.lives) if extra else {}
        return result + [
            ChartReading(n, means[n], f"{REWARDS[n].label}: {means[n]:.0%}") for n in extra
        ]

    def _exchanges(self) -> list[ChartReading]:
        """How good the squad's aim is, and how good its footwork."""
        shots, hits, aimed_at, taken = (
            sum(getattr(life, name) for life in self.lives)
            for name in ("shots", "hits", "attacked", "struck")
        )
        landed, dodged = min(hits / max(shots, 1), 1.0), max(1 - taken / max(aimed_at, 1), 0.0)
        return [
            ChartReading(LANDED, landed, f"{percent(landed)} of their attacks land"),
            ChartReading(DODGED, dodged, f"{percent(dodged)} of enemy attacks miss"),
        ]

    def doubt(self, skill: str | None = None) -> str | None:
        """The `interval`, in words."""
        if not (interval := self.interval(skill)):
            return None
        low, high = interval
        return f"{percent(low)} to {percent(high, up=True)}, over {len(self.lives):,} lives"

    def verdict(self) -> str | None:
        """The goal, the share that passes and its interval, in a sentence."""
        if not (self.level.goal and (doubt := self.doubt())):
            return None
        word = "met" if self.met else "missed"
        share, goal = percent(self.share or 0.0), self.level.goal.share
        return f"Goal {word}: {share} pass ({doubt}), and the goal is {goal:.0%}."

    def lines(self) -> list[str]:
        """The readings and the verdict, for a command to print."""
        return [each.text for each in self.readings] + list(filter(None, [self.verdict()]))

    def figures(self) -> dict[str, object]:
        """The same, for `--json`."""
        intervals = {name: self.interval(name) for name in SKILLS}
        return {
            "skills": self.skills,
            PASSED: self.share,
            "interval": self.interval(),
            "skill_intervals": intervals,
        }


def percent(share: float, up: bool = False) -> str:
    """Rounded down, so that a share never looks like a mark that it has missed."""
    return f"{math.ceil(100 * share - 1e-9) if up else math.floor(100 * share + 1e-9)}%"
