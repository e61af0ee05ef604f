"""Draws what a territory battle adds to an arena: who holds each point."""

from collections.abc import Sequence

from pygame import FRect

from game.modes.territory import PointContest
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.theme import SIDE_COLOURS
from game.ui.views.camera import Camera
from game.worlds.measures import POINT_RADIUS


def draw_points(
    canvas: Canvas, camera: Camera, points: PointContest, owners: Sequence[str], ours: int = 0
) -> None:
    """Ring each held point and label it from `owners`, and show how far any capture has got.

    The side `ours` has the player's colour, and the first of the `owners`.
    """
    radius = POINT_RADIUS * camera.zoom
    for point, holder, lean in zip(points.points, points.holders, points.leanings, strict=True):
        x, y = camera.to_screen(*point)
        if holder is not None:
            canvas.disc((x, y), radius, theme.ARMOUR[holder != ours], weight=5)
            canvas.pill(owners[holder != ours], (x, y + radius), SIDE_COLOURS[holder != ours])
        if 0 < abs(lean) < 1:
            bar = FRect(x - 28, y - radius - 4, 56, 8)
            canvas.meter(bar, abs(lean), SIDE_COLOURS[(lean < 0) != ours], theme.INK)
