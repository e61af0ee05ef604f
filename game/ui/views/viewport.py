"""Cameras that move: one that frames an arena or is panned and zoomed, and one that gives chase."""

import math
from collections.abc import Callable, Iterator
from functools import partial

import pygame
from pygame import FRect, Vector2

from evolution.kernels import Floats
from game.ui.canvas import Canvas
from game.ui.views.camera import Camera
from game.ui.widgets.base import LayoutPart, Widget, WidgetState
from game.ui.widgets.layer import Shortcuts
from game.worlds.geometry import Point

ARROWS = {
    pygame.K_LEFT: (-1, 0),
    pygame.K_RIGHT: (1, 0),
    pygame.K_UP: (0, -1),
    pygame.K_DOWN: (0, 1),
}
KEYS = {"Wheel, + and −": "Zoom; drag the ground to pan", "0": "The whole arena, or the action"}
MARGIN = 16.0  # round an arena, for its outer wall

_STEP, _CLOSEST, _LARGEST = 1.25, 6.0, 5.0  # the last is layout units to a world unit
_FOLLOWING_ZOOM = 2.0
_FRAMINGS = (1.0, 1.25, 1.55, 1.9, 2.4, 3.0, 3.8, 4.8)  # few, as each has its own painted ground
_TIGHTEST = 2.0  # layout units to a world unit
_SLACK = 1.12  # how much more than fits there must be before it closes in
_PATIENCE = 0.8  # seconds, for which there must be
_DEAD_ZONE = 0.3  # of the elbow room. The action may stray so far, and the camera stays put
_SLOWEST_GLIDE = 0.35  # zooms a second
_KEENNESS, _DRIFT = 6.0, 2.5  # how quickly it catches up with a soldier, and with the action
_CHASE_SPAN = 320.0  # world units across the shorter side
_CLICK = 5.0  # a longer drag pans
_PAN_STEP = 40.0


class Framing(LayoutPart):
    """Takes a `room` in a layout, and keeps what matters inside that. It draws nothing."""

    stretch = 1.0

    def __init__(self) -> None:
        self.room = FRect(0, 0, 1, 1)

    @property
    def camera(self) -> Camera:
        """What is in view now."""
        raise NotImplementedError

    def place(self, canvas: Canvas, rect: FRect) -> Iterator[Widget]:
        self.room = rect
        return iter(())


class ChaseCamera(Framing):
    """Trails a point over endless ground."""

    def __init__(self) -> None:
        super().__init__()
        self.centre = Vector2()
        self.span = _CHASE_SPAN

    @property
    def camera(self) -> Camera:
        return Camera.on(
            (self.centre.x, self.centre.y), max(min(self.room.size), 1) / self.span, self.room
        )

    def follow(self, target: Point, seconds: float) -> None:
        """Drift after it, and never fall far behind."""
        lag = (target - self.centre) * math.exp(-_KEENNESS * seconds / 1.5)
        self.centre = target - (lag.clamp_magnitude(self.span / 4) if lag.length() > 1 else lag)


class Viewport(Framing):
    """Shows a world of `size`: all of it at first, and never much beyond it."""

    def __init__(self, size: Callable[[], Point]) -> None:
        super().__init__()
        self.following = False
        self.framing = False
        """Whether `frame` may move it. Zooming or panning by hand ends that."""
        self.elbow_room = 85.0
        """World units between the outermost of those that it frames and the edge of the view."""
        self._size = size
        self._zoom = self._aim = 1.0  # beside the zoom at which the world just fits
        self._roomy_for = 0.0
        self._centre = Vector2(size()) / 2

    @property
    def camera(self) -> Camera:
        size, zoom = self._size(), self._fit * self._zoom
        play = (max((size[i] - self.room.size[i] / zoom) / 2 + MARGIN, 0.0) for i in (0, 1))
        x, y = (
            pygame.math.clamp(self._centre[i], size[i] / 2 - each, size[i] / 2 + each)
            for i, each in enumerate(play)
        )
        return Camera.on((x, y), zoom, self.room)

    def shortcuts(self) -> Shortcuts:
        """The keys that zoom, which `KEYS` describes for the help."""
        steps = {"=": 1, "+": 1, "[+]": 1, "-": -1, "[-]": -1}  # brackets: the keypad
        return {key: partial(self.zoom_by, step) for key, step in steps.items()} | {"0": self.reset}

    def reset(self) -> None:
        """Show the whole world; or if that is on show and still, start framing."""
        self.framing = self._zoom == 1 and not self.framing
        self._zoom, self._aim, self.following = 1.0, 1.0, False

    def zoom_by(self, steps: int, about: Point | None = None) -> None:
        """Closer or farther, keeping whatever is at `about` on the screen in its place."""
        before = self.camera
        about, closest = about or before.rect.center, min(_CLOSEST, _LARGEST / self._fit)
        self._zoom = max(min(self._zoom * _STEP ** min(max(steps, -99), 99), closest), 1.0)
        offset = (Vector2(about) - before.rect.center) / self.camera.zoom
        self._centre = before.to_world(*about) - offset
        self.following, self.framing = self.following and self._zoom > 1, False

    def pan(self, right: float, down: float) -> None:
        """Move the view by so many layout units."""
        x, y = self.room.center
        self._centre = Vector2(self.camera.to_world(x + right, y + down))
        if math.hypot(right, down) >= 2:
            self.following = self.framing = False

    def toggle_following(self) -> None:
        """Start or stop following, closing in if the whole world is in view."""
        self.following, self.framing = not self.following, False
        self._zoom = max(self._zoom, _FOLLOWING_ZOOM) if self.following else 1.0

    def follow(self, target: Point, seconds: float) -> None:
        """Drift towards a point of the world, if it is following."""
        if self.following:
            self._centre = self._centre.lerp(target, 1 - math.exp(-_KEENNESS * seconds))

    def frame(self, places: Floats, seconds: float) -> None:
        """Glide towards the closest view of all the `places`, (points, 2), if it is framing."""
        if not (self.framing and len(places)) or self.room.width <= 1:  # it has no place yet
            return
        low, high = places.min(0), places.max(0)
        fits = min(*self.room.size / (high - low + 2 * self.elbow_room), _TIGHTEST) / self._fit
        aim = _framing(fits / _SLACK)
        self._roomy_for = self._roomy_for + seconds if aim > self._aim else 0.0
        if self._roomy_for > _PATIENCE or fits < self._aim:
            self._aim = aim
        ease = 1 - math.exp(-_DRIFT * seconds)
        astray = Vector2(((low + high) / 2).tolist()) - self._centre
        if (excess := astray.length() - _DEAD_ZONE * self.elbow_room) > 2:
            self._centre += astray.normalize() * excess * ease
        gap = self._aim - self._zoom
        step = max(abs(gap) * ease, _SLOWEST_GLIDE * seconds)
        self._zoom = self._aim if step >= abs(gap) else self._zoom + math.copysign(step, gap)

    @property
    def _fit(self) -> float:
        return Camera.fitting(self._size(), self.room, MARGIN).zoom


def _framing(most: float) -> float:
    return max((zoom for zoom in _FRAMINGS if zoom <= most), default=1.0)


class MapView(Widget):
    """Calls `paint`, lets the player move a `viewport`, and gives `click` a world point."""

    underlies = True

    def __init__(
        self,
        viewport: Viewport,
        paint: Callable[[Canvas, FRect], object],
        click: Callable[[Point], object],
    ) -> None:
        super().__init__("Arena")
        self.viewport, self._paint, self._click = viewport, paint, click
        self._pointer: Point | None = None
        self._dragged = 0.0

    def draw(self, canvas: Canvas, look: WidgetState) -> None:
        self._paint(canvas, self.rect)

    def press(self, at: Point, button: int) -> None:
        self._pointer, self._dragged = at, 0.0

    def move(self, at: Point, dragging: bool) -> None:
        (x, y), self._pointer = self._pointer or at, at
        if dragging:
            self._dragged += abs(x - at[0]) + abs(y - at[1])
            self.viewport.pan(x - at[0], y - at[1])

    def release(self, at: Point) -> None:
        if self._dragged < _CLICK:
            self._click(self.viewport.camera.to_world(*at))

    def scroll(self, steps: int) -> None:
        self.viewport.zoom_by(steps, self._pointer)

    def key(self, event: pygame.Event) -> bool:
        if used := event.type == pygame.KEYDOWN and event.key in ARROWS:
            self.viewport.pan(*(_PAN_STEP * step for step in ARROWS[event.key]))
        return used
