"""Rays against walls. A kernel discards those that can hit nothing, and pymunk casts the rest."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pymunk

from evolution.kernels import Floats, Ints, Row, Table, kernel, row_dtype, table
from game.worlds.geometry import Point, length
from game.worlds.physics import native
from game.worlds.physics.rays import RayCaster
from game.worlds.physics.walls import Capsule, WallShapes
from game.worlds.world import NOBODY

_EVERYTHING = pymunk.ShapeFilter()


class WallAxis(NamedTuple):
    """A wall in its own frame: it runs from (x, y) for `length` along a unit vector."""

    x: float
    y: float
    along_x: float
    along_y: float
    length: float
    radius: float


def fan(degrees: Iterable[float]) -> Floats:
    """(rays, 2): how far each direction points ahead and to the right."""
    radians = np.radians(list(degrees))
    return np.column_stack([np.cos(radians), np.sin(radians)])


STRAIGHT_AHEAD = fan([0])


class Sightlines:
    """Answers what walls hide. It has a space of its own, where no moving body slows a query."""

    def __init__(self) -> None:
        self._space = pymunk.Space()
        self._walls = WallShapes(self._space)
        self._address = native.query_address()
        self._queries = table(native.Query, 0)
        self.set_walls([])

    def set_walls(self, walls: Iterable[Capsule]) -> None:
        """Replace the walls."""
        self._walls.update(walls)
        self._caster = RayCaster([shape for [shape] in self._walls.shapes.values()], self._address)
        self.axes = np.array(list(map(_axis_of, self._walls.shapes)), row_dtype(WallAxis))

    def cast(self, units: Table, directions: Floats, reach: float) -> Floats:
        """(units × rays,): the share of `reach` that is clear along each unit's `fan` of rays."""
        clear, queries = np.empty(len(units) * len(directions)), self._queries
        count = _cast(units, directions, reach, self.axes, queries, clear, *self._caster.native)
        if count > len(queries):
            self._queries = table(native.Query, 2 * count)
            return self.cast(units, directions, reach)
        if count and self._address is None:
            self._caster.cast(queries[:count], clear)
        return clear

    def nearest_in_sight(self, units: Table, reach: float) -> Ints:
        """(units,): each one's nearest foe that no wall hides, or NOBODY."""
        foes, sights = np.empty(len(units), np.int64), np.zeros_like(units)
        _sight_foes(units, self.axes, foes, sights)
        clear = self.cast(sights, STRAIGHT_AHEAD, reach)
        return np.where(clear * reach < sights["target_range"], NOBODY, foes)

    def blocked(self, start: Point, end: Point) -> bool:
        """Whether a wall lies between two points."""
        return self._space.segment_query_first(start, end, 0.0, _EVERYTHING) is not None

    def touches_wall(self, point: Point, radius: float) -> bool:
        """Whether a disc overlaps a wall."""
        return self._space.point_query_nearest(point, radius, _EVERYTHING) is not None


def _axis_of(wall: Capsule) -> WallAxis:
    (x, y), (end_x, end_y) = wall.start, wall.end
    span = math.hypot(end_x - x, end_y - y)
    return WallAxis(x, y, (end_x - x) / span, (end_y - y) / span, span, wall.radius)


@kernel
def _misses(start: float, end: float, low: float, high: float) -> bool:
    return (start < low and end < low) or (start > high and end > high)


@kernel
def crosses(unit: Row, foe: Row, axes: Table, overhang: float) -> bool:
    """Whether the line between two units cuts a wall's middle line, drawn longer at both ends."""
    dx, dy = foe.x - unit.x, foe.y - unit.y
    for axis in axes:
        x, y = axis.x - unit.x, axis.y - unit.y
        skew = dx * axis.along_y - dy * axis.along_x
        if skew == 0.0:
            continue
        way, along = (x * axis.along_y - y * axis.along_x) / skew, (x * dy - y * dx) / skew
        if 0.0 < way < 1.0 and -overhang < along < axis.length + overhang:
            return True
    return False


@kernel
def _sight_foes(units: Table, axes: Table, foes: Ints, sights: Table) -> None:
    """Find each unit's nearest foe that is not plainly hidden, and lay a ray to it for pymunk."""
    for index, unit in enumerate(units):
        foes[index], least, sight = NOBODY, math.inf, sights[index]
        for other in range(unit.foes.start, unit.foes.stop if unit.health > 0 else 0):
            foe = units[other]
            away = max(length(foe.x - unit.x, foe.y - unit.y), 1e-9)
            if away < least and foe.health > 0 and not crosses(unit, foe, axes, 0.0):
                foes[index], least = other, away
                sight.x, sight.y, sight.health, sight.target_range = unit.x, unit.y, 1, away
                sight.ahead_x, sight.ahead_y = (foe.x - unit.x) / away, (foe.y - unit.y) / away


@kernel
def _cast(
    units: Table,
    directions: Floats,
    reach: float,
    axes: Table,
    queries: Table,
    clear: Floats,
    address: int,
    shapes: Ints,
) -> int:
    """`_shortlist`, and in the same call the queries too, if there is an `address` for them."""
    count = _shortlist(units, directions, reach, axes, queries, clear)
    if address:
        native.run_queries(address, shapes, queries[:count], clear)
    return count


@kernel
def _shortlist(
    units: Table, directions: Floats, reach: float, axes: Table, queries: Table, clear: Floats
) -> int:
    """List the rays that may hit each wall. Returns how many there are, even if they do not fit."""
    clear[:] = 1.0
    count = 0
    for index, unit in enumerate(units):
        if unit.health <= 0:
            continue
        for wall, axis in enumerate(axes):
            # In the plank's frame: u runs along it, and v across it.
            dx, dy = unit.x - axis.x, unit.y - axis.y
            u, v = dx * axis.along_x + dy * axis.along_y, dy * axis.along_x - dx * axis.along_y
            margin = reach + axis.radius
            if abs(v) > margin or u < -margin or u > axis.length + margin:
                continue
            ahead_u = unit.ahead_x * axis.along_x + unit.ahead_y * axis.along_y
            ahead_v = unit.ahead_y * axis.along_x - unit.ahead_x * axis.along_y
            for ray in range(len(directions)):
                ahead, right = reach * directions[ray, 0], reach * directions[ray, 1]
                du, dv = ahead * ahead_u - right * ahead_v, ahead * ahead_v + right * ahead_u
                if _misses(v, v + dv, -axis.radius, axis.radius):
                    continue
                # Both ends of the plank on one side of the ray's line.
                start_side, width = u * dv - v * du, reach * axis.radius
                if _misses(start_side, start_side - axis.length * dv, -width, width):
                    continue
                if count < len(queries):
                    query = queries[count]
                    query.ray, query.shape = index * len(directions) + ray, wall
                    query.start_x, query.start_y = unit.x, unit.y
                    query.end_x = unit.x + ahead * unit.ahead_x - right * unit.ahead_y
                    query.end_y = unit.y + ahead * unit.ahead_y + right * unit.ahead_x
                count += 1
    return count
