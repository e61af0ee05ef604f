"""Orders, bearings and walking, shared by the two top-down worlds (the arena and the melee).

Headings are radians clockwise from +x, since y points down the screen. A `unit` here is any record
with `x`, `y`, `heading`, and the heading's cosine and sine as `ahead_x` and `ahead_y`.
"""

import math
from typing import NamedTuple

import numpy as np

from evolution.kernels import Floats, Row, Table, kernel

Point = tuple[float, float]

FINE_AIM = 0.2
"""One tick's turn in radians. Aim senses are divided by it, so a weight of 1 snaps on target."""

_HALF_NEARNESS = 100.0  # the distance at which a `near` sense reads one half
_ARCTANGENT = np.array([
    0.0028662257, -0.0161657367, 0.0429096138, -0.0752896400, 0.1065626393,
    -0.1420889944, 0.1999355085, -0.3333314528, 1.0,
])  # fmt: skip

ACTIONS = ("thrust", "turn", "fire", "ignore_friends", "strafe")
"""The actions that a brain can output. They are the fields of a `UnitOrder`."""


class UnitOrder(NamedTuple):
    """What a brain, a bot or a person tells a unit to do for one tick. Actions are from -1 to 1."""

    thrust: float = 0.0  # backwards to forwards
    turn: float = 0.0  # left to right
    fire: float = 0.0  # fires above 0
    ignore_friends: float = 0.0  # above 0, blanks OpenNERO's friend senses on the next tick
    strafe: float = 0.0  # left to right


def as_matrix(orders: Table) -> Floats:
    """Return a float view of `orders`, with a last axis for the fields, for networks to fill."""
    return orders.view(np.float64).reshape(*orders.shape, len(UnitOrder._fields))


@kernel
def as_seen_by(unit: Row, x: float, y: float) -> tuple[float, float]:
    """Return how far the point (x, y) lies ahead of `unit`, and how far to its right."""
    dx, dy = x - unit.x, y - unit.y
    return dx * unit.ahead_x + dy * unit.ahead_y, dy * unit.ahead_x - dx * unit.ahead_y


@kernel
def bearing_to(unit: Row, x: float, y: float, out: Floats) -> None:
    """Write the cosine and sine of a point's bearing from `unit`, and its nearness, to `out[:3]`.

    Nearness is 1 at the unit, and falls towards 0 with distance.
    """
    ahead, right = as_seen_by(unit, x, y)
    away = length(ahead, right)
    scale = 1.0 / away if away > 1e-6 else 0.0
    out[0], out[1], out[2] = ahead * scale, right * scale, _HALF_NEARNESS / (_HALF_NEARNESS + away)


@kernel
def off_aim(bearing: Floats) -> float:
    """Return the turn, from -1 to 1, that aims along a `bearing` that `bearing_to` wrote.

    The turn is the bearing's sine, magnified. Aiming by the plain sine would take a weight too
    large to evolve.
    """
    return clamped(bearing[1] / FINE_AIM if bearing[0] >= 0.0 else math.copysign(1.0, bearing[1]))


@kernel
def angle_of(x: float, y: float) -> float:
    """Return `atan2(y, x)` to within 2e-8, several times as fast (Abramowitz and Stegun 4.4.49)."""
    ratio = min(abs(x), abs(y)) / max(abs(x), abs(y), 1e-300)
    series = 0.0
    for coefficient in _ARCTANGENT:
        series = series * ratio**2 + coefficient
    angle = ratio * series if abs(x) >= abs(y) else math.pi / 2 - ratio * series
    return math.copysign(angle if x >= 0.0 else math.pi - angle, y)


@kernel
def wrapped(angle: float) -> float:
    """Return the equivalent angle from -π to π. `angle` must be between -3π and 3π."""
    return angle - math.copysign(math.tau, angle) if abs(angle) > math.pi else angle


@kernel
def face(unit: Row, heading: float) -> None:
    """Set a unit's heading, and with it `ahead_x` and `ahead_y`."""
    unit.heading = wrapped(heading)
    unit.ahead_x, unit.ahead_y = math.cos(unit.heading), math.sin(unit.heading)


@kernel
def walk(unit: Row, order: Row, speed: float) -> None:
    """Add the order's thrust and strafe to a unit's drive (the velocity asked of the physics)."""
    pace = speed / max(1.0, length(order.thrust, order.strafe))
    unit.drive_x += pace * (order.thrust * unit.ahead_x - order.strafe * unit.ahead_y)
    unit.drive_y += pace * (order.thrust * unit.ahead_y + order.strafe * unit.ahead_x)


@kernel
def turn_towards(unit: Row, x: float, y: float, top_turn: float) -> float:
    """Return the turn order that faces a point soonest without overshooting.

    `top_turn` is the most that the unit can turn in one tick, in radians.
    """
    ahead, right = as_seen_by(unit, x, y)
    return clamped(angle_of(ahead, right) / top_turn)


@kernel
def length(x: float, y: float) -> float:
    """Return the length of (x, y). This is `math.hypot` without its slow guard against overflow."""
    return math.sqrt(x * x + y * y)


@kernel
def clamped(value: float, limit: float = 1.0) -> float:
    """Return `value`, limited to the range from `-limit` to `limit`."""
    return min(max(value, -limit), limit)
