"""Soldiers that are only there to be looked at: a sample squad, and the title screen's battle."""

from dataclasses import replace
from functools import cache

import numpy as np
from pygame import FRect

from game.control.brains import Soldier
from game.modes.battle import Battle
from game.storage.library import built_in_team
from game.training.drills.starting import start_drill
from game.training.squad import Squad
from game.training.team import Team
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.pace import Pace
from game.ui.views.arena import ArenaView
from game.ui.views.camera import Camera
from game.ui.views.melee import view_of
from game.worlds.arena.rules import TACTICS
from game.worlds.levels import BattleMap, Level, MeleeLevel
from game.worlds.pieces import Crate, Spawn, Wall

_COPIES = 6
_SIDE = 12
_GROUND = BattleMap(
    name="Backdrop",
    rules=TACTICS,
    closing=False,
    size=(1100.0, 680.0),
    spawn=(Spawn((480.0, 340.0), 200.0), Spawn((1_000.0, 340.0), 200.0)),
    lifetime=30.0,
    wall=(Wall((620.0, 90.0), (720.0, 130.0)), Wall((780.0, 560.0), (880.0, 520.0))),
    crate=(Crate((760.0, 300.0)), Crate((700.0, 440.0))),
)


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


@cache
def _cast() -> tuple[BattleMap, list[Soldier], list[Soldier]]:
    stormers, rifles, bats, long_guns = (
        built_in_team(name).line_up(_SIDE // 2)
        for name in ("stormers", "rifles", "bats", "long-guns")
    )
    return _GROUND, stormers + bats, rifles + long_guns[:2] + bats[2:]


class Backdrop:
    """One battle after another, in silence."""

    def __init__(self, rng: np.random.Generator) -> None:
        self._rng, self._pace = rng, Pace(0.7)
        self._restart()

    def update(self, seconds: float) -> None:
        """Let time pass."""
        self._pace.run(seconds, self._battle.tick)
        self._view.update(seconds, None)
        if self._battle.over:
            self._restart()

    def draw(self, canvas: Canvas, rect: FRect) -> None:
        """Fill the rectangle."""
        width, height = self._battle.world.level.size
        zoom = max(rect.width / (width), rect.height / height)
        camera = Camera(rect, zoom, (0.0, (height - rect.height / zoom) / 2))
        self._view.draw(canvas, camera, self._pace.blend, [theme.BLUE] * _SIDE)

    def _restart(self) -> None:
        self._battle = Battle.between(*_cast(), self._rng)
        self._view = ArenaView(self._battle.world)
