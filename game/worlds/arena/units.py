"""The records that the arena's kernels share, and small kernels that work on them.

All units are in one table: the first side before index `split`, and the second from there on. Each
unit has one range of that table as its friends and another as its foes, and is aware of nobody
else.
"""

import math
from typing import NamedTuple

from evolution.kernels import Ints, Row, Table, kernel
from game.worlds.arena.rules import Body, Weapon
from game.worlds.geometry import face
from game.worlds.world import NEVER, NOBODY, emit

TICK, FALLS, UNTIL = range(3)
"""The indices into an arena's `clock`.

They hold the present tick, how many units fell in that tick, and the tick at which play pauses.
"""


class UnitRange(NamedTuple):
    """A range of indices into the table of units. `stop` is excluded."""

    start: int
    stop: int


class Unit(NamedTuple):
    """The state of a soldier or an enemy."""

    body: Body
    weapon: Weapon
    friends: UnitRange  # includes the unit itself
    foes: UnitRange
    field: int  # which copy of the level it is on
    x: float
    y: float
    heading: float
    ahead_x: float  # the cosine and sine of the heading
    ahead_y: float
    last_x: float  # the position and heading one tick ago
    last_y: float
    last_heading: float
    drive_x: float  # the velocity asked of the physics, knockback included
    drive_y: float
    due_x: float  # the previous drive, which equals the latest move unless a wall was in the way
    due_y: float
    knock_x: float  # the knockback that has yet to be applied, as a velocity
    knock_y: float
    velocity_x: float  # under `tactics`, its next move; the drive is then a change to this velocity
    velocity_y: float
    reeling: int  # ticks for which a knock can carry it over the edge of a pit
    swinging: int  # ticks until its bat lands
    sunk: bool  # whether it has fallen into a pit
    armoured: bool  # whether it has taken a suit from an armoury in this life
    quarry: int  # the nearest foe in sight, or NOBODY
    health: int  # the unit is down at 0
    full_health: int
    shield: int  # ticks left for which it cannot be hurt (the bat's shield is `body.guard`)
    reloading: int  # ticks until it can attack again
    target: int  # the foe that a shot would hit now, or NOBODY
    target_range: float  # how far a shot would fly
    killer: int  # during its last stand, the unit that hit it mortally; otherwise NOBODY
    knocked_by: int  # the unit that hit it last, or NOBODY
    hurt_at: int  # the tick of its latest wound
    ignoring_friends: bool  # whether its latest order set `ignore_friends`


class FlagPlace(NamedTuple):
    """Where a flag stands now."""

    x: float
    y: float


@kernel
def revive(
    units: Table, ring: Table, total: Ints, kind: int, tick: int, index: int, *pose: float
) -> None:
    """Put a unit at rest and at full health in `pose` (x, y, heading). Log an event of `kind`."""
    x, y, heading = pose
    emit(ring, total, kind, tick, index, NOBODY, x, y)
    unit = units[index]
    unit.x, unit.y, unit.last_x, unit.last_y = x, y, x, y
    face(unit, heading)
    unit.last_heading = heading
    unit.drive_x = unit.drive_y = unit.due_x = unit.due_y = unit.knock_x = unit.knock_y = 0.0
    unit.velocity_x = unit.velocity_y = 0.0
    unit.reeling, unit.swinging, unit.sunk, unit.armoured = 0, 0, False, False
    unit.quarry = unit.knocked_by = NOBODY
    unit.health = unit.full_health = unit.body.health
    unit.shield, unit.reloading, unit.ignoring_friends = unit.body.protection, 0, False
    unit.target, unit.target_range, unit.hurt_at, unit.killer = NOBODY, 0.0, NEVER, NOBODY


@kernel
def nearest_foe(units: Table, index: int) -> int:
    """Return the index of the nearest living foe of unit `index`, or NOBODY."""
    unit = units[index]
    nearest, least = NOBODY, math.inf
    for other, foe in enumerate(units[unit.foes.start : unit.foes.stop], unit.foes.start):
        squared = (foe.x - unit.x) ** 2 + (foe.y - unit.y) ** 2
        # A processor would often guess an `if` wrongly here, which costs more than the sums do.
        nearer = (foe.health > 0) & (squared < least)
        nearest, least = other if nearer else nearest, squared if nearer else least
    return nearest


@kernel
def nearest_flag(unit: Row, flags: Table) -> int:
    """Return the index of the flag that is nearest to the unit, or NOBODY."""
    nearest, least = NOBODY, math.inf
    for index, flag in enumerate(flags):
        squared = (flag.x - unit.x) ** 2 + (flag.y - unit.y) ** 2
        if squared < least:
            nearest, least = index, squared
    return nearest


@kernel
def centre_of(units: Table) -> tuple[float, float]:
    """Return the mean position of the living `units`, or (0, 0) if there are none."""
    x = y = count = 0.0
    for unit in units:
        if unit.health > 0:
            x, y, count = x + unit.x, y + unit.y, count + 1
    return x / max(count, 1.0), y / max(count, 1.0)
