"""Casts rays against walls. A kernel discards rays that must miss, and pymunk casts the rest."""

import math
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pymunk

from evolution.kernels import Floats, Ints, Row, Step, Table, kernel, row_dtype, table
from evolution.kernels.fusing import HeldCall
from game.worlds.geometry import Point, length
from game.worlds.levels import ArenaLevel
from game.worlds.physics import native
from game.worlds.physics.rays import RayCaster
from game.worlds.physics.walls import OUTER_WALLS, Capsule, WallShapes, capsules
from game.worlds.world import NOBODY

_EVERYTHING = pymunk.ShapeFilter()
_single = np.float32
_SIMD_WIDTH = 16  # the most single-precision numbers that one instruction handles
_ROUGH_ROWS = 5  # a ray in single precision: its start (x, y), its extent (x, y) and its length
_MASK_BITS = 32  # how many walls one ray's bit mask covers
_SLACK = 0.1  # added to a wall's radius, to cover the rounding of single precision


class WallAxis(NamedTuple):
    """A wall's centre line, which runs from (x, y) for `length` along a unit vector."""

    x: float
    y: float
    along_x: float
    along_y: float
    length: float
    radius: float


def fan(degrees: Iterable[float]) -> Floats:
    """Return ray directions for angles to the right of a heading, as (rays, 2): ahead and right."""
    radians = np.radians(list(degrees))
    return np.column_stack([np.cos(radians), np.sin(radians)])


STRAIGHT_AHEAD = fan([0])
TO_TARGET = 0.0
"""The special `reach` that makes each unit's rays as long as its own `target_range`."""


class Sightlines:
    """Answers questions about what a set of walls hides.

    It has a pymunk space of its own, where no moving body slows a query.
    """

    def __init__(self, walls: Iterable[Capsule]) -> None:
        self._space, self._address = pymunk.Space(), native.query_address()
        shapes = WallShapes(self._space)
        shapes.update(walls)
        self._caster = RayCaster([shape for [shape] in shapes.shapes.values()], self._address)
        self.axes = np.array(list(map(_axis_of, shapes.shapes)), row_dtype(WallAxis))

    def casting(self, units: Table, directions: Floats, reach: float) -> tuple[Step, Floats]:
        """Return a step that casts rays from `units`, and the array that the step fills.

        Each living unit casts a ray in each of `directions`, which come from `fan`. The array has
        shape (units × rays,), and holds the share of `reach` that is clear along each ray.
        """
        clear = np.ones(count := len(units) * len(directions))
        count += -count % _SIMD_WIDTH
        rough, masks = np.zeros((_ROUGH_ROWS, count), _single), np.zeros(count, np.uint32)
        scratch = table(native.RayQuery, count), rough, masks
        rays, caster = (units, directions, float(reach), self.axes, *scratch, clear), self._caster
        if self._address is None:
            return partial(self._cast_publicly, partial(_cast, *rays), clear), clear
        return HeldCall.of(caster, _cast, *rays, table(native.RayQuery, 0), *caster.native), clear

    def cast(self, units: Table, directions: Floats, reach: float) -> Floats:
        """Cast rays once, and return the array of clear shares that `casting` describes."""
        step, clear = self.casting(units, directions, reach)
        step()
        return clear

    def spotting(self, units: Table, reach: float = math.inf) -> tuple[list[Step], Ints]:
        """Return the steps that find each unit's nearest visible foe, and the array they fill.

        The array has shape (units,). It holds NOBODY for a unit that sees no foe within `reach`.
        """
        foes, sights = np.zeros(len(units), np.int64), np.zeros_like(units)
        cast, clear = self.casting(sights, STRAIGHT_AHEAD, TO_TARGET)
        lay = partial(_sight_foes, units, self.axes, foes, sights)
        return [lay, cast, partial(_drop_hidden, foes, sights, clear, reach)], foes

    def blocked(self, start: Point, end: Point) -> bool:
        """Return whether a wall lies between two points."""
        return self._space.segment_query_first(start, end, 0.0, _EVERYTHING) is not None

    def touches_wall(self, point: Point, radius: float) -> bool:
        """Return whether a disc overlaps a wall."""
        return self._space.point_query_nearest(point, radius, _EVERYTHING) is not None

    def _cast_publicly(self, cast: Callable[..., int], clear: Floats) -> None:
        queries = table(native.RayQuery, len(clear))
        while (count := cast(queries, *self._caster.native)) > len(queries):
            queries = table(native.RayQuery, count)
        self._caster.cast(queries[:count], clear)


def _axis_of(wall: Capsule) -> WallAxis:
    (x, y), (end_x, end_y) = wall.start, wall.end
    span = math.hypot(end_x - x, end_y - y)
    return WallAxis(x, y, (end_x - x) / span, (end_y - y) / span, span, wall.radius)


def inner_sightlines(level: ArenaLevel) -> Sightlines:
    """Return `Sightlines` for a level's inner walls alone, for use without a world."""
    return Sightlines(capsules(level)[OUTER_WALLS:])


@kernel
def crosses(unit: Row, foe: Row, axes: Table, overhang: float) -> bool:
    """Return whether the line between two units cuts the centre line of any wall in `axes`.

    Each centre line is extended by `overhang` at both ends.
    """
    dx, dy = foe.x - unit.x, foe.y - unit.y
    for axis in axes:
        x, y = axis.x - unit.x, axis.y - unit.y
        skew = dx * axis.along_y - dy * axis.along_x
        if skew == 0.0:
            continue
        share, along = (x * axis.along_y - y * axis.along_x) / skew, (x * dy - y * dx) / skew
        if 0.0 < share < 1.0 and -overhang < along < axis.length + overhang:
            return True
    return False


@kernel
def _sight_foes(units: Table, axes: Table, foes: Ints, sights: Table) -> None:
    """Write to `foes` each unit's nearest foe that a quick test does not find hidden.

    Each row of `sights` becomes the ray to that foe, for pymunk to check exactly.
    """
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
def _drop_hidden(foes: Ints, sights: Table, clear: Floats, reach: float) -> None:
    for index in range(len(foes)):
        if clear[index] < 1.0 or sights[index].target_range > reach:
            foes[index] = NOBODY


@kernel
def _cast(
    units: Table,
    directions: Floats,
    reach: float,
    axes: Table,
    rays: Table,
    rough: Table,
    masks: Table,
    clear: Floats,
    queries: Table,
    address: int,
    shapes: Ints,
) -> int:
    """Cast each ray at the walls that it may hit, and write its clear share to `clear`.

    If `address` is 0, only list those casts in `queries`. Return the number of casts, even if they
    do not all fit. `rays`, `rough` and `masks` are scratch arrays.
    """
    live, count = _lay_rays(units, directions, reach, rays, rough), 0
    clear[:] = 1.0
    for first in range(0, len(axes), _MASK_BITS):
        _mark_near(rough, axes[first : first + _MASK_BITS], masks[: live + -live % _SIMD_WIDTH])
        for place in range(live):
            ray, mask = rays[place], np.int64(masks[place])
            while mask:
                lowest = mask & -mask
                ray.shape, mask = first + int(math.log2(lowest)), mask - lowest
                if address:
                    native.run_queries(address, shapes, rays[place : place + 1], clear)
                elif count < len(queries):
                    queries[count] = ray
                count += 1
    return count


@kernel
def _lay_rays(units: Table, directions: Floats, reach: float, rays: Table, rough: Table) -> int:
    """Write the rays of every living unit to `rays`, and return how many there are.

    `rough` gets a single-precision copy of them, with a column for each ray.
    """
    live = 0
    for index, unit in enumerate(units):
        far = reach or unit.target_range
        for number in range(len(directions) if unit.health > 0 else 0):
            ray, ahead, right = rays[live], far * directions[number, 0], far * directions[number, 1]
            x = unit.x + ahead * unit.ahead_x - right * unit.ahead_y
            y = unit.y + ahead * unit.ahead_y + right * unit.ahead_x
            ray.ray, ray.end_x, ray.end_y = index * len(directions) + number, x, y
            ray.start_x, ray.start_y = rough[0, live], rough[1, live] = unit.x, unit.y
            rough[2, live], rough[3, live], rough[4, live] = x - unit.x, y - unit.y, far
            live += 1
    return live


@kernel
def _mark_near(rough: Table, axes: Table, masks: Table) -> None:
    """Set a bit in each ray's mask for each wall in `axes` that the ray may hit.

    The inner loop has no branch, so that the processor can test many rays at once.
    """
    masks[:] = 0
    for bit, axis in enumerate(axes):
        x, y, radius = _single(axis.x), _single(axis.y), _single(axis.radius + _SLACK)
        along_x, along_y, span = _single(axis.along_x), _single(axis.along_y), _single(axis.length)
        for ray in range(len(masks)):
            # In the wall's frame: u runs along it, and v across it.
            dx, dy = rough[0, ray] - x, rough[1, ray] - y
            run_x, run_y, width = rough[2, ray], rough[3, ray], rough[4, ray] * radius
            u, v = dx * along_x + dy * along_y, dy * along_x - dx * along_y
            du, dv = run_x * along_x + run_y * along_y, run_y * along_x - run_x * along_y
            side = u * dv - v * du  # which side of the ray's line the wall starts on
            near = (
                _overlaps(v, v + dv, -radius, radius)
                & _overlaps(u, u + du, -radius, span + radius)
                & _overlaps(side, side - span * dv, -width, width)
            )
            masks[ray] |= np.uint32(1 << bit) * np.uint32(near)


@kernel
def _overlaps(start: Any, end: Any, low: Any, high: Any) -> Any:
    return ((start >= low) | (end >= low)) & ((start <= high) | (end <= high))
