"""Feelers that point at the flag: whether a wall is in the way, and where there is an opening.

They reach no farther than the wall rays and know nothing of the walk, so they lead into dead ends.
"""

import math
from functools import partial

from evolution.kernels import Floats, Step, Table, kernel
from game.worlds.arena.tables import ArenaTables
from game.worlds.arena.units import nearest_flag
from game.worlds.geometry import length
from game.worlds.physics.sightlines import STRAIGHT_AHEAD, fan

_ASIDE = fan(side * degrees for degrees in range(30, 180, 30) for side in (1, -1))


def reading_ways(arena: ArenaTables, reach: float, out: Floats) -> list[Step]:
    """Write 1 if the way is blocked within `reach`, and the sine of the open way's bearing."""
    units, sights = arena.units, arena.sights[: len(out)]
    cast_straight, straight = arena.plan.barriers.casting(sights, STRAIGHT_AHEAD, reach)
    cast_aside, aside = arena.plan.barriers.casting(sights, _ASIDE, reach)
    return [
        partial(_face_flags, units, arena.flags, sights),
        cast_straight,
        partial(_look_straight, units, sights, straight, reach, out),
        cast_aside,
        partial(_look_aside, units, sights, aside, _ASIDE, out),
    ]


@kernel
def _face_flags(units: Table, flags: Table, sights: Table) -> None:
    for index, sight in enumerate(sights):
        unit = units[index]
        flag = flags[nearest_flag(unit, flags)]
        away = max(length(flag.x - unit.x, flag.y - unit.y), 1e-9)
        sight.x, sight.y, sight.health, sight.target_range = unit.x, unit.y, unit.health, away
        sight.ahead_x, sight.ahead_y = (flag.x - unit.x) / away, (flag.y - unit.y) / away


@kernel
def _look_straight(units: Table, sights: Table, clear: Floats, reach: float, out: Floats) -> None:
    """Only the sights that are blocked stay standing, for the rays aside."""
    for index, sight in enumerate(sights):
        unit, blocked = units[index], clear[index] * reach < min(sight.target_range, reach)
        right = sight.ahead_y * unit.ahead_x - sight.ahead_x * unit.ahead_y
        out[index, 0], out[index, 1], sight.health = blocked, 0.0 if blocked else right, blocked


@kernel
def _look_aside(units: Table, sights: Table, clear: Floats, rays: Floats, out: Floats) -> None:
    """Take the clear ray that best suits both the flag and the heading, so as not to dither."""
    for index, sight in enumerate(sights):
        unit, best = units[index], -math.inf
        ahead = sight.ahead_x * unit.ahead_x + sight.ahead_y * unit.ahead_y
        right = sight.ahead_y * unit.ahead_x - sight.ahead_x * unit.ahead_y
        for ray in range(len(rays) if sight.health else 0):
            along, across = rays[ray, 0], rays[ray, 1]
            merit = along + ahead * along - right * across
            if clear[index * len(rays) + ray] >= 1.0 and merit > best:
                best, out[index, 1] = merit, right * along + ahead * across
