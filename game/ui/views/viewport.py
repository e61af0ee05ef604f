"""A camera that the player can pan and zoom, and a widget that shows an arena through it."""

import math
from collections.abc import Callable
from functools import partial

import pygame
from pygame import FRect, Vector2

from game.ui.canvas import Canvas
from game.ui.views.camera import Camera
from game.ui.widgets.base import Look, Widget
from game.ui.widgets.layer import Shortcuts
from game.worlds.geometry import Point

ARROWS = {
    pygame.K_LEFT: (-1, 0),
    pygame.K_RIGHT: (1, 0),
    pygame.K_UP: (0, -1),
    pygame.K_DOWN: (0, 1),
}
KEYS = {"Wheel, + and −": "Zoom; drag the ground to pan", "0": "See the whole arena"}

_STEP, _CLOSEST = 1.25, 6.0
_FOLLOWING_ZOOM = 2.0
_KEENNESS = 6.0  # how quickly it catches up with what it follows
_CLICK = 5.0  # a longer drag pans
_PAN_STEP = 40.0


class Viewport:
    """Shows a world of `size` in the screen's `room`: all of it at first, and never beyond it."""

    def __init__(self, size: Callable[[], Point], room: Callable[[], FRect]) -> None:
        self.following = False
        self._size, self._room = size, room
        self._zoom = 1.0  # beside the zoom at which the world just fits
        self._centre = Vector2(size()) / 2

    @property
    def camera(self) -> Camera:
        """What is in view now."""
        size, room = self._size(), self._room()
        zoom = Camera.fitting(size, room).zoom * self._zoom
        rect = FRect(0, 0, min(size[0] * zoom, room.width), min(size[1] * zoom, room.height))
        rect.center, half = room.center, Vector2(rect.size) / (2 * zoom)
        x, y = (max(min(self._centre[i] - half[i], size[i] - 2 * half[i]), 0.0) for i in (0, 1))
        return Camera(rect, zoom, (x, y))

    def shortcuts(self) -> Shortcuts:
        """The keys that zoom, which `KEYS` describes for the help."""
        steps = {"=": 1, "+": 1, "[+]": 1, "-": -1, "[-]": -1, "0": -99}  # brackets: the keypad
        return {key: partial(self.zoom_by, step) for key, step in steps.items()}

    def zoom_by(self, steps: int, about: Point | None = None) -> None:
        """Closer or farther, keeping whatever is at `about` on the screen in its place."""
        before = self.camera
        about = about or before.rect.center
        self._zoom = min(max(self._zoom * _STEP ** min(max(steps, -99), 99), 1.0), _CLOSEST)
        offset = (Vector2(about) - before.rect.center) / self.camera.zoom
        self._centre = before.to_world(*about) - offset
        self.following &= self._zoom > 1

    def pan(self, right: float, down: float) -> None:
        """Move the view by so many layout units."""
        camera = self.camera
        x, y = camera.rect.center
        self._centre = Vector2(camera.to_world(x + right, y + down))
        self.following &= math.hypot(right, down) < 2

    def toggle_following(self) -> None:
        """Start or stop following, closing in if the whole world is in view."""
        self.following = not self.following
        self._zoom = max(self._zoom, _FOLLOWING_ZOOM) if self.following else 1.0

    def follow(self, target: Point, seconds: float) -> None:
        """Drift towards a point of the world, if it is following."""
        if self.following:
            self._centre = self._centre.lerp(target, 1 - math.exp(-_KEENNESS * seconds))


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
