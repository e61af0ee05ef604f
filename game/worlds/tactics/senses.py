"""The kernels that compute the senses of the `tactics` rules.

Each kernel fills `out`, whose shape is (units, channels), and `arena/senses.py` names the channels.
A unit's quarry is the nearest foe in its sight.
"""

import math
from typing import Any

from evolution.kernels import Floats, Row, Table, kernel
from game.worlds.arena.units import nearest_foe
from game.worlds.geometry import as_seen_by, bearing_to, clamped, length, off_aim
from game.worlds.physics.sightlines import crosses
from game.worlds.tactics.ground import nearest_shelter
from game.worlds.tactics.routes import LOOKAHEAD, Routes, waypoint
from game.worlds.world import NOBODY

# A sense of range reads ±1 at `_RANGE_BAND` × range + `_LEAST_BAND` from the edge of the range.
_RANGE_BAND = 0.3
_LEAST_BAND = 20.0
_CLOSE_CALL = 24.0  # a unit senses only bolts that will pass within this distance
_WARNING = 24.0  # a unit senses only bolts that will arrive within this many ticks
# This gain lets a single link, with a weight as small as a new brain's, order a full step aside.
_DODGE_GAIN = 2.0
_FLOOR_WARNING = 120.0  # how far inside the floor's edge a unit starts to sense it
_STANDOFF = 16.0  # the distance from the face of a wall or crate to the centre of a unit in cover


@kernel
def foe(units: Table, pit_edges: Table, out: Floats, *routes: Any) -> None:
    """Write the `foe` senses of each unit's quarry, or of its nearest foe if none is in sight.

    If the foe is hidden, or is out of range across a pit, the direction is that of the walk to it.
    `routes` are the fields of a `Routes`.
    """
    for index in range(len(out)):
        unit, row = units[index], out[index]
        hidden = unit.quarry == NOBODY
        other = nearest_foe(units, index) if hidden else unit.quarry
        if unit.health <= 0 or other == NOBODY:
            continue
        enemy = units[other]
        bearing_to(unit, enemy.x, enemy.y, row)
        near, away = row[2], length(enemy.x - unit.x, enemy.y - unit.y)
        walking = hidden or (away > unit.weapon.range and crosses(unit, enemy, pit_edges, 10.0))
        if walking:
            bearing_to(unit, *waypoint(Routes(*routes), unit, enemy, LOOKAHEAD), row)
        aim = off_aim(row)
        row[1] += 0.0 if walking else lead(unit, enemy)
        # The lead is what to add to the aim, so two equal weights put a bolt on a moving foe.
        row[1], row[2], row[3], row[5] = aim, near, off_aim(row) - aim, hidden
        row[4] = 1.0 if hidden else _beyond(away, unit.weapon.range)


@kernel
def lead(unit: Row, enemy: Row) -> float:
    """Return the sine of the angle to the right of a moving `enemy` at which to fire to hit it."""
    dx, dy = enemy.x - unit.x, enemy.y - unit.y
    across = (enemy.y - enemy.last_y) * dx - (enemy.x - enemy.last_x) * dy
    return across / max(length(dx, dy), 1e-9) / unit.weapon.speed if unit.weapon.speed else 0.0


@kernel
def _beyond(away: float, reach: float) -> float:
    """Return how far `away` is beyond `reach`, from -1 (well inside) to 1 (well outside)."""
    return clamped((away - reach) / (_RANGE_BAND * reach + _LEAST_BAND))


@kernel
def exchange(units: Table, out: Floats) -> None:
    """Write the senses of a unit's exchange of fire with its quarry.

    They say how much reloading each has left, how far the unit is inside the quarry's range, which
    way the quarry faces, and how fast the unit slides sideways.
    """
    for index in range(len(out)):
        unit, row = units[index], out[index]
        _, sliding = as_seen_by(unit, 2 * unit.x - unit.last_x, 2 * unit.y - unit.last_y)
        row[4], row[5] = unit.reloading / unit.weapon.reload, clamped(sliding / unit.body.speed)
        quarry = units[unit.quarry]
        if unit.quarry != NOBODY and quarry.weapon.threatens:
            ahead, right = as_seen_by(quarry, unit.x, unit.y)
            away = max(length(ahead, right), 1e-9)
            row[0] = quarry.reloading / quarry.weapon.reload
            row[1] = max(-_beyond(away, quarry.weapon.range + 2 * _LEAST_BAND), 0.0)
            row[2], row[3] = clamped(-2.0 * right / away), ahead / away


@kernel
def bolts(units: Table, all_bolts: Table, worst: Floats, out: Floats) -> None:
    """Write the danger from the most urgent bolt, and the shortest way out of its path.

    `worst` is a scratch array with one number for each row of `out`.
    """
    worst[:] = 0.0
    for number, owner in enumerate(units):
        foes = units[owner.foes.start : min(owner.foes.stop, len(out))]
        for bolt in all_bolts[number]:
            if bolt.left <= 0.0:
                continue
            slowness = 1.0 / owner.weapon.speed
            farthest = min(bolt.left + _CLOSE_CALL, _WARNING * owner.weapon.speed)
            for index, unit in enumerate(foes, owner.foes.start):
                ahead, right = as_seen_by(bolt, unit.x, unit.y)
                wait = ahead * slowness
                # Allow for where the unit will be by then, if it keeps going for a moment.
                drift = unit.velocity_y * bolt.ahead_x - unit.velocity_x * bolt.ahead_y
                right += drift * min(wait, 6.0)
                in_path = (ahead > 0.0) & (ahead < farthest) & (abs(right) < _CLOSE_CALL)
                if not (in_path & (unit.health > 0)):
                    continue
                danger = min(2.0 - 2.0 * abs(right) / _CLOSE_CALL, 1.0)
                danger *= min(2.0 - 2.0 * wait / _WARNING, 1.0)
                urgency = danger * (2.0 - wait / _WARNING)
                if urgency > worst[index]:
                    worst[index], way = urgency, math.copysign(_DODGE_GAIN * danger, right)
                    along, across = as_seen_by(unit, unit.x - bolt.ahead_y, unit.y + bolt.ahead_x)
                    out[index, 0], out[index, 1], out[index, 2] = danger, way * along, way * across


@kernel
def cover(units: Table, walls: Table, crates: Table, out: Floats) -> None:
    """Write the direction and nearness of the spot where the nearest wall or crate gives cover.

    The spot is on the far side from the nearest enemy.
    """
    for index in range(len(out)):
        unit, other = units[index], nearest_foe(units, index)
        if unit.health > 0 and other != NOBODY:
            x, y, half = nearest_shelter(unit, walls, crates[unit.field])
            dx, dy = x - units[other].x, y - units[other].y
            behind = (half + _STANDOFF) / max(length(dx, dy), 1e-9)
            ahead, right = as_seen_by(unit, x + behind * dx, y + behind * dy)
            away = length(ahead, right)
            if half:
                scale = 1.0 / max(away, _STANDOFF)
                out[index, 0], out[index, 1] = ahead * scale, right * scale
                out[index, 2] = max(1.0 - away / (4 * _STANDOFF), 0.0)


@kernel
def floor(units: Table, floors: Table, out: Floats) -> None:
    """Write the direction of the floor's centre, more strongly the nearer the closing edge is."""
    for index in range(len(out)):
        unit = units[index]
        safe = floors[unit.field]
        if safe.age > safe.closes_from:
            ahead, right = as_seen_by(unit, safe.x, safe.y)
            away = max(length(ahead, right), 1e-9)
            alarm = min(max(1.0 - (safe.radius - away) / _FLOOR_WARNING, 0.0), 1.0) / away
            out[index, 0], out[index, 1] = alarm * ahead, alarm * right
