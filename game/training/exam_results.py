"""The result of testing a team. The panel, missions, report card and commands all show it."""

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
"""The key for the share of lives that pass the goal, in readings and in a command's JSON."""
LANDED, DODGED = "landed", "dodged"
"""The names of the readings for the squad's attacks that land, and the enemy's that miss."""

# No skill shows whether these rewards are working, so each reward's own measure is reported.
_REWARDS_WITHOUT_SKILL = (
    "move",
    "disperse",
    "fire_rapidly",
    "hit_friends",
    "keep_distance",
    "take_cover",
)
_Z = 1.96  # the normal quantile for a 95% interval


def wilson(share: float, count: float) -> tuple[float, float]:
    """Return Wilson's 95% confidence interval for a `share` of successes in `count` tries."""
    if not count:
        return 0.0, 1.0
    correction = _Z**2 / count
    middle = (share + correction / 2) / (1 + correction)
    half = _Z * math.sqrt((share * (1 - share) + correction / 4) / count) / (1 + correction)
    return max(min(middle - half, share), 0.0), min(max(middle + half, share), 1.0)


class ExamRound(NamedTuple):
    """One round of a test, in which each soldier plays one life."""

    lives: list[Life]
    trials: Table | None = None  # the `Trial` rows as (tasks, soldiers); only in Fight or Flight


@dataclass(frozen=True, eq=False)
class ExamResult:
    """The rounds of a test on one level. Evolution is off in a test, and newborns take part."""

    level: Level
    rounds: tuple[ExamRound, ...]

    @cached_property
    def lives(self) -> list[Life]:
        """The lives from all the rounds."""
        return [life for each in self.rounds for life in each.lives]

    @cached_property
    def share(self) -> float | None:
        """The share of lives that pass the level's goal, if it has one."""
        return goal_share(self.level, self.lives)

    @property
    def met(self) -> bool:
        """Whether enough lives pass to meet the level's goal. False if the level has no goal."""
        return bool(self.level.goal and (self.share or 0.0) >= self.level.goal.share)

    @cached_property
    def skills(self) -> dict[str, float | None]:
        """The share of lives that show each skill; None where the level cannot test the skill."""
        return skill_shares(self.lives, self.level.features)

    def interval(self, skill: str | None = None) -> tuple[float, float] | None:
        """Return the 95% confidence interval of `share`, or of a skill's share; None if untested.

        Lives in one round share its random events, such as where the flag fell. So they count as
        fewer lives if the rounds differ by more than chance (Kish's design effect).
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
        """The figures to show: the goal's skills, and then the skills that the rewards teach.

        Without a goal, nearly every skill that the level tests is shown. In Fight or Flight the
        readings are the objectives.
        """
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
            result += self._combat_readings()
        extra = [name for name in _REWARDS_WITHOUT_SKILL if level.rewards.get(name)]
        means = mean_rates(self.lives) if extra else {}
        return result + [
            ChartReading(n, means[n], f"{REWARDS[n].label}: {means[n]:.0%}") for n in extra
        ]

    def _combat_readings(self) -> list[ChartReading]:
        """Return the share of the squad's attacks that land, and of the enemy's that miss."""
        shots, hits, aimed_at, taken = (
            sum(getattr(life, name) for life in self.lives)
            for name in ("shots", "hits", "attacked", "struck")
        )
        landed, dodged = min(hits / max(shots, 1), 1.0), max(1 - taken / max(aimed_at, 1), 0.0)
        return [
            ChartReading(LANDED, landed, f"{percent(landed)} of your attacks land"),
            ChartReading(DODGED, dodged, f"{percent(dodged)} of enemy attacks miss"),
        ]

    def interval_text(self, skill: str | None = None) -> str | None:
        """Return the confidence `interval` in words, such as "70% to 85%, over 100 lives"."""
        if not (interval := self.interval(skill)):
            return None
        low, high = interval
        lives = "one life" if len(self.lives) == 1 else f"{len(self.lives):,} lives"
        return f"{percent(low)} to {percent(high, up=True)}, over {lives}"

    def verdict(self) -> str | None:
        """Return a sentence on whether the goal was met, or None if there is no goal to judge."""
        if not (self.level.goal and (interval_text := self.interval_text())):
            return None
        word = "met" if self.met else "missed"
        share, goal = percent(self.share or 0.0), self.level.goal.share
        return f"Goal {word}: {share} pass ({interval_text}), and the goal is {goal:.0%}."

    def lines(self) -> list[str]:
        """Return the readings and the verdict as lines for a command to print."""
        return [each.text for each in self.readings] + list(filter(None, [self.verdict()]))

    def figures(self) -> dict[str, object]:
        """Return the shares and their confidence intervals, for a command's `--json` output."""
        intervals = {name: self.interval(name) for name in SKILLS}
        return {
            "skills": self.skills,
            PASSED: self.share,
            "interval": self.interval(),
            "skill_intervals": intervals,
        }


def percent(share: float, up: bool = False) -> str:
    """Format a share as a whole percentage, rounded down unless `up` is set.

    Rounding down means that a share never seems to reach a pass mark that it has missed.
    """
    return f"{math.ceil(100 * share - 1e-9) if up else math.floor(100 * share + 1e-9)}%"
