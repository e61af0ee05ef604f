"""Chooses where a unit or a flag starts, within the scatter round its post in the level."""

import math

import numpy as np

from evolution.kernels import Table, kernel
from game.worlds.arena.tables import ArenaTables
from game.worlds.geometry import Point, length
from game.worlds.pieces import CRATE_HALF, Enemy, ScatteredPoint, Spawn

_TRIES = 20
# Solid bodies start in a disc this many times as wide as one that they would just fill.
_CROWD_SPREAD = 1.7


def draw_place(
    tables: ArenaTables, post: ScatteredPoint, rng: np.random.Generator, unit: int | None = None
) -> Point:
    """Return a random place near `post` that is clear of walls and pits.

    The place is for the unit with index `unit`, or for a flag if that is None. A soldier's place is
    also in sight of the post. Where bodies are solid, a unit's place is clear of the other bodies
    too, even if that takes a wider scatter.
    """
    plan, level = tables.plan, tables.plan.level
    (width, height), (x, y), margin = level.size, post.at, plan.rules.radius
    solid = unit if plan.solid else None
    of_soldiers = isinstance(post, Spawn) or (isinstance(post, Enemy) and post.team is not None)
    scatter, barriers = post.scatter, plan.barriers
    if solid is not None and of_soldiers and (crowd := _crowd_at(tables, solid)) > 1:
        scatter = max(scatter, _CROWD_SPREAD * margin * math.sqrt(crowd))
    fallback = min(max(x, margin), width - margin), min(max(y, margin), height - margin)
    for _ in range(_TRIES if scatter else 0):
        angle = math.tau * rng.random()
        away = scatter * math.sqrt(rng.random())
        place = x + away * math.cos(angle), y + away * math.sin(angle)
        if of_soldiers and plan.rules.grid_start:
            dx, dy = np.floor(rng.uniform(-scatter, scatter, 2)).tolist()
            place = x + dx, y + dy
        if not (0 < place[0] < width and 0 < place[1] < height):
            continue
        hidden = of_soldiers and barriers.blocked(post.at, place)
        if hidden or barriers.touches_wall(place, margin) or level.pit_at(place):
            continue
        if solid is None or _is_free(tables.units, tables.crates, solid, *place, margin):
            return place
        fallback = place  # pymunk will push overlapping bodies apart
    return fallback


def _crowd_at(tables: ArenaTables, index: int) -> int:
    """Count the units on the field of unit `index` that start from the same post as it does."""
    plan, friends = tables.plan, slice(*tables.units["friends"].item(index))
    if not plan.grouping.own_enemies and index < plan.split:
        friends = slice(plan.split)
    return sum(each.post is plan.placements[index].post for each in plan.placements[friends])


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
