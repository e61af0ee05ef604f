"""How well a squad does each milestoned skill now, by the same test as everything else."""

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

_KEPT = 0.8  # the pass mark of a level without a goal
_LEAST_LEAD = 0.01  # of a milestone's soldiers over recruits, for a comparison to mean anything


class MilestoneGrade(NamedTuple):
    """One line of the card."""

    share: float  # from 0 to 1
    passed: bool
    text: str
    measure: str = "pass"  # or "as good", at what its sliders taught


_Key = tuple[tuple[Genome, ...], str]


class _Line:
    """Marks by the level's goal, unless the sliders taught something else.

    In that case their score is marked on a scale from recruits to the milestone's soldiers.
    """

    def __init__(self, board: ExamRegistry, milestone: SquadMilestone) -> None:
        level = milestone.level
        self.test, self._level = board.test_of(level), level
        self._goal = goal_worked_for(level, level.rewards)
        self._graded: tuple[ExamResult, MilestoneGrade] | None = None
        if not self._goal:
            pool = tuple(fill_slots(SAMPLE, milestone.ancestors.pool))
            veterans = replace(board.team(), genomes=pool).packed_for(level)
            self._job = ScheduledJob(_worth_of_both, veterans, level, board.rng.spawn(1)[0])

    @property
    def grade(self) -> MilestoneGrade | None:
        """It is asked for in every frame, and so is kept until there is another score."""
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
        lost = (best - _worth(now, self._level)) / max(best - floor, _LEAST_LEAD)
        share = min(max(1 - lost, 0.0), 1.0)
        text = f"{percent(share)} as good as the milestone's own soldiers"
        return MilestoneGrade(share, share >= _KEPT, text, "as good")


class ReportCard:
    """Keeps the milestones' tests going."""

    def __init__(self, exams: ExamRegistry) -> None:
        self._board = exams
        self._lines: dict[_Key, _Line] = {}

    def grade(self, milestone: SquadMilestone) -> MilestoneGrade | None:
        """The latest grade, if there has been time for one."""
        line = self._lines.get(_key(milestone))
        return line.grade if line else None

    def hurry(self, milestones: Sequence[SquadMilestone], ticks: int) -> None:
        """Go on testing the squad's `milestones`, for up to so many ticks each."""
        for line in self._lines_of(milestones):
            line.test.hurry(ticks)

    def complete(self) -> list[tuple[SquadMilestone, MilestoneGrade]]:
        """Grade everything now, by full tests."""
        milestones = self._board.team().milestones
        lines = zip(milestones, self._lines_of(milestones), strict=True)
        return [(milestone, line.mark(line.test.complete())) for milestone, line in lines]

    def _lines_of(self, milestones: Sequence[SquadMilestone]) -> list[_Line]:
        keys, known = list(map(_key, milestones)), self._lines
        pairs = zip(keys, milestones, strict=True)
        self._lines = {key: known.get(key) or _Line(self._board, each) for key, each in pairs}
        return [self._lines[key] for key in keys]


def _worth_of_both(veterans: Team, level: Level, rng: np.random.Generator) -> tuple[float, float]:
    """That of recruits like them, and their own."""
    settings = replace(veterans.settings, population=SAMPLE)
    squad = drill_recruits("", level, settings, rng, veterans.rivals, veterans.kit).squad
    recruits = replace(veterans, genomes=tuple(squad.genomes))
    floor, best = (_worth(Exam(each, level, rng).finish(), level) for each in (recruits, veterans))
    return floor, best


def _worth(score: ExamResult, level: Level) -> float:
    means = mean_rates(score.lives)
    return sum(weight * means[name] for name, weight in level.rewards.items())


def _key(milestone: SquadMilestone) -> _Key:
    """What stays the same when a milestone's chance or rehearsal is changed."""
    return milestone.ancestors.pool, milestone.level.name
