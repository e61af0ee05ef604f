"""From orders to the velocity that is asked of the physics."""

import math

from evolution.arrays import Table
from evolution.jit import kernel
from game.arena.rules import Rules
from game.arena.units import length


@kernel
def drive(units: Table, orders: Table, rules: Rules) -> None:
    """Turn each unit, then add its walk to what is left of its knockback."""
    for index, unit in enumerate(units):
        unit.last_x, unit.last_y, unit.last_heading = unit.x, unit.y, unit.heading
        unit.drive_x, unit.drive_y = unit.knock_x, unit.knock_y
        unit.knock_x = _faded(unit.knock_x, rules.knockback_decay)
        unit.knock_y = _faded(unit.knock_y, rules.knockback_decay)
        if unit.health <= 0:
            continue
        order = orders[index]
        unit.heading += rules.turn * min(max(order.turn, -1.0), 1.0)
        if abs(unit.heading) > math.pi:
            unit.heading -= math.copysign(math.tau, unit.heading)
        unit.ahead_x, unit.ahead_y = math.cos(unit.heading), math.sin(unit.heading)
        pace = rules.speed / max(1.0, length(order.thrust, order.strafe))
        unit.drive_x += pace * (order.thrust * unit.ahead_x - order.strafe * unit.ahead_y)
        unit.drive_y += pace * (order.thrust * unit.ahead_y + order.strafe * unit.ahead_x)


@kernel
def _faded(speed: float, decay: float) -> float:
    return speed * decay if abs(speed) > 0.01 else 0.0
