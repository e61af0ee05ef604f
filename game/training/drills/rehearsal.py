"""Rehearsal: while a squad trains, every soldier also lives through its milestones' drills unseen.

The paper's milestones only breed old genes back in, and selection then wears them away again.
Here a child that has lost an old skill is found out within its first life.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

from game.training.drills.drill import Drill
from game.training.squad import Squad
from game.training.team import SquadMilestone
from game.worlds.levels import Level
from game.worlds.world import TICKS_PER_SECOND

_LONGEST_WAIT = 10 * TICKS_PER_SECOND  # a rehearsed life is hurried to fit in this, if need be...
_MOST_HURRY = 4  # ...by up to so many of its ticks to one on screen, so that frames stay even
_HEAD_START = 0.9  # of a lifetime: a newborn must be judged by the time that its group ends
# Ten times a drill's. A skill that everyone has then stays out of the ranking, which is left free
# for the new one, while a soldier who has lost it still falls to the bottom.
_LEAST_SPREAD = 0.1


@dataclass
class _Rehearsal:
    """One drill off screen. Its squad is a mirror of the real one, with scores of its own."""

    drill: Drill
    pace: float = 1.0
    owed: float = 0.0  # ticks


class Rehearsals:
    """Keeps one drill going for each rehearsed milestone, in step with the `drill` on screen."""

    def __init__(self, drill: Drill, start: Callable[[Squad, Level], Drill]) -> None:
        self._drill, self._start = drill, start
        self._rehearsals: list[_Rehearsal] = []
        self._life_ticks = 0
        self._started_for: tuple[tuple[SquadMilestone, ...], Level] | None = None

    def tick(self) -> int:
        """Advance them all. Returns the ticks on screen that the slowest takes over a life."""
        squad = self._drill.squad
        if self._started_for != (squad.milestones, self._drill.level):
            self._restart()
        for rehearsal in self._rehearsals:
            mirror = rehearsal.drill.squad
            if mirror.genomes != squad.genomes:
                for slot, genome in enumerate(squad.genomes):
                    if genome is not mirror.genomes[slot]:
                        mirror.enlist(slot, genome)
                rehearsal.drill.field_arrivals()
            rehearsal.owed += rehearsal.pace
            while rehearsal.owed >= 1.0:
                rehearsal.owed -= 1.0
                rehearsal.drill.tick()
        return self._life_ticks

    def _restart(self) -> None:
        """A drill is rehearsed once however many milestones it has, and not while on screen."""
        drill, squad = self._drill, self._drill.squad
        self._started_for = squad.milestones, drill.level
        levels = [drill.as_played()]
        for milestone in squad.milestones:
            if milestone.rehearsed and milestone.level not in levels:
                levels.append(milestone.level)
        rehearsals = [self._rehearsal_of(level) for level in levels[1:]]
        self._rehearsals = [rehearsal for rehearsal in rehearsals if rehearsal.drill.rewarded]
        squad.rehearse([rehearsal.drill.squad.scorecard for rehearsal in self._rehearsals])
        lifetime = drill.level.life_ticks * (_HEAD_START if squad.settings.fair else 1)
        self._life_ticks, wait = 0, min(lifetime, _LONGEST_WAIT)
        for rehearsal in self._rehearsals:
            life = rehearsal.drill.level.life_ticks
            rehearsal.pace = min(life / wait, _MOST_HURRY)
            self._life_ticks = max(self._life_ticks, math.ceil(life / rehearsal.pace))

    def _rehearsal_of(self, level: Level) -> _Rehearsal:
        for rehearsal in self._rehearsals:
            if rehearsal.drill.level == level:
                return rehearsal
        squad = self._drill.squad
        team = replace(squad.team(level), genomes=tuple(squad.genomes), roles=squad.roles)
        mirror = Squad(team, squad.rng.spawn(1)[0])
        mirror.scorecard.least_spread = _LEAST_SPREAD
        return _Rehearsal(self._start(mirror, level))
