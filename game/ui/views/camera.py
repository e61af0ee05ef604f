"""The mapping between a world's units and the screen's."""

from typing import NamedTuple

from pygame import FRect

from game.worlds.arena.units import Unit
from game.worlds.geometry import Point
from game.worlds.melee.state import MeleeUnit
from game.worlds.physics.solids import CrateState


class Camera(NamedTuple):
    """Shows part of a world, whose corner `origin` is at the top left of `rect`."""

    rect: FRect
    zoom: float
    origin: Point = (0.0, 0.0)

    @classmethod
    def fitting(cls, size: Point, room: FRect) -> "Camera":
        """The whole of a world of this size, as large as fits."""
        zoom = min(room.width / size[0], room.height / size[1])
        rect = FRect(0, 0, size[0] * zoom, size[1] * zoom)
        rect.center = room.center
        return cls(rect, zoom)

    def to_screen(self, x: float, y: float) -> Point:
        """Where a point of the world is drawn."""
        left, top = self.origin
        return self.rect.left + (x - left) * self.zoom, self.rect.top + (y - top) * self.zoom

    def to_world(self, x: float, y: float) -> Point:
        """The point of the world that is drawn here."""
        left, top = self.origin
        return left + (x - self.rect.left) / self.zoom, top + (y - self.rect.top) / self.zoom

    def place_of(self, unit: Unit | MeleeUnit | CrateState, blend: float) -> Point:
        """Where a unit is drawn, `blend` of the way from its last place to its present one."""
        x, y = unit.last_x, unit.last_y
        return self.to_screen(x + (unit.x - x) * blend, y + (unit.y - y) * blend)

    def beside(self, unit: Unit | MeleeUnit, at: Point, ahead: float, right: float) -> Point:
        """The screen point so many world units `ahead` and `right` of a unit drawn `at`."""
        x = ahead * unit.ahead_x - right * unit.ahead_y
        y = ahead * unit.ahead_y + right * unit.ahead_x
        return at[0] + x * self.zoom, at[1] + y * self.zoom
