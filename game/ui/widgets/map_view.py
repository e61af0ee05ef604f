"""A picture of an arena that can be panned and zoomed."""

from collections.abc import Callable

import pygame
from pygame import FRect

from game.ui.canvas import Canvas
from game.ui.views.ground import Camera
from game.ui.views.viewport import ARROWS, Viewport
from game.ui.widgets.base import Look, Widget
from game.worlds.geometry import Point

_CLICK = 5.0  # a longer drag pans
_PAN_STEP = 40.0


class MapView(Widget):
    """Shows a world of `size` by calling `paint`. A click passes its world point to `click`."""

    def __init__(
        self,
        size: Point,
        paint: Callable[[Canvas, Camera], object],
        click: Callable[[Point], object],
    ) -> None:
        super().__init__(FRect(), "Arena")
        self.viewport = Viewport(lambda: size, lambda: self.rect)
        self._paint, self._click = paint, click
        self._pointer: Point | None = None
        self._dragged = 0.0

    def draw(self, canvas: Canvas, look: Look) -> None:
        self._paint(canvas, self.viewport.camera)

    def press(self, at: Point, button: int) -> None:
        self._pointer, self._dragged = at, 0.0

    def move(self, at: Point, dragging: bool) -> None:
        (x, y), self._pointer = self._pointer or at, at
        if dragging:
            self._dragged += abs(x - at[0]) + abs(y - at[1])
            self.viewport.pan(x - at[0], y - at[1])

    def release(self, at: Point) -> None:
        if self._dragged < _CLICK and self.viewport.camera.rect.collidepoint(at):
            self._click(self.viewport.camera.to_world(*at))

    def scroll(self, steps: int) -> None:
        self.viewport.zoom_by(steps, self._pointer)

    def key(self, event: pygame.Event) -> bool:
        if used := event.type == pygame.KEYDOWN and event.key in ARROWS:
            self.viewport.pan(*(_PAN_STEP * step for step in ARROWS[event.key]))
        return used
