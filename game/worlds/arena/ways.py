"""Feelers that point at the flag: whether a wall is in the way, and where there is an opening.

They reach no farther than the wall rays and know nothing of the walk, so they lead into dead ends.
"""

import math
from typing import TYPE_CHECKING

from evolution.kernels import Floats, Table, kernel
from game.worlds.arena.units import nearest_flag
from game.worlds.geometry import length
from game.worlds.physics.sightlines import STRAIGHT_AHEAD, fan

if TYPE_CHECKING:
    from game.worlds.arena.world import ArenaWorld

_ASIDE = fan(side * degrees for degrees in range(30, 180, 30) for side in (1, -1))


def read_ways(arena: "ArenaWorld", reach: float, out: Floats) -> None:
    """Write 1 if the way is blocked within `reach`, and the sine of the open way's bearing."""
    units, sights, cast = arena.units, arena.sights[: len(out)], arena.barriers.cast
    _face_flags(units, arena.flags, sights)
    if _look_straight(units, sights, cast(sights, STRAIGHT_AHEAD, reach), reach, out):
        _look_aside(units, sights, cast(sights, _ASIDE, reach), _ASIDE, out)


@kernel
def _face_flags(units: Table, flags: Table, sights: Table) -> None:
    for index, sight in enumerate(sights):
        unit = units[index]
        flag = flags[nearest_flag(unit, flags)]
        away = max(length(flag.x - unit.x, flag.y - unit.y), 1e-9)
        sight.x, sight.y, sight.health, sight.target_range = unit.x, unit.y, unit.health, away
        sight.ahead_x, sight.ahead_y = (flag.x - unit.x) / away, (flag.y - unit.y) / away


@kernel
def _look_straight(units: Table, sights: Table, clear: Floats, reach: float, out: Floats) -> bool:
    """Only the sights that are blocked stay standing, for the rays aside. True if any does."""
    any_blocked = False
    for index, sight in enumerate(sights):
        unit, blocked = units[index], clear[index] * reach < min(sight.target_range, reach)
        right = sight.ahead_y * unit.ahead_x - sight.ahead_x * unit.ahead_y
        out[index, 0], out[index, 1], sight.health = blocked, 0.0 if blocked else right, blocked
        any_blocked |= blocked
    return any_blocked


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
