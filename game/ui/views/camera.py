"""The mapping between a world's units and the screen's."""

from typing import NamedTuple

from pygame import FRect

from game.worlds.arena.units import Unit
from game.worlds.geometry import Point
from game.worlds.melee.state import MeleeUnit
from game.worlds.physics.solids import CrateState


class Camera(NamedTuple):
    """Shows part of a world, whose point `origin` is at the top left of `rect`."""

    rect: FRect
    zoom: float
    origin: Point = (0.0, 0.0)

    @classmethod
    def on(cls, centre: Point, zoom: float, rect: FRect) -> "Camera":
        """With this point of the world in the middle."""
        return cls(rect, zoom, (centre[0] - rect.w / 2 / zoom, centre[1] - rect.h / 2 / zoom))

    @classmethod
    def fitting(cls, size: Point, rect: FRect, margin: float = 0.0) -> "Camera":
        """The whole of a world of this size and a `margin` round it, as large as fits."""
        zoom = min(max(rect.size[axis], 1) / (size[axis] + 2 * margin) for axis in (0, 1))
        return cls.on((size[0] / 2, size[1] / 2), zoom, rect)

    def showing(self, rect: FRect) -> "Camera":
        """The same mapping, over another part of the screen."""
        return Camera(rect, self.zoom, self.to_world(*rect.topleft))

    def aligned(self, step: float) -> "Camera":
        """Moved sideways, so that the world's origin is drawn at a multiple of `step`."""
        x, _ = self.to_screen(0, 0)
        return self._replace(
            origin=(self.origin[0] + (x - round(x / step) * step) / self.zoom, self.origin[1])
        )

    def to_screen(self, x: float, y: float) -> Point:
        """Where a point of the world is drawn."""
        left, top = self.origin
        return self.rect.left + (x - left) * self.zoom, self.rect.top + (y - top) * self.zoom

    def to_world(self, x: float, y: float) -> Point:
        """The point of the world that is drawn here."""
        left, top = self.origin
        return left + (x - self.rect.left) / self.zoom, top + (y - self.rect.top) / self.zoom

    def area(self, x: float, y: float, width: float, height: float) -> FRect:
        """Where a rectangle of the world is drawn."""
        return FRect(self.to_screen(x, y), (width * self.zoom, height * self.zoom))

    def place_of(self, unit: Unit | MeleeUnit | CrateState, blend: float) -> Point:
        """Where a unit is drawn, `blend` of the way from its last place to its present one."""
        x, y = unit.last_x, unit.last_y
        return self.to_screen(x + (unit.x - x) * blend, y + (unit.y - y) * blend)

    def beside(self, unit: Unit | MeleeUnit, at: Point, ahead: float, right: float) -> Point:
        """The screen point so many world units `ahead` and `right` of a unit drawn `at`."""
        x = ahead * unit.ahead_x - right * unit.ahead_y
        y = ahead * unit.ahead_y + right * unit.ahead_x
        return at[0] + x * self.zoom, at[1] + y * self.zoom
