"""Turns orders and knockback into the changes of velocity that are asked of the physics."""

from evolution.kernels import Row, Table, kernel
from game.worlds.geometry import clamped, face, length
from game.worlds.tactics.ground import from_pit

TOP_SPEED = 15.0
"""The fastest that a knocked body can move, in units a tick.

It must stay below a soldier's radius plus a wall's, or soldiers would pass through walls.
"""

# A unit that moves at this multiple of its own top speed can only have been knocked or shoved.
_SHOVED = 1.25


@kernel
def drive(units: Table, orders: Table, pits: Table, rules: Row) -> None:
    """Turn each unit, and set its drive to move its velocity part of the way to the ordered one."""
    kept = rules.knockback_decay
    for index, unit in enumerate(units):
        order, body = orders[index], unit.body
        unit.last_x, unit.last_y, unit.last_heading = unit.x, unit.y, unit.heading
        unit.ignoring_friends = order.ignore_friends > 0.0
        unit.reeling = max(unit.reeling - 1, 0)
        # What its velocity will be, unless it meets something.
        x, y = kept * unit.velocity_x + unit.knock_x, kept * unit.velocity_y + unit.knock_y
        unit.knock_x = unit.knock_y = 0.0
        if unit.health > 0:
            face(unit, unit.heading + body.turn * clamped(order.turn))
            pace = (1.0 - kept) * body.speed / max(1.0, length(order.thrust, order.strafe))
            ahead = pace * order.thrust * (body.reverse if order.thrust < 0.0 else 1.0)
            right = pace * order.strafe * body.sidestep
            step_x = ahead * unit.ahead_x - right * unit.ahead_y
            step_y = ahead * unit.ahead_y + right * unit.ahead_x
            x, y = _kept_from_pits(unit, x + step_x, y + step_y, step_x, step_y, pits, rules.radius)
        scale = 0.0 if body.anchored else min(1.0, TOP_SPEED / max(length(x, y), 1e-9))
        unit.drive_x = scale * x - kept * unit.velocity_x
        unit.drive_y = scale * y - kept * unit.velocity_y


@kernel
def _kept_from_pits(
    unit: Row, x: float, y: float, step_x: float, step_y: float, pits: Table, radius: float
) -> tuple[float, float]:
    """Return the velocity (x, y), without any part that would carry the unit's edge over a pit.

    A unit that has been knocked or shoved cannot stop. It only holds back (step_x, step_y), the
    part of the velocity that its own order added.
    """
    shoved = length(unit.velocity_x, unit.velocity_y) >= _SHOVED * unit.body.speed
    for pit in pits:
        # pymunk moves the unit by its old velocity first.
        out_x, out_y = from_pit(pit, unit.x + unit.velocity_x, unit.y + unit.velocity_y)
        away = max(length(out_x, out_y), 1e-9)
        needed = min(radius - away, unit.body.speed) - (x * out_x + y * out_y) / away
        if unit.reeling or shoved:
            needed = min(needed, -(step_x * out_x + step_y * out_y) / away)
        if needed > 0.0:
            x, y = x + needed * out_x / away, y + needed * out_y / away
    return x, y
