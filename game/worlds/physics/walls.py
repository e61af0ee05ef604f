"""A level's walls as pymunk shapes."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import pymunk

from game.worlds.geometry import Point
from game.worlds.levels import ArenaLevel

# The outer walls are so thick that a wall dragged over a soldier cannot squeeze it out of them.
OUTER_RADIUS = 50.0
OUTER_WALLS = 4
"""The number of outer walls. They come first in a list of walls."""


class Capsule(NamedTuple):
    """A wall, as the ends of its centre line and half its thickness."""

    start: Point
    end: Point
    radius: float


def capsules(level: ArenaLevel) -> list[Capsule]:
    """Return the outer walls, whose faces are the edges of the arena, and then the inner walls."""
    rules = level.rule_set
    (width, height), out = level.size, OUTER_RADIUS - rules.edge
    corners = [(-out, -out), (width + out, -out), (width + out, height + out), (-out, height + out)]
    outer = [Capsule(corners[i - 1], corners[i], OUTER_RADIUS) for i in range(OUTER_WALLS)]
    return outer + [Capsule(wall.start, wall.end, rules.wall_radius) for wall in level.wall]


class WallShapes:
    """The pymunk shapes of some walls, with one copy at each of `offsets` in a space."""

    def __init__(self, space: pymunk.Space, offsets: Sequence[Point]) -> None:
        self._space = space
        # pymunk adds the static body on first use, which must happen before a `BodyPool` is made.
        self._body = space.static_body
        self._offsets = [pymunk.Vec2d(*offset) for offset in offsets]
        self.shapes: dict[Capsule, list[pymunk.Segment]] = {}

    def update(self, walls: Iterable[Capsule]) -> None:
        """Make the space hold exactly `walls`, touching only those that changed."""
        wanted = dict.fromkeys(walls)
        for wall in (gone := [wall for wall in self.shapes if wall not in wanted]):
            for shape in self.shapes.pop(wall):
                self._space.remove(shape)
                shape.body = None  # otherwise the body would keep the shape alive
        if gone:
            self._space.step(0)  # moves nothing, but pymunk frees removed shapes only in a step
        for wall in wanted:
            if wall not in self.shapes:
                self.shapes[wall] = [
                    pymunk.Segment(self._body, offset + wall.start, offset + wall.end, wall.radius)
                    for offset in self._offsets
                ]
                self._space.add(*self.shapes[wall])
