"""Turns orders into the velocities that are asked of the physics, under the papers' rules."""

from evolution.kernels import Table, kernel
from game.worlds.geometry import clamped, face, length, walk


@kernel
def drive(units: Table, orders: Table, packed_rules: Table) -> None:
    """Turn each unit, and set its drive to its walk plus what is left of its knockback."""
    rules = packed_rules[0]
    for index, unit in enumerate(units):
        against_wall = (
            length(unit.x - unit.last_x - unit.due_x, unit.y - unit.last_y - unit.due_y) > 1e-3
        )
        unit.due_x, unit.due_y = unit.drive_x, unit.drive_y
        unit.last_x, unit.last_y, unit.last_heading = unit.x, unit.y, unit.heading
        unit.drive_x, unit.drive_y = unit.knock_x, unit.knock_y
        unit.knock_x = _faded(unit.knock_x, rules.knockback_decay)
        unit.knock_y = _faded(unit.knock_y, rules.knockback_decay)
        order, body = orders[index], unit.body
        unit.ignoring_friends = order.ignore_friends > 0.0
        if unit.health <= 0:
            continue
        face(unit, unit.heading + body.turn * clamped(order.turn))
        order.strafe *= body.sidestep
        speed = body.speed * (rules.wall_slide if against_wall else 1.0)
        walk(unit, order, speed * (body.reverse if order.thrust < 0.0 else 1.0))


@kernel
def _faded(speed: float, decay: float) -> float:
    return speed * decay if abs(speed) > 0.01 else 0.0
