"""Casts rays against walls. A kernel discards rays that must miss, and pymunk casts the rest."""

import math
from collections.abc import Callable, Iterable
from functools import lru_cache, partial
from typing import Any, NamedTuple

import numpy as np
import pymunk
from numba.cpython.unsafe.numbers import trailing_zeros
from numba.extending import overload

from evolution.kernels import Floats, Ints, Row, Step, Table, kernel, row_dtype, table
from evolution.kernels.fusing import HeldCall
from game.worlds.geometry import Point, length
from game.worlds.levels import ArenaLevel
from game.worlds.physics import native
from game.worlds.physics.rays import RayCaster
from game.worlds.physics.walls import OUTER_WALLS, Capsule, capsules
from game.worlds.world import NOBODY

_single = np.float32
_SIMD_WIDTH = 16  # the most single-precision numbers that one instruction handles
_SIDES = 4  # of the box round a ray: left, top, right and bottom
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

    Its pymunk shapes are in no space and never change, so worlds and threads can share them.
    """

    def __init__(self, walls: Iterable[Capsule], address: int | None) -> None:
        body, distinct = pymunk.Body(body_type=pymunk.Body.STATIC), dict.fromkeys(walls)
        shapes = [pymunk.Segment(body, *wall) for wall in distinct]
        self._address, self._caster = address, RayCaster(shapes, address)
        self.axes = np.array(list(map(_axis_of, distinct)), row_dtype(WallAxis))

    def casting(self, units: Table, directions: Floats, reach: float) -> tuple[Step, Floats]:
        """Return a step that casts rays from `units`, and the array that the step fills.

        Each living unit casts a ray in each of `directions`, which come from `fan`. The array has
        shape (units × rays,), and holds the share of `reach` that is clear along each ray.
        """
        clear = np.ones(count := len(units) * len(directions))
        count += -count % _SIMD_WIDTH
        boxes, masks = np.zeros((_SIDES, count), _single), np.zeros(count, np.uint32)
        scratch = table(native.RayQuery, count), boxes, masks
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

    def touches_wall(self, point: Point, radius: float) -> bool:
        """Return whether a disc overlaps a wall."""
        return touches(self.axes, float(point[0]), float(point[1]), float(radius))

    def _cast_publicly(self, cast: Callable[..., int], clear: Floats) -> None:
        queries = table(native.RayQuery, len(clear))
        while (count := cast(queries, *self._caster.native)) > len(queries):
            queries = table(native.RayQuery, count)
        self._caster.cast(queries[:count], clear)


def _axis_of(wall: Capsule) -> WallAxis:
    (x, y), (end_x, end_y) = wall.start, wall.end
    span = math.hypot(end_x - x, end_y - y)
    return WallAxis(x, y, (end_x - x) / span, (end_y - y) / span, span, wall.radius)


def sightlines_of(walls: Iterable[Capsule], shared: bool = False) -> Sightlines:
    """Return the `Sightlines` of some walls. If they are `shared`, the last few are used again."""
    return (_recent if shared else Sightlines)(tuple(walls), native.query_address())


_recent = lru_cache(maxsize=4)(Sightlines)


def inner_sightlines(level: ArenaLevel) -> Sightlines:
    """Return `Sightlines` for a level's inner walls alone, for use without a world."""
    return sightlines_of(capsules(level)[OUTER_WALLS:])


@kernel
def touches(axes: Table, x: float, y: float, radius: float) -> bool:
    """Return whether a disc at (x, y) overlaps any wall in `axes`."""
    for axis in axes:
        near_x, near_y = nearest_on(axis, x, y)
        if (near_x - x) ** 2 + (near_y - y) ** 2 < (radius + axis.radius) ** 2:
            return True
    return False


@kernel
def nearest_on(axis: Row, x: float, y: float) -> Point:
    """Return the point of a wall's centre line that is nearest to (x, y)."""
    along = min(max((x - axis.x) * axis.along_x + (y - axis.y) * axis.along_y, 0.0), axis.length)
    return axis.x + along * axis.along_x, axis.y + along * axis.along_y


@kernel
def crosses(unit: Row, foe: Row, axes: Table, overhang: float) -> bool:
    """Return whether the line between two units cuts the centre line of any wall in `axes`.

    Each centre line is extended by `overhang` at both ends.
    """
    dx, dy = foe.x - unit.x, foe.y - unit.y
    for axis in axes:
        x, y = axis.x - unit.x, axis.y - unit.y
        skew = dx * axis.along_y - dy * axis.along_x
        # The crossing's share of the line, and its place along the wall, both times `scale`.
        sign, scale = math.copysign(1.0, skew), abs(skew)
        share, along = sign * (x * axis.along_y - y * axis.along_x), sign * (x * dy - y * dx)
        on_wall = (-overhang * scale < along) & (along < (axis.length + overhang) * scale)
        if on_wall & (share > 0.0) & (share < scale):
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
    boxes: Table,
    masks: Table,
    clear: Floats,
    queries: Table,
    address: int,
    shapes: Ints,
) -> int:
    """Cast each ray at the walls that it may hit, and write its clear share to `clear`.

    If `address` is 0, only list those casts in `queries`. Return the number of casts, even if they
    do not all fit. `rays`, `boxes` and `masks` are scratch arrays.
    """
    live, count = _lay_rays(units, directions, reach, rays, boxes), 0
    clear[:] = 1.0
    for first in range(0, len(axes), _MASK_BITS):
        _mark_near(boxes, axes[first : first + _MASK_BITS], masks[: live + -live % _SIMD_WIDTH])
        for place in range(live):
            ray, mask = rays[place], np.int64(masks[place])
            while mask:
                wall, mask = first + _lowest_bit(mask), mask & (mask - 1)
                span = reach or units[ray.ray // len(directions)].target_range
                if not _may_hit(ray, axes[wall], span):
                    continue
                ray.shape = wall
                if address:
                    native.run_queries(address, shapes, rays[place : place + 1], clear)
                elif count < len(queries):
                    queries[count] = ray
                count += 1
    return count


@kernel
def _lay_rays(units: Table, directions: Floats, reach: float, rays: Table, boxes: Table) -> int:
    """Write the rays of every living unit to `rays`, and return how many there are.

    `boxes` gets the box round each ray, in single precision, with a column for each.
    """
    live = 0
    for index, unit in enumerate(units):
        far = reach or unit.target_range
        for number in range(len(directions) if unit.health > 0 else 0):
            ray, ahead, right = rays[live], far * directions[number, 0], far * directions[number, 1]
            x = unit.x + ahead * unit.ahead_x - right * unit.ahead_y
            y = unit.y + ahead * unit.ahead_y + right * unit.ahead_x
            ray.ray, ray.end_x, ray.end_y = index * len(directions) + number, x, y
            ray.start_x, ray.start_y = unit.x, unit.y
            boxes[0, live], boxes[1, live] = min(unit.x, x), min(unit.y, y)
            boxes[2, live], boxes[3, live] = max(unit.x, x), max(unit.y, y)
            live += 1
    return live


@kernel
def _mark_near(boxes: Table, axes: Table, masks: Table) -> None:
    """Set a bit in each ray's mask for each wall in `axes` whose box overlaps the ray's.

    The inner loop has no branch, so that the processor can test many rays at once.
    """
    masks[:] = 0
    for bit, axis in enumerate(axes):
        end_x, end_y = axis.x + axis.length * axis.along_x, axis.y + axis.length * axis.along_y
        margin = axis.radius + _SLACK
        left, right = _single(min(axis.x, end_x) - margin), _single(max(axis.x, end_x) + margin)
        top, bottom = _single(min(axis.y, end_y) - margin), _single(max(axis.y, end_y) + margin)
        for ray in range(len(masks)):
            across = (boxes[0, ray] <= right) & (boxes[2, ray] >= left)
            down = (boxes[1, ray] <= bottom) & (boxes[3, ray] >= top)
            masks[ray] |= np.uint32(1 << bit) * np.uint32(across & down)


@kernel
def _may_hit(ray: Row, axis: Row, span: float) -> bool:
    """Return False if a ray of length `span` lies to one side of a wall, or the wall of the ray."""
    x, y, radius = ray.start_x - axis.x, ray.start_y - axis.y, axis.radius + _SLACK
    run_x, run_y = ray.end_x - ray.start_x, ray.end_y - ray.start_y
    off, nearing = y * axis.along_x - x * axis.along_y, run_y * axis.along_x - run_x * axis.along_y
    side = x * run_y - y * run_x  # which side of the ray's line the wall starts on
    other_side = side - axis.length * nearing
    return _overlaps(off, off + nearing, radius) & _overlaps(side, other_side, span * radius)


@kernel
def _overlaps(start: float, end: float, radius: float) -> bool:
    return (max(start, end) >= -radius) & (min(start, end) <= radius)


def _lowest_bit(mask: Any) -> int:
    """Return the index of the lowest bit that is set. In a kernel, that takes one instruction."""
    return (int(mask) & -int(mask)).bit_length() - 1


overload(_lowest_bit)(lambda mask: lambda mask: trailing_zeros(mask))
