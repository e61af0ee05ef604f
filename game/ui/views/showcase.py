"""A few soldiers on a level, with evolution off, only to be looked at."""

from dataclasses import replace

import numpy as np
from pygame import FRect

from game.training.drills.arena import ArenaDrill
from game.training.drills.melee import MeleeDrill
from game.training.drills.starting import start_drill
from game.training.squad import Squad
from game.training.team import Team
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.pace import Pace
from game.ui.views.arena import ArenaView
from game.ui.views.ground import Camera
from game.ui.views.melee import MeleeView
from game.worlds.levels import Level

_COPIES = 6


class Showcase:
    """Runs the top of a `team` over and over."""

    def __init__(
        self, team: Team, level: Level, rng: np.random.Generator, speed: float = 2
    ) -> None:
        few = replace(team.settings, population=1 if level.tasks else _COPIES)
        self.drill = drill = start_drill(Squad(replace(team, settings=few), rng), level, False)
        self._pace = Pace(speed)
        assert isinstance(drill, ArenaDrill | MeleeDrill)
        self._view = (
            ArenaView(drill.arena) if isinstance(drill, ArenaDrill) else MeleeView(drill.melee)
        )

    def update(self, seconds: float) -> None:
        """Let time pass."""
        self._pace.run(seconds, self.drill.tick)
        if isinstance(self._view, MeleeView):
            self._view.update(0, seconds, None)
        else:
            self._view.update(seconds, None)

    def draw(self, canvas: Canvas, rect: FRect) -> None:
        """Paint it as large as fits."""
        if isinstance(self._view, MeleeView):
            self._view.draw(canvas, rect, self._pace.blend)
        else:
            camera = Camera.fitting(self.drill.level.size, rect)
            self._view.draw(canvas, camera, self._pace.blend, [theme.BLUE] * _COPIES)
