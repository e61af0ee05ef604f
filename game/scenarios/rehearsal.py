"""Rehearsal: while a squad trains, every soldier also lives through its milestones' drills unseen.

The paper's milestones only breed old genes back in, and selection then wears them away again.
Here a child that has lost an old skill is found out within its first life.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

from game.arena.level import Level
from game.arena.rules import TICKS_PER_SECOND
from game.scenarios.squad import Squad
from game.scenarios.team import Lesson
from game.scenarios.training import Training

_LONGEST_WAIT = 10 * TICKS_PER_SECOND  # a rehearsed life is hurried to fit in this, if need be...
_MOST_HURRY = 4  # ...by up to so many of its ticks to one on screen, so that frames stay even
# Ten times a drill's. A skill that everyone has then stays out of the ranking, which is left free
# for the new one, while a soldier who has lost it still falls to the bottom.
_LEAST_SPREAD = 0.1


@dataclass
class _Stage:
    """One drill off screen. Its squad is a mirror of the real one, with scores of its own."""

    training: Training
    pace: float = 1.0
    owed: float = 0.0  # ticks


class Rehearsals:
    """Keeps one drill going for each rehearsed milestone, in step with the `training` on screen."""

    def __init__(self, training: Training, start: Callable[[Squad, Level], Training]) -> None:
        self._training, self._start = training, start
        self._stages: list[_Stage] = []
        self._life_ticks = 0
        self._staged_for: tuple[tuple[Lesson, ...], Level] | None = None

    def tick(self) -> int:
        """Advance them all. Returns the ticks on screen that the slowest takes over a life."""
        squad = self._training.squad
        if self._staged_for != (squad.lessons, self._training.level):
            self._restage()
        for stage in self._stages:
            mirror = stage.training.squad
            if mirror.genomes != squad.genomes:
                for slot, genome in enumerate(squad.genomes):
                    if genome is not mirror.genomes[slot]:
                        mirror.enlist(slot, genome)
                stage.training.field_arrivals()
            stage.owed += stage.pace
            while stage.owed >= 1.0:
                stage.owed -= 1.0
                stage.training.tick()
        return self._life_ticks

    def _restage(self) -> None:
        """A drill is rehearsed once however many milestones it has, and not while on screen."""
        training, squad = self._training, self._training.squad
        self._staged_for = squad.lessons, training.level
        levels = [training.as_played()]
        for lesson in squad.lessons:
            if lesson.rehearsed and lesson.level not in levels:
                levels.append(lesson.level)
        stages = [self._stage(level) for level in levels[1:]]
        self._stages = [stage for stage in stages if stage.training.rewarded]
        squad.rehearse([stage.training.squad.scorecard for stage in self._stages])
        self._life_ticks, wait = 0, min(training.level.life_ticks, _LONGEST_WAIT)
        for stage in self._stages:
            life = stage.training.level.life_ticks
            stage.pace = min(life / wait, _MOST_HURRY)
            self._life_ticks = max(self._life_ticks, math.ceil(life / stage.pace))

    def _stage(self, level: Level) -> _Stage:
        for stage in self._stages:
            if stage.training.level == level:
                return stage
        squad = self._training.squad
        team = replace(squad.team(level), genomes=tuple(squad.genomes), climbing=False)
        mirror = Squad(team, squad.rng.spawn(1)[0])
        mirror.scorecard.least_spread = _LEAST_SPREAD
        return _Stage(self._start(mirror, level))
