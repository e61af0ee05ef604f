"""An exam that the player watches. It records which soldiers failed, and the paths they took."""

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

    soldier: int  # the soldier's index in the team
    path: Floats  # the positions that it passed through, with shape (points, 2)
    fell: bool


class FieldOutcome(NamedTuple):
    """The outcome of one batch of soldiers in an exam: the layout, and the lives that failed."""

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
        """Play one tick, unless the exam is over."""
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
        """Return, for each soldier on the field, whether its life so far meets the goal."""
        field, goal = self.exam.field, self.exam.level.goal
        assert isinstance(field, DrillField)
        return [
            bool(goal and goal.passed_by(field.world.life(n))) for n in range(field.world.split)
        ]

    def evidence(self) -> FieldOutcome | None:
        """Return every failure so far, or on a shuffled level the failures on the worst layout.

        The result is None until the first batch of soldiers has finished.
        """
        if not self.sittings:
            return None
        if self.sittings[0].level.shuffle:
            return max(self.sittings, key=lambda sitting: len(sitting.failures))
        everyone = [failure for sitting in self.sittings for failure in sitting.failures]
        return self.sittings[-1]._replace(failures=everyone)

    def weakest(self, count: int) -> list[tuple[int, int]]:
        """Return up to `count` soldiers that have failed most often, as (index, failures) pairs."""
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
