"""The `way` senses: whether a wall blocks the way to the flag, and where there is an opening.

They reach no farther than the wall rays and do no path-finding, so they can lead into dead ends.
"""

import math
from functools import partial

from evolution.kernels import Floats, Step, Table, kernel
from game.worlds.arena.tables import ArenaTables
from game.worlds.arena.units import nearest_flag
from game.worlds.geometry import length
from game.worlds.physics.sightlines import STRAIGHT_AHEAD, fan

_ASIDE = fan(side * degrees for degrees in range(30, 180, 30) for side in (1, -1))


def reading_ways(tables: ArenaTables, reach: float, out: Floats) -> list[Step]:
    """Return the steps that fill `out`, whose shape is (units, 2).

    The first column is 1 if the straight way to the flag is blocked within `reach`. The second is
    the sine of the bearing of an open way.
    """
    units, sights = tables.units, tables.sights[: len(out)]
    cast_straight, straight = tables.plan.barriers.casting(sights, STRAIGHT_AHEAD, reach)
    cast_aside, aside = tables.plan.barriers.casting(sights, _ASIDE, reach)
    return [
        partial(_face_flags, units, tables.flags, sights),
        cast_straight,
        partial(_look_straight, units, sights, straight, reach, out),
        cast_aside,
        partial(_look_aside, units, sights, aside, _ASIDE, out),
    ]


@kernel
def _face_flags(units: Table, flags: Table, sights: Table) -> None:
    """Make each row of `sights` a ray from its unit to that unit's flag."""
    for index, sight in enumerate(sights):
        unit = units[index]
        flag = flags[nearest_flag(unit, flags)]
        away = max(length(flag.x - unit.x, flag.y - unit.y), 1e-9)
        sight.x, sight.y, sight.health, sight.target_range = unit.x, unit.y, unit.health, away
        sight.ahead_x, sight.ahead_y = (flag.x - unit.x) / away, (flag.y - unit.y) / away


@kernel
def _look_straight(units: Table, sights: Table, clear: Floats, reach: float, out: Floats) -> None:
    """Write the senses for the straight way to the flag.

    A sight whose way is clear gets health 0, so that rays are cast aside only for the blocked ones.
    """
    for index, sight in enumerate(sights):
        unit, blocked = units[index], clear[index] * reach < min(sight.target_range, reach)
        right = sight.ahead_y * unit.ahead_x - sight.ahead_x * unit.ahead_y
        out[index, 0], out[index, 1], sight.health = blocked, 0.0 if blocked else right, blocked


@kernel
def _look_aside(units: Table, sights: Table, clear: Floats, rays: Floats, out: Floats) -> None:
    """For each blocked unit, write the sine of the bearing of the best clear ray.

    The best ray is close to both the flag's direction and the heading, so the unit does not dither.
    """
    for index, sight in enumerate(sights):
        unit, best = units[index], -math.inf
        ahead = sight.ahead_x * unit.ahead_x + sight.ahead_y * unit.ahead_y
        right = sight.ahead_y * unit.ahead_x - sight.ahead_x * unit.ahead_y
        for ray in range(len(rays) if sight.health else 0):
            along, across = rays[ray, 0], rays[ray, 1]
            merit = along + ahead * along - right * across
            if clear[index * len(rays) + ray] >= 1.0 and merit > best:
                best, out[index, 1] = merit, right * along + ahead * across
