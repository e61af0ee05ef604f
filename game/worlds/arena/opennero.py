"""The senses of OpenNERO's soldiers, so that imported teams behave as they were trained to.

`nero2011.N` is input N of a two-output network, and `nero2014.N` of a four-output one. OpenNERO's
y axis points up and ours down, so its soldiers play here as their own mirror images.
"""

import math
from collections.abc import Callable
from functools import partial

from evolution.kernels import Floats, Step, Table, kernel
from game.worlds.arena.tables import ArenaTables
from game.worlds.arena.units import centre_of
from game.worlds.geometry import angle_of, as_seen_by, length
from game.worlds.physics.sightlines import fan
from game.worlds.world import NOBODY

_RAYS = fan([90, 45, 0, -45, -90])
_RAY_LENGTH = 50.0
_RADAR_RANGE = 300.0
_SECTORS = tuple(
    (math.radians(a), math.radians(b)) for a, b in [(12, 90), (-3, 18), (-18, 3), (-90, -12)]
)
_REAR = math.radians(87)
_ON_TARGET = math.tan(math.radians(2))


@kernel
def _add_to_radar(ahead: float, right: float, out: Floats) -> None:
    """Add one object to a radar's five sectors, which overlap."""
    if ahead**2 + right**2 > _RADAR_RANGE**2:
        return
    strength, bearing = 30.0 / max(length(ahead, right), 1.0), angle_of(ahead, right)
    for sector, (low, high) in enumerate(_SECTORS):
        out[sector] += strength * (low <= bearing <= high)
    out[4] += strength * (abs(bearing) >= _REAR)


@kernel
def _radars(units: Table, flags: Table, out: Floats) -> None:
    """Write inputs 6 to 15: five radar sectors for the flags, and five for the foes."""
    for index in range(len(out)):
        unit = units[index]
        if unit.health <= 0:
            continue
        for flag in flags:
            _add_to_radar(*as_seen_by(unit, flag.x, flag.y), out[index, :5])
        for foe in units[unit.foes.start : unit.foes.stop]:
            if foe.health > 0:
                _add_to_radar(*as_seen_by(unit, foe.x, foe.y), out[index, 5:])
        for sector in range(10):
            out[index, sector] = min(out[index, sector], 1.0)


@kernel
def _last_three_2011(units: Table, out: Floats) -> None:
    """Write inputs 16 to 18 as OpenNERO did in 2011.

    They are the distance and bearing of the whole team's centre if it is within 15 units, and
    whether a foe is dead ahead.
    """
    middle = 0.0, 0.0
    for index in range(len(out)):
        unit = units[index]
        if index == unit.friends.start:
            middle = centre_of(units[unit.friends.start : unit.friends.stop])
        ahead, right = as_seen_by(unit, *middle)
        if length(ahead, right) <= 15.0:
            out[index, 0] = length(ahead, right) / 15.0
            out[index, 1] = 0.5 + (
                angle_of(ahead, right) / math.tau if out[index, 0] > 1e-9 else 0.0
            )
        for foe in units[unit.foes.start : unit.foes.stop if unit.health > 0 else 0]:
            ahead, right = as_seen_by(unit, foe.x, foe.y)
            if abs(right) <= _ON_TARGET * ahead and foe.health > 0:
                out[index, 2] = 1.0
                break


@kernel
def _last_three_2014(units: Table, out: Floats) -> None:
    """Write inputs 16 to 18 as OpenNERO did in 2014.

    They are the nearness and bearing of the centre of the friends within 25 units, and the nearness
    of the target if it is within 50.
    """
    for index in range(len(out)):
        unit = units[index]
        x = y = count = 0.0
        for friend in units[unit.friends.start : unit.friends.stop]:
            if friend.health > 0 and length(friend.x - unit.x, friend.y - unit.y) <= 25.0:
                x, y, count = x + friend.x, y + friend.y, count + 1
        if count and not unit.ignoring_friends:
            ahead, right = as_seen_by(unit, x / count, y / count)
            out[index, 0] = 1.0 - length(ahead, right) / 25.0
            out[index, 1] = 0.5 + (angle_of(ahead, right) / math.tau if count > 1 else 0.0)
        if unit.target != NOBODY and unit.target_range <= _RAY_LENGTH:
            out[index, 2] = 5.0 / max(unit.target_range, 5.0)


@kernel
def _walls(clear: Floats, year: int, out: Floats) -> None:
    """Write inputs 1 to 5: each ray's clear share in 2011, or the wall's nearness in 2014."""
    for index in range(len(out)):
        for ray in range(len(_RAYS)):
            share = clear[index * len(_RAYS) + ray]
            nearness = (share < 1.0) * 5.0 / max(_RAY_LENGTH * share, 5.0)
            out[index, ray] = share if year == 2011 else nearness


def _reading(year: int, tables: ArenaTables, out: Floats) -> list[Step]:
    cast, clear = tables.plan.sightlines.casting(tables.units[: len(out)], _RAYS, _RAY_LENGTH)
    return [
        cast,
        partial(_walls, clear, year, out[:, :5]),
        partial(_radars, tables.units, tables.flags, out[:, 5:15]),
        partial(_last_three_2011 if year == 2011 else _last_three_2014, tables.units, out[:, 15:]),
    ]


def channels(year: int) -> dict[str, str]:
    """Return the label of each of that year's 18 inputs, by the input's name."""
    labels = [
        f"{what} {n}" for what in ("Wall ray", "Flag radar", "Enemy radar") for n in range(1, 6)
    ]
    labels += ["Friend distance", "Friend bearing", "On target"]
    return {f"nero{year}.{number}": label for number, label in enumerate(labels, 1)}


SENSORS: list[tuple[dict[str, str], Callable[[ArenaTables, Floats], list[Step]]]] = [
    (channels(year), partial(_reading, year)) for year in (2011, 2014)
]
