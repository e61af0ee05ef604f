"""Moving cameras: one that pans and zooms over an arena, and one that follows a point."""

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
KEYS = {
    "Wheel, + and −": "Zoom; drag the ground to pan",
    "0": "See everything, or follow the fight",
}
ZOOM_KEYS = KEYS | {"Wheel, + and −": "Zoom"}  # for a map on which a drag does something else
MARGIN = 16.0  # world units shown round an arena, for its outer wall

# The factor of one zoom step, and two limits on zooming by hand: as a multiple of the zoom at which
# the whole world fits, and in layout units per world unit.
_STEP, _CLOSEST, _LARGEST = 1.25, 6.0, 5.0
_FOLLOWING_ZOOM = 2.0
# The zooms that automatic framing can choose. They are few, as the ground is painted for each.
_AUTOMATIC_ZOOMS = (1.0, 1.25, 1.55, 1.9, 2.4, 3.0, 3.8, 4.8)
_TIGHTEST = 2.0  # the closest automatic zoom, in layout units per world unit
_SLACK = 1.12  # the action must fit with this factor to spare before the camera zooms in
_PATIENCE = 0.8  # seconds for which the action must fit like that before the camera zooms in
# How far the action may stray before the camera follows, as a fraction of `elbow_room`.
_DEAD_ZONE = 0.3
_SLOWEST_GLIDE = 0.35  # the least change of zoom per second, while the zoom is changing
# The rates, per second, at which the camera catches up with one soldier and with the whole action.
_FOLLOW_RATE, _FRAME_EASE_RATE = 6.0, 2.5
_CHASE_SPAN = 320.0  # world units across the shorter side of a chase camera's view
_CLICK = 5.0  # a longer drag pans
_PAN_STEP = 40.0


class Framing(LayoutPart):
    """A layout part that draws nothing, but gives a camera for the space that it is placed in.

    That space is `room`. The camera keeps the action inside it, clear of the panels.
    """

    stretch = 1.0

    def __init__(self) -> None:
        self.room = FRect(0, 0, 1, 1)

    @property
    def camera(self) -> Camera:
        """The camera for the current frame."""
        raise NotImplementedError

    def place(self, canvas: Canvas, rect: FRect) -> Iterator[Widget]:
        self.room = rect
        return iter(())


class ChaseCamera(Framing):
    """A camera that trails a moving point over endless ground."""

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
        """Ease towards the world point `target`, lagging by at most a quarter of `span`."""
        lag = (target - self.centre) * math.exp(-_FOLLOW_RATE * seconds / 1.5)
        self.centre = target - (lag.clamp_magnitude(self.span / 4) if lag.length() > 1 else lag)


class Viewport(Framing):
    """A camera that pans and zooms over a world of `size`, and never shows much beyond its edge.

    It starts with the whole world in view. It can also follow one point, or frame a group of points
    automatically.
    """

    def __init__(self, size: Callable[[], Point]) -> None:
        super().__init__()
        self.following = False
        self.framing = False
        """Whether `frame` moves the camera. Zooming or panning by hand turns this off."""
        self.elbow_room = 85.0
        """The margin, in world units, between the framed points and the edge of the view."""
        self._size = size
        # Both are multiples of the zoom at which the whole world just fits.
        self._zoom = self._target_zoom = 1.0
        self._could_zoom_for = 0.0  # seconds for which a closer zoom would have fitted
        self._centre = Vector2(size()) / 2

    @property
    def camera(self) -> Camera:
        size, zoom = self._size(), self._fitting_zoom * self._zoom
        pan_limits = (max((size[i] - self.room.size[i] / zoom) / 2 + MARGIN, 0.0) for i in (0, 1))
        x, y = (
            pygame.math.clamp(self._centre[i], size[i] / 2 - each, size[i] / 2 + each)
            for i, each in enumerate(pan_limits)
        )
        return Camera.on((x, y), zoom, self.room)

    def shortcuts(self) -> Shortcuts:
        """Return the shortcuts that zoom, which `KEYS` describes for the help."""
        steps = {"=": 1, "+": 1, "[+]": 1, "-": -1, "[-]": -1}  # "[+]" is on the keypad
        return {key: partial(self.zoom_by, step) for key, step in steps.items()} | {"0": self.reset}

    def reset(self) -> None:
        """Show the whole world. If it is already shown and framing is off, turn framing on."""
        self.framing = self._zoom == 1 and not self.framing
        self._zoom, self._target_zoom, self.following = 1.0, 1.0, False

    def zoom_by(self, steps: int, about: Point | None = None) -> None:
        """Zoom in by `steps` (out if negative), keeping the screen point `about` fixed."""
        before = self.camera
        about, closest = about or before.rect.center, min(_CLOSEST, _LARGEST / self._fitting_zoom)
        self._zoom = max(min(self._zoom * _STEP ** min(max(steps, -99), 99), closest), 1.0)
        offset = (Vector2(about) - before.rect.center) / self.camera.zoom
        self._centre = before.to_world(*about) - offset
        self.following, self.framing = self.following and self._zoom > 1, False

    def pan(self, right: float, down: float) -> None:
        """Move the view `right` and `down`, in layout units."""
        x, y = self.room.center
        self._centre = Vector2(self.camera.to_world(x + right, y + down))
        if math.hypot(right, down) >= 2:
            self.following = self.framing = False

    def toggle_following(self) -> None:
        """Start following and zoom in if necessary, or stop following and show the whole world."""
        self.following, self.framing = not self.following, False
        self._zoom = max(self._zoom, _FOLLOWING_ZOOM) if self.following else 1.0

    def follow(self, target: Point, seconds: float) -> None:
        """Ease towards the world point `target`, if `following` is on."""
        if self.following:
            self._centre = self._centre.lerp(target, 1 - math.exp(-_FOLLOW_RATE * seconds))

    def frame(self, places: Floats, seconds: float) -> None:
        """Ease towards the closest view that shows all of `places`, if `framing` is on.

        `places` holds world points, with shape (points, 2).
        """
        if not (self.framing and len(places)) or self.room.width <= 1:  # not laid out yet
            return
        low, high = places.min(0), places.max(0)
        fits = (
            min(*self.room.size / (high - low + 2 * self.elbow_room), _TIGHTEST)
            / self._fitting_zoom
        )
        aim = _automatic_zoom(fits / _SLACK)
        self._could_zoom_for = self._could_zoom_for + seconds if aim > self._target_zoom else 0.0
        if self._could_zoom_for > _PATIENCE or fits < self._target_zoom:
            self._target_zoom = aim
        ease = 1 - math.exp(-_FRAME_EASE_RATE * seconds)
        offset = Vector2(((low + high) / 2).tolist()) - self._centre
        if (excess := offset.length() - _DEAD_ZONE * self.elbow_room) > 2:
            self._centre += offset.normalize() * excess * ease
        gap = self._target_zoom - self._zoom
        step = max(abs(gap) * ease, _SLOWEST_GLIDE * seconds)
        self._zoom = (
            self._target_zoom if step >= abs(gap) else self._zoom + math.copysign(step, gap)
        )

    @property
    def _fitting_zoom(self) -> float:
        return Camera.fitting(self._size(), self.room, MARGIN).zoom


def _automatic_zoom(most: float) -> float:
    """Return the largest automatic zoom that does not exceed `most`, but at least 1."""
    return max((zoom for zoom in _AUTOMATIC_ZOOMS if zoom <= most), default=1.0)


class PannableView(Widget):
    """A widget that shows a world by calling `paint`, and lets the player pan and zoom `viewport`.

    A click calls `click` with the world point under the mouse.
    """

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
