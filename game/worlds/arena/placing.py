"""Chooses where a unit or a flag starts, within the scatter round its post in the level."""

import math

import numpy as np

from evolution.kernels import Floats, Table, kernel
from game.worlds.arena.tables import ArenaTables
from game.worlds.arena.units import FlagPlace
from game.worlds.geometry import Point, length
from game.worlds.physics.sightlines import crosses, touches
from game.worlds.pieces import CRATE_HALF, Enemy, Flag, ScatteredPoint, Spawn
from game.worlds.tactics.ground import pit_at
from game.worlds.world import NOBODY

_TRIES = 20
# Solid bodies start in a disc this many times as wide as one that they would just fill.
_CROWD_SPREAD = 1.7


def place_flag(tables: ArenaTables, flag: Flag, rng: np.random.Generator) -> Point:
    """Return a random place near a flag's post that is clear of walls and pits."""
    return _draw_place(tables, flag, flag.scatter, rng, False, NOBODY)


def place_unit(tables: ArenaTables, index: int, rng: np.random.Generator) -> Point:
    """Return a random place near a unit's post that is clear of walls and pits.

    A soldier's place is also in sight of the post. Where bodies are solid, the place is clear of
    the other bodies too, even if that takes a wider scatter.
    """
    plan, post = tables.plan, tables.plan.placements[index].post
    of_soldiers = isinstance(post, Spawn) or (isinstance(post, Enemy) and post.team is not None)
    scatter = post.scatter
    if plan.solid and of_soldiers and (crowd := plan.crowds[index]) > 1:
        scatter = max(scatter, _CROWD_SPREAD * plan.rules.radius * math.sqrt(crowd))
    return _draw_place(tables, post, scatter, rng, of_soldiers, index if plan.solid else NOBODY)


def _draw_place(
    tables: ArenaTables,
    post: ScatteredPoint,
    scatter: float,
    rng: np.random.Generator,
    of_soldiers: bool,
    solid_unit: int,
) -> Point:
    plan, rules = tables.plan, tables.plan.rules
    if not scatter:
        return _within(*map(float, (*post.at, *plan.level.size, rules.radius)))
    zone = *post.at, scatter, *plan.level.size, rules.radius, rules.wall_radius
    obstacles = plan.barriers.axes, plan.pits, tables.units, tables.crates
    square = of_soldiers and rules.grid_start
    draws = rng.random((_TRIES, 2))
    return _first_clear(draws, *obstacles, solid_unit, of_soldiers, square, *map(float, zone))


@kernel
def _first_clear(
    draws: Floats,
    barriers: Table,
    pits: Table,
    units: Table,
    crates: Table,
    solid_unit: int,
    in_sight: bool,
    square: bool,
    *zone: float,
) -> Point:
    """Turn each row of uniform `draws` into a place, and return the first place that is clear.

    The places lie in a disc, or with `square` at whole-number offsets in a square.
    """
    post_x, post_y, scatter, width, height, radius, wall_radius = zone
    post = FlagPlace(post_x, post_y)
    fallback = _within(post_x, post_y, width, height, radius)
    for draw in draws:
        angle, away = math.tau * draw[0], scatter * math.sqrt(draw[1])
        x, y = post_x + away * math.cos(angle), post_y + away * math.sin(angle)
        if square:
            x = post_x + math.floor(scatter * (2 * draw[0] - 1))
            y = post_y + math.floor(scatter * (2 * draw[1] - 1))
        hidden = in_sight and crosses(post, FlagPlace(x, y), barriers, wall_radius)
        inside = 0 < x < width and 0 < y < height and pit_at(pits, x, y) == NOBODY
        if inside and not (hidden or touches(barriers, x, y, radius)):
            if solid_unit == NOBODY or _is_free(units, crates, solid_unit, x, y, radius):
                return x, y
            fallback = x, y  # pymunk will push overlapping bodies apart
    return fallback


@kernel
def _within(x: float, y: float, width: float, height: float, margin: float) -> Point:
    return min(max(x, margin), width - margin), min(max(y, margin), height - margin)


@kernel
def _is_free(units: Table, crates: Table, index: int, x: float, y: float, radius: float) -> bool:
    """Return whether unit `index` could stand at (x, y) without touching a unit or a crate."""
    unit = units[index]
    for among in (unit.friends, unit.foes):
        for number in range(among.start, among.stop):
            other = units[number]
            if (
                number != index
                and other.health > 0
                and length(other.x - x, other.y - y) < 2 * radius
            ):
                return False
    for crate in crates[unit.field]:
        if length(crate.x - x, crate.y - y) < radius + 1.5 * CRATE_HALF:
            return False
    return True
