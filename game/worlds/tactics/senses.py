"""The kernels of the senses that come with a kit. `arena/senses.py` names their columns."""

import math
from typing import Any

from evolution.kernels import Floats, Row, Table, kernel
from game.worlds.arena.units import nearest_foe
from game.worlds.geometry import as_seen_by, bearing_to, clamped, length, off_aim
from game.worlds.physics.sightlines import crosses
from game.worlds.tactics.ground import nearest_shelter
from game.worlds.tactics.routes import Routes, waypoint
from game.worlds.world import NOBODY

_RANGE_BAND = 0.3  # of a range, plus the next: how far from its edge a sense of it reads 1
_LEAST_BAND = 20.0
_CLOSE_CALL = 24.0  # a bolt that will pass within this...
_WARNING = 24.0  # ...in so many ticks is felt
_LOUD = 2.0  # so that one link of a recruit's size is enough for a full step aside
_FLOOR_WARNING = 120.0  # units inside the edge
_STANDOFF = 16.0  # from the face of a wall or a crate, to the middle of whoever shelters there


@kernel
def foe(units: Table, pit_edges: Table, out: Floats, *routes: Any) -> None:
    """Its quarry; or the walk to it if a pit is in the way, or to the nearest if none is seen."""
    for index in range(len(out)):
        unit, row = units[index], out[index]
        hidden = unit.quarry == NOBODY
        other = nearest_foe(units, index) if hidden else unit.quarry
        if unit.health <= 0 or other == NOBODY:
            continue
        them = units[other]
        bearing_to(unit, them.x, them.y, row)
        near, away = row[2], length(them.x - unit.x, them.y - unit.y)
        walking = hidden or (away > unit.weapon.range and crosses(unit, them, pit_edges, 10.0))
        if walking:
            bearing_to(unit, *waypoint(Routes(*routes), unit, them), row)
        aim = off_aim(row)
        row[1] += 0.0 if walking else lead(unit, them)
        # The lead is what to add to the aim, so two equal weights put a bolt on a moving foe.
        row[1], row[2], row[3], row[5] = aim, near, off_aim(row) - aim, hidden
        row[4] = 1.0 if hidden else _beyond(away, unit.weapon.range)


@kernel
def lead(unit: Row, them: Row) -> float:
    """The sine of how far to the right of a moving foe a unit must fire, to hit it."""
    dx, dy = them.x - unit.x, them.y - unit.y
    across = (them.y - them.last_y) * dx - (them.x - them.last_x) * dy
    return across / max(length(dx, dy), 1e-9) / unit.weapon.speed if unit.weapon.speed else 0.0


@kernel
def _beyond(away: float, reach: float) -> float:
    return clamped((away - reach) / (_RANGE_BAND * reach + _LEAST_BAND))


@kernel
def exchange(units: Table, out: Floats) -> None:
    """How it stands with its quarry: who is ready, who can reach, and which way each is going."""
    for index in range(len(out)):
        unit, row = units[index], out[index]
        _, sliding = as_seen_by(unit, 2 * unit.x - unit.last_x, 2 * unit.y - unit.last_y)
        row[4], row[5] = unit.reloading / unit.weapon.reload, clamped(sliding / unit.body.speed)
        them = units[unit.quarry]
        if unit.quarry != NOBODY and them.weapon.threatens:
            ahead, right = as_seen_by(them, unit.x, unit.y)
            away = max(length(ahead, right), 1e-9)
            row[0] = them.reloading / them.weapon.reload
            row[1] = max(-_beyond(away, them.weapon.range + 2 * _LEAST_BAND), 0.0)
            row[2], row[3] = clamped(-2.0 * right / away), ahead / away


@kernel
def bolts(units: Table, all_bolts: Table, worst: Floats, out: Floats) -> None:
    """The bolt that is most in the way: how pressing it is, and the shortest way out.

    `worst` is room for a number for each row of `out`.
    """
    worst[:] = 0.0
    for number, owner in enumerate(units):
        for bolt in all_bolts[number]:
            aimed_at = min(owner.foes.stop, len(out)) if bolt.left > 0.0 else 0
            for index in range(owner.foes.start, aimed_at):
                unit = units[index]
                ahead, right = as_seen_by(bolt, unit.x, unit.y)
                if not 0.0 < ahead < bolt.left + _CLOSE_CALL or unit.health <= 0:
                    continue
                wait = ahead / owner.weapon.speed
                # Where it will be by then, if it keeps going for a moment.
                drift = unit.velocity_y * bolt.ahead_x - unit.velocity_x * bolt.ahead_y
                right += drift * min(wait, 6.0)
                if wait >= _WARNING or abs(right) >= _CLOSE_CALL:
                    continue
                danger = min(2.0 - 2.0 * abs(right) / _CLOSE_CALL, 1.0)
                danger *= min(2.0 - 2.0 * wait / _WARNING, 1.0)
                urgency = danger * (2.0 - wait / _WARNING)
                if urgency > worst[index]:
                    worst[index], way = urgency, math.copysign(_LOUD * danger, right)
                    along, across = as_seen_by(unit, unit.x - bolt.ahead_y, unit.y + bolt.ahead_x)
                    out[index, 0], out[index, 1], out[index, 2] = danger, way * along, way * across


@kernel
def cover(units: Table, walls: Table, crates: Table, out: Floats) -> None:
    """The spot behind the nearest wall or crate, as the nearest enemy sees it."""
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
    """Which way the middle is, the louder the nearer the closing edge."""
    for index in range(len(out)):
        unit = units[index]
        safe = floors[unit.field]
        if safe.age > safe.closes_from:
            ahead, right = as_seen_by(unit, safe.x, safe.y)
            away = max(length(ahead, right), 1e-9)
            alarm = min(max(1.0 - (safe.radius - away) / _FLOOR_WARNING, 0.0), 1.0) / away
            out[index, 0], out[index, 1] = alarm * ahead, alarm * right
