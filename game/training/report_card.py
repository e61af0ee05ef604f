"""Grades how well a squad still does what it had learnt at each of its milestones.

A milestone is the best soldiers of an earlier drill, kept together with that drill's level. The
grades come from the same tests as every other score.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from evolution import Genome
from game.control.brains import fill_slots
from game.training.drills.starting import drill_recruits
from game.training.evaluation import Exam
from game.training.exam_results import ExamResult, percent
from game.training.progress import goal_worked_for, mean_rates
from game.training.rolling_exams import SAMPLE, ExamRegistry
from game.training.scheduled_jobs import ScheduledJob
from game.training.team import SquadMilestone, Team
from game.worlds.levels import Level

_PASS_MARK = 0.8  # the passing grade for a milestone that is graded by its rewards
# The lead of a milestone's soldiers over untrained recruits is counted as at least this much,
# because a comparison with a smaller lead would mean nothing.
_LEAST_LEAD = 0.01


class MilestoneGrade(NamedTuple):
    """The squad's grade at one milestone, which is one line of the report card."""

    share: float  # from 0 to 1
    passed: bool
    text: str
    measure: str = "pass"  # the words after the percentage: "as good" if graded by rewards


_Key = tuple[tuple[Genome, ...], str]


class _MilestoneGrader:
    """Grades the squad at one milestone, by the level's goal if the rewards worked towards it.

    Otherwise it grades the squad's mean reward, on a scale from untrained recruits (0) to the
    milestone's own soldiers (1).
    """

    def __init__(self, registry: ExamRegistry, milestone: SquadMilestone) -> None:
        level = milestone.level
        self.test, self._level = registry.exam_for(level), level
        self._goal = goal_worked_for(level, level.rewards)
        self._graded: tuple[ExamResult, MilestoneGrade] | None = None
        if not self._goal:
            pool = tuple(fill_slots(SAMPLE, milestone.ancestors.pool))
            veterans = replace(registry.team(), genomes=pool).packed_for(level)
            self._job = ScheduledJob(_reference_rewards, veterans, level, registry.rng.spawn(1)[0])

    @property
    def grade(self) -> MilestoneGrade | None:
        """The latest grade, if any. Every frame reads it, so it is cached until the next score."""
        score = self.test.score
        if score and (not self._graded or self._graded[0] is not score):
            self._graded = score, self.mark(score)
        return self._graded and self._graded[1]

    @cached_property
    def _scale(self) -> tuple[float, float]:
        return self._job.result()

    def mark(self, now: ExamResult) -> MilestoneGrade:
        if self._goal:
            share = now.share or 0.0
            return MilestoneGrade(share, now.met, f"{percent(share)} {self._goal.phrase}")
        floor, best = self._scale
        lost = (best - _mean_reward(now, self._level)) / max(best - floor, _LEAST_LEAD)
        share = min(max(1 - lost, 0.0), 1.0)
        text = f"{percent(share)} as good as the milestone's own soldiers"
        return MilestoneGrade(share, share >= _PASS_MARK, text, "as good")


class ReportCard:
    """Keeps a test running for each of a squad's milestones, and grades the results."""

    def __init__(self, exams: ExamRegistry) -> None:
        self._exams = exams
        self._graders: dict[_Key, _MilestoneGrader] = {}

    def grade(self, milestone: SquadMilestone) -> MilestoneGrade | None:
        """Return the latest grade at a milestone, or None if its test has no result yet."""
        grader = self._graders.get(_key(milestone))
        return grader.grade if grader else None

    def hurry(self, milestones: Sequence[SquadMilestone], ticks: int) -> None:
        """Advance the test of each of the `milestones` by up to `ticks` ticks."""
        for grader in self._graders_of(milestones):
            grader.test.hurry(ticks)

    def complete(self) -> list[tuple[SquadMilestone, MilestoneGrade]]:
        """Run a full test for every milestone now, and return each milestone with its grade."""
        milestones = self._exams.team().milestones
        graders = zip(milestones, self._graders_of(milestones), strict=True)
        return [(milestone, grader.mark(grader.test.complete())) for milestone, grader in graders]

    def _graders_of(self, milestones: Sequence[SquadMilestone]) -> list[_MilestoneGrader]:
        """Return a grader for each of the `milestones`, and drop the graders of any others."""
        keys, known = list(map(_key, milestones)), self._graders
        pairs = zip(keys, milestones, strict=True)
        self._graders = {
            key: known.get(key) or _MilestoneGrader(self._exams, each) for key, each in pairs
        }
        return [self._graders[key] for key in keys]


def _reference_rewards(
    veterans: Team, level: Level, rng: np.random.Generator
) -> tuple[float, float]:
    """Return the mean reward of recruits with the same kit as `veterans`, and of `veterans`."""
    settings = replace(veterans.settings, population=SAMPLE)
    squad = drill_recruits("", level, settings, rng, veterans.rivals, veterans.kit).squad
    recruits = replace(veterans, genomes=tuple(squad.genomes))
    floor, best = (
        _mean_reward(Exam(each, level, rng).finish(), level) for each in (recruits, veterans)
    )
    return floor, best


def _mean_reward(score: ExamResult, level: Level) -> float:
    """Return the mean reward per tick in a test, weighted by the level's rewards."""
    means = mean_rates(score.lives)
    return sum(weight * means[name] for name, weight in level.rewards.items())


def _key(milestone: SquadMilestone) -> _Key:
    """Return a key that stays equal if a milestone's breeding chance or rehearsal is changed."""
    return milestone.ancestors.pool, milestone.level.name
