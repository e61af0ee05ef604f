"""What an arena holds besides its walls: crates, pits, and the floor that closes in."""

import functools
import math
from typing import NamedTuple

import numpy as np

from evolution.kernels import Row, Table, kernel, row_dtype
from game.worlds.geometry import Point, as_seen_by, length
from game.worlds.levels import ArenaLevel
from game.worlds.physics.sightlines import nearest_on
from game.worlds.physics.walls import OUTER_WALLS
from game.worlds.pieces import CRATE_HALF, Pit
from game.worlds.world import NOBODY

CLOSES_FROM, CLOSED_AT = 0.4, 0.85
"""The shares of a lifetime at which the safe floor starts to shrink, and at which it is gone."""
_RIM = 50.0  # the width of floor that stays safe to the last beside a central pit


class PitBounds(NamedTuple):
    """A pit's sides."""

    left: float
    top: float
    right: float
    bottom: float


class Floor(NamedTuple):
    """The disc that is safe to stand on, in one field (one copy of the level)."""

    x: float
    y: float
    radius: float
    widest: float  # the radius before it closes, which reaches the arena's corners
    narrowest: float  # the radius just before it vanishes; above 0 if the centre is in a pit
    closes_from: float  # the age at which it starts to shrink; infinite if it never does
    closed_at: float  # the age at which no floor is safe any more
    age: int  # ticks since the floor was last reset


def pits_of(level: ArenaLevel) -> Table:
    """Return a table with a `PitBounds` for each of the level's pits."""
    return np.array([pit.bounds for pit in level.pit], row_dtype(PitBounds))


def floor_of(level: ArenaLevel, age: int = 0) -> Floor:
    """Return the level's floor as it is `age` ticks into a life."""
    (width, height), ticks = level.size, level.life_ticks if level.closes else math.inf
    radii = math.hypot(width, height) / 2, _narrowest(level.size, level.pit)
    closing = *radii, CLOSES_FROM * ticks, CLOSED_AT * ticks
    return Floor(width / 2, height / 2, _radius_at(age, *closing), *closing, age)


@functools.lru_cache(maxsize=64)
def _narrowest(size: Point, pits: tuple[Pit, ...]) -> float:
    """Return the radius at which the safe disc stops shrinking, so that it is never all pit."""
    radii = np.linspace(0, min(size) / 2, 100)
    rings = complex(*size) / 2 + np.outer(radii, np.exp(1j * np.linspace(0, math.tau, 65)))
    xs, ys, in_a_pit = rings.real, rings.imag, np.zeros(rings.shape, bool)
    for left, top, right, bottom in (pit.bounds for pit in pits):
        in_a_pit |= (left <= xs) & (xs <= right) & (top <= ys) & (ys <= bottom)
    nearest_floor = float(radii[in_a_pit.all(axis=1).argmin()])
    return nearest_floor + _RIM if nearest_floor else 0.0


@kernel
def close_in(floors: Table) -> None:
    """Age every floor by one tick, and shrink those that are closing."""
    for floor in floors:
        floor.age += 1
        floor.radius = _radius_at(
            floor.age, floor.widest, floor.narrowest, floor.closes_from, floor.closed_at
        )


@kernel
def _radius_at(
    age: int, widest: float, narrowest: float, closes_from: float, closed_at: float
) -> float:
    if age <= closes_from:
        return widest
    left_open = (closed_at - age) / (closed_at - closes_from)
    return max(widest * left_open, narrowest) if left_open > 0.0 else 0.0


@kernel
def from_pit(pit: Row, x: float, y: float) -> tuple[float, float]:
    """Return the vector from the nearest part of a pit to (x, y); (0, 0) if that is inside."""
    return x - min(max(x, pit.left), pit.right), y - min(max(y, pit.top), pit.bottom)


@kernel
def pit_at(pits: Table, x: float, y: float) -> int:
    """Return the index of the pit that contains (x, y), or NOBODY."""
    for index, pit in enumerate(pits):
        if pit.left <= x <= pit.right and pit.top <= y <= pit.bottom:
            return index
    return NOBODY


@kernel
def first_crate(
    crates: Table, start: Row, along_x: float, along_y: float, far: float
) -> tuple[int, float]:
    """Return the index of the first crate on a ray from `start`, and its distance.

    The ray runs along the unit vector (along_x, along_y) for the distance `far`. If it meets no
    crate, return NOBODY and `far`.
    """
    first = NOBODY
    for index, crate in enumerate(crates):
        dx, dy = crate.x - start.x, crate.y - start.y
        if abs(dx * along_y - dy * along_x) > 1.5 * CRATE_HALF or crate.sunk:
            continue
        # In the crate's frame, the line is inside while it is between both pairs of sides.
        u, v = as_seen_by(crate, start.x, start.y)
        du = along_x * crate.ahead_x + along_y * crate.ahead_y + 1e-12
        dv = along_y * crate.ahead_x - along_x * crate.ahead_y + 1e-12
        enters = max(-u / du - CRATE_HALF / abs(du), -v / dv - CRATE_HALF / abs(dv), 0.0)
        leaves = min(-u / du + CRATE_HALF / abs(du), -v / dv + CRATE_HALF / abs(dv))
        if enters < min(leaves, far):
            first, far = index, enters
    return first, far


@kernel
def nearest_shelter(unit: Row, walls: Table, crates: Table) -> tuple[float, float, float]:
    """Return (x, y, half the thickness) for the inner wall or crate that is nearest to `unit`.

    The point is a crate's centre, or the nearest point on a wall's centre line. If there is no wall
    or crate, all three numbers are 0.
    """
    x, y, half, least = 0.0, 0.0, 0.0, math.inf
    for wall in walls[OUTER_WALLS:]:
        at_x, at_y = nearest_on(wall, unit.x, unit.y)
        away = length(at_x - unit.x, at_y - unit.y)
        if away < least:
            x, y, half, least = at_x, at_y, wall.radius, away
    for crate in crates:
        away = length(crate.x - unit.x, crate.y - unit.y)
        if away < least and not crate.sunk:
            x, y, half, least = crate.x, crate.y, CRATE_HALF, away
    return x, y, half
