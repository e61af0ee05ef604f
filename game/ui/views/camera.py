"""The mapping between world coordinates and screen coordinates."""

from typing import NamedTuple

from pygame import FRect

from game.worlds.arena.units import Unit
from game.worlds.geometry import Point
from game.worlds.melee.state import MeleeUnit
from game.worlds.physics.solids import CrateState


class Camera(NamedTuple):
    """Shows part of a world in `rect`, with the world point `origin` at its top left.

    `zoom` is the number of layout units per world unit.
    """

    rect: FRect
    zoom: float
    origin: Point = (0.0, 0.0)

    @classmethod
    def on(cls, centre: Point, zoom: float, rect: FRect) -> "Camera":
        """Return a camera that shows the world point `centre` in the middle of `rect`."""
        return cls(rect, zoom, (centre[0] - rect.w / 2 / zoom, centre[1] - rect.h / 2 / zoom))

    @classmethod
    def fitting(cls, size: Point, rect: FRect, margin: float = 0.0) -> "Camera":
        """Return the closest camera that shows a whole world of this size, plus a `margin`."""
        zoom = min(max(rect.size[axis], 1) / (size[axis] + 2 * margin) for axis in (0, 1))
        return cls.on((size[0] / 2, size[1] / 2), zoom, rect)

    def showing(self, rect: FRect) -> "Camera":
        """Return a camera with the same mapping that covers another rectangle of the screen."""
        return Camera(rect, self.zoom, self.to_world(*rect.topleft))

    def aligned(self, step: float) -> "Camera":
        """Return a camera shifted sideways to draw the world's origin at a multiple of `step`."""
        x, _ = self.to_screen(0, 0)
        return self._replace(
            origin=(self.origin[0] + (x - round(x / step) * step) / self.zoom, self.origin[1])
        )

    def to_screen(self, x: float, y: float) -> Point:
        """Convert a world point to a screen point."""
        left, top = self.origin
        return self.rect.left + (x - left) * self.zoom, self.rect.top + (y - top) * self.zoom

    def to_world(self, x: float, y: float) -> Point:
        """Convert a screen point to a world point."""
        left, top = self.origin
        return left + (x - self.rect.left) / self.zoom, top + (y - self.rect.top) / self.zoom

    def area(self, x: float, y: float, width: float, height: float) -> FRect:
        """Convert a world rectangle to a screen rectangle."""
        return FRect(self.to_screen(x, y), (width * self.zoom, height * self.zoom))

    def place_of(self, unit: Unit | MeleeUnit | CrateState, blend: float) -> Point:
        """Return a unit's screen point, `blend` of the way from its last position to its latest."""
        x, y = unit.last_x, unit.last_y
        return self.to_screen(x + (unit.x - x) * blend, y + (unit.y - y) * blend)

    def beside(self, unit: Unit | MeleeUnit, at: Point, ahead: float, right: float) -> Point:
        """Return the screen point `ahead` and `right` (in world units) of a unit drawn at `at`."""
        x = ahead * unit.ahead_x - right * unit.ahead_y
        y = ahead * unit.ahead_y + right * unit.ahead_x
        return at[0] + x * self.zoom, at[1] + y * self.zoom
