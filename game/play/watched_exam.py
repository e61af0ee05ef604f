"""A test that the player watches, which remembers who failed and which way they went."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from evolution.kernels import Floats
from game.training.drills.field import DrillField
from game.training.evaluation import Exam
from game.worlds.levels import ArenaLevel
from game.worlds.measures import SKILLS

_STRIDE = 5  # ticks between the points of a path
_MOST_POINTS = 120


class FailedLife(NamedTuple):
    """A life that missed the goal."""

    soldier: int  # its place in the team
    path: Floats  # (points, 2)
    fell: bool


class FieldOutcome(NamedTuple):
    """One run of a field: its layout, and those who failed on it."""

    level: ArenaLevel
    failures: list[FailedLife]


class WatchedExam:
    """Plays an `exam` a tick at a time."""

    def __init__(self, exam: Exam) -> None:
        self.exam = exam
        self.sittings: list[FieldOutcome] = []
        self.lacking = Counter[str]()
        """How many lives lacked each skill of the goal."""
        self._points: list[Floats] = []
        self._stride = max(_STRIDE, exam.level.life_ticks // _MOST_POINTS)
        self.tick()

    def tick(self) -> None:
        """Play one tick, unless the test is over."""
        exam = self.exam
        if next(exam.ticks, True) or not isinstance(exam.field, DrillField):
            return
        world, (_, soldiers) = exam.field.world, exam.in_play()
        over = exam.field.over
        if over or world.tick % self._stride == 1:
            self._points.append(np.column_stack([soldiers["x"], soldiers["y"]]))
        if over:
            self._review(exam.field)

    def passing(self) -> list[bool]:
        """For each soldier on the field, whether its life so far meets the goal."""
        field, goal = self.exam.field, self.exam.level.goal
        assert isinstance(field, DrillField)
        return [
            bool(goal and goal.passed_by(field.world.life(n))) for n in range(field.world.split)
        ]

    def evidence(self) -> FieldOutcome | None:
        """Where they failed: every failure so far, or under Shuffle those of the worst layout."""
        if not self.sittings:
            return None
        if self.sittings[0].level.shuffle:
            return max(self.sittings, key=lambda sitting: len(sitting.failures))
        everyone = [failure for sitting in self.sittings for failure in sitting.failures]
        return self.sittings[-1]._replace(failures=everyone)

    def weakest(self, count: int) -> list[tuple[int, int]]:
        """The soldiers that have failed most often, each with how often."""
        failed = (failure.soldier for sitting in self.sittings for failure in sitting.failures)
        return Counter(failed).most_common(count)

    def _review(self, field: DrillField) -> None:
        world, goal, failures = field.world, self.exam.level.goal, []
        paths, self._points = np.array(self._points).swapaxes(0, 1), []
        for unit, soldier in enumerate(self.exam.soldiers):
            life = world.life(unit)
            if lacking := [
                s for s in (goal.skills if goal else ()) if not SKILLS[s].shown_by(life)
            ]:
                self.lacking.update(lacking)
                failures.append(FailedLife(soldier, paths[unit], life.standing < life.ticks))
        self.sittings.append(FieldOutcome(world.level, failures))
