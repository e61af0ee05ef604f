"""The still picture of a map on a battle's set-up screen."""

from collections import Counter
from typing import NamedTuple

from pygame import FRect

from game.modes.plans import Plan
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.views.camera import Camera
from game.ui.views.ground import Ground
from game.ui.views.orders import draw_order
from game.ui.views.props import draw_plan
from game.ui.views.viewport import MARGIN
from game.worlds.geometry import Point
from game.worlds.levels import BattleMap


class MapPreview(NamedTuple):
    """A map's preview, with a token where each group starts, and the plan of the side `ours`."""

    level: BattleMap
    ours: int
    tokens: tuple[tuple[int, int, Point], ...]  # (side, group number, position)
    ground: Ground
    plan: Plan | None

    def update(self, seconds: float) -> None:
        """Do nothing, because the preview is still."""

    def draw(self, canvas: Canvas, rect: FRect) -> None:
        camera = Camera.fitting(self.level.size, rect, MARGIN)
        draw_plan(canvas, camera, self.level, self.ground, ours=self.ours)
        for number, team in enumerate(self.plan.fire_teams if self.plan else ()):
            home, order = self.level.spawn[self.ours].at, team.order_for(self.ours, self.level.size)
            draw_order(canvas, camera, self.level, home, order, number, theme.WHITE)
        sharing, placed = Counter(place for *_, place in self.tokens), Counter[Point]()
        for side, number, place in self.tokens:
            x, y = camera.to_screen(*place)
            at = x, y + 22 * (placed[place] - (sharing[place] - 1) / 2)
            placed[place] += 1
            canvas.pill(str(number), at, theme.SIDE_COLOURS[side])
