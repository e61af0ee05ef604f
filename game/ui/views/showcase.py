"""A few soldiers on a level, with evolution off, only to be looked at."""

from dataclasses import replace

import numpy as np
from pygame import FRect

from game.training.drills.starting import start_drill
from game.training.squad import Squad
from game.training.team import Team
from game.ui.canvas import Canvas
from game.ui.pace import Pace
from game.ui.views.melee import view_of
from game.worlds.levels import Level, MeleeLevel

_COPIES = 6


class Showcase:
    """Runs the top of a `team` over and over."""

    def __init__(self, team: Team, level: Level, rng: np.random.Generator) -> None:
        few = replace(team.settings, population=1 if isinstance(level, MeleeLevel) else _COPIES)
        self.drill = start_drill(Squad(replace(team, settings=few), rng), level, False)
        self._pace, self._view = Pace(2), view_of(self.drill.simulation)

    def update(self, seconds: float) -> None:
        """Let time pass."""
        self._pace.run(seconds, self.drill.tick)
        self._view.update(seconds, None)

    def draw(self, canvas: Canvas, rect: FRect) -> None:
        """Paint the drill as large as fits in `rect`."""
        self._view.show(canvas, rect, self._pace.blend)
