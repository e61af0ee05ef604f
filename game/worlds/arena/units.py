"""The tables that the arena's kernels share.

Units lie in one table: the first side before index `split`, the second from it on.
Headings are radians clockwise from +x, since y points down the screen.
"""

import math
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from evolution.kernels import Floats, Row, Table, kernel

NOBODY = -1
NEVER = -1_000_000  # the tick of something that has not happened
_HALF_NEARNESS = 100.0  # the distance at which a `near` sense reads one half
_ARCTANGENT = np.array([
    0.0028662257, -0.0161657367, 0.0429096138, -0.0752896400, 0.1065626393,
    -0.1420889944, 0.1999355085, -0.3333314528, 1.0,
])  # fmt: skip

ACTIONS = ("thrust", "turn", "fire", "ignore_friends")
"""What a brain can drive: the first fields of an `Order`. Recruits have the first three."""


class Role(IntEnum):
    """Who gives a unit its orders."""

    SOLDIER = 0
    DUMMY = 1
    RUNNER = 2
    TURRET = 3
    ROVER = 4
    PLAYER = 5
    STAND_IN = PLAYER
    TEAM = SOLDIER  # these two are the roles of a level's enemies of those kinds


class Order(NamedTuple):
    """What a brain, a bot or a person wants for one tick. Each runs from -1 to 1."""

    thrust: float = 0.0  # backwards to forwards
    turn: float = 0.0  # left to right
    fire: float = 0.0  # fires above 0
    ignore_friends: float = 0.0  # above 0, blanks OpenNERO's friend senses on the next tick
    strafe: float = 0.0  # left to right; brains cannot


class Unit(NamedTuple):
    """A soldier or an enemy."""

    role: int
    x: float
    y: float
    heading: float
    ahead_x: float  # the cosine and sine of the heading
    ahead_y: float
    last_x: float  # one tick ago
    last_y: float
    last_heading: float
    drive_x: float  # the velocity asked of the physics, knockback included
    drive_y: float
    due_x: float  # the drive before that, which is the move just made unless a wall was in the way
    due_y: float
    knock_x: float
    knock_y: float
    health: int  # down at 0
    full_health: int
    shield: int  # ticks of protection left
    reloading: int  # ticks left
    auto_fire: bool  # its brain has no trigger, so it fires whenever it is on target
    target: int  # the foe that a shot would hit now, or NOBODY
    target_range: float  # how far a shot would fly
    own_flag: int  # counted from 1, the only flag that it senses; or 0, for the nearest
    killer: int  # whose shot it will fall to after its last stand, or NOBODY
    waypoint_x: float  # where a roaming bot is going
    waypoint_y: float
    # The latest of each event, for whoever is watching.
    hurt_at: int
    shot_at: int
    shot_x: float
    shot_y: float
    shot_victim: int


@kernel
def enlist(
    units: Table,
    index: int,
    role: int,
    x: float,
    y: float,
    heading: float,
    health: int,
    shield: int,
) -> None:
    """Make one row a fresh unit, at rest."""
    unit = units[index]
    unit.role, unit.shield = role, shield
    unit.x = unit.last_x = unit.waypoint_x = x
    unit.y = unit.last_y = unit.waypoint_y = y
    face(unit, heading)
    unit.last_heading = heading
    unit.drive_x = unit.drive_y = unit.due_x = unit.due_y = unit.knock_x = unit.knock_y = 0.0
    unit.health = unit.full_health = health
    unit.reloading, unit.target, unit.target_range = 0, NOBODY, 0.0
    unit.hurt_at, unit.shot_at, unit.killer = NEVER, NEVER, NOBODY


@kernel
def foes_of(index: int, split: int, count: int) -> tuple[int, int]:
    """The start and stop indexes of the side that unit `index` fights."""
    return (split, count) if index < split else (0, split)


@kernel
def nearest_foe(units: Table, index: int, split: int) -> int:
    """The closest standing foe of unit `index`, or NOBODY."""
    unit = units[index]
    nearest, least = NOBODY, math.inf
    start, stop = foes_of(index, split, len(units))
    for other in range(start, stop):
        foe = units[other]
        squared = (foe.x - unit.x) ** 2 + (foe.y - unit.y) ** 2
        if foe.health > 0 and squared < least:
            nearest, least = other, squared
    return nearest


@kernel
def nearest_flag(unit: Row, flags: Table) -> int:
    """The flag closest to `unit`, unless it has one of its own; or NOBODY."""
    if unit.own_flag:
        return int(unit.own_flag - 1)
    nearest, least = NOBODY, math.inf
    for index, flag in enumerate(flags):
        squared = (flag.x - unit.x) ** 2 + (flag.y - unit.y) ** 2
        if squared < least:
            nearest, least = index, squared
    return nearest


@kernel
def centre_of(units: Table) -> tuple[float, float]:
    """The mean place of the units that are standing."""
    x = y = count = 0.0
    for unit in units:
        if unit.health > 0:
            x, y, count = x + unit.x, y + unit.y, count + 1
    return x / max(count, 1.0), y / max(count, 1.0)


@kernel
def as_seen_by(unit: Row, x: float, y: float) -> tuple[float, float]:
    """How far the point lies ahead of `unit`, and how far to its right."""
    dx, dy = x - unit.x, y - unit.y
    return dx * unit.ahead_x + dy * unit.ahead_y, dy * unit.ahead_x - dx * unit.ahead_y


@kernel
def bearing_to(unit: Row, x: float, y: float, out: Floats) -> None:
    """Write three senses of a point: how far ahead and right its direction is, and its nearness."""
    ahead, right = as_seen_by(unit, x, y)
    away = length(ahead, right)
    scale = 1.0 / away if away > 1e-6 else 0.0
    out[0], out[1], out[2] = ahead * scale, right * scale, _HALF_NEARNESS / (_HALF_NEARNESS + away)


@kernel
def angle_of(x: float, y: float) -> float:
    """`atan2(y, x)` to within 2e-8, several times as fast (Abramowitz and Stegun, 4.4.49)."""
    ratio = min(abs(x), abs(y)) / max(abs(x), abs(y), 1e-300)
    series = 0.0
    for coefficient in _ARCTANGENT:
        series = series * ratio**2 + coefficient
    angle = ratio * series if abs(x) >= abs(y) else math.pi / 2 - ratio * series
    return math.copysign(angle if x >= 0.0 else math.pi - angle, y)


@kernel
def wrapped(angle: float) -> float:
    """An angle of less than one and a half turns, brought to between -π and π."""
    return angle - math.copysign(math.tau, angle) if abs(angle) > math.pi else angle


@kernel
def face(unit: Row, heading: float) -> None:
    """Set a unit's heading."""
    unit.heading = wrapped(heading)
    unit.ahead_x, unit.ahead_y = math.cos(unit.heading), math.sin(unit.heading)


@kernel
def walk(unit: Row, order: Row, speed: float) -> None:
    """Add the order's thrust and strafe to a unit's drive."""
    pace = speed / max(1.0, length(order.thrust, order.strafe))
    unit.drive_x += pace * (order.thrust * unit.ahead_x - order.strafe * unit.ahead_y)
    unit.drive_y += pace * (order.thrust * unit.ahead_y + order.strafe * unit.ahead_x)


@kernel
def turn_towards(unit: Row, x: float, y: float, top_turn: float) -> float:
    """The turn order that faces a point as fast as possible without overshooting."""
    ahead, right = as_seen_by(unit, x, y)
    return min(max(angle_of(ahead, right) / top_turn, -1.0), 1.0)


@kernel
def length(x: float, y: float) -> float:
    """`math.hypot` without its slow guard against overflow."""
    return math.sqrt(x * x + y * y)


class FlagPlace(NamedTuple):
    """Where a flag stands now."""

    x: float
    y: float
