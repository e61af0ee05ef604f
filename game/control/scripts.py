"""The scripted enemies of a drill."""

import math

from evolution.kernels import Floats, Row, Table, kernel
from game.control import habits
from game.worlds.arena.rules import Rules
from game.worlds.arena.units import NOBODY, Role, as_seen_by, length, turn_towards

_ROAMING_PACE = 0.55  # of top speed, so that a soldier can catch up
_GUN_TURN = 0.5  # of the top turn rate, so that a soldier can outrun a barrel
_TURNING_COST = 200.0  # a soldier off to one side counts as this much farther away
_HEALTH_COST = 40.0  # and so does each point of its health, so that the wounded are finished off
_ARRIVED = 20.0
_MARGIN = 0.1  # of the arena, which waypoints keep clear of
_RESTLESSNESS = 0.005  # the chance each tick of a new waypoint
_IMPATIENCE = 0.1  # the same chance while a wall is in the way


@kernel
def steer(
    units: Table, orders: Table, split: int, size: tuple[float, float], dice: Floats, packed: Table
) -> None:
    """Give orders to every bot on the second side. `dice` has three uniform numbers for each."""
    rules = packed[0]
    for index in range(split, len(units)):
        unit, order = units[index], orders[index]
        if unit.role in (Role.RUNNER.value, Role.ROVER.value):
            _roam(unit, order, size, dice[index - split], rules)
        if unit.role in (Role.TURRET.value, Role.ROVER.value):
            _guard(units, index, order, split, rules)


@kernel
def impersonate(
    units: Table,
    orders: Table,
    split: int,
    index: int,
    traits: Floats,
    size: tuple[float, float],
    packed: Table,
    luck: int,
    tick: int,
    room: Floats,
) -> None:
    """Give a stand-in its orders. Like a person's aim assist, it waits to be on target."""
    me, order, home = units[index], orders[index], (size[0] / 2, size[1] / 2, size[0] / 2)
    limits = packed[0].turn, packed[0].gun_range
    habits.steer(me, units[:split], order, traits, home, limits, luck + 2 * index, tick, room)
    if me.target == NOBODY:
        order.fire = -1.0


@kernel
def _roam(unit: Row, order: Row, size: tuple[float, float], dice: Floats, rules: Rules) -> None:
    stuck = length(unit.x - unit.last_x, unit.y - unit.last_y) < 0.5 * _ROAMING_PACE * rules.speed
    arrived = length(unit.waypoint_x - unit.x, unit.waypoint_y - unit.y) < _ARRIVED
    if arrived or dice[0] < (_IMPATIENCE if stuck else _RESTLESSNESS):
        unit.waypoint_x = size[0] * (_MARGIN + (1 - 2 * _MARGIN) * dice[1])
        unit.waypoint_y = size[1] * (_MARGIN + (1 - 2 * _MARGIN) * dice[2])
    ahead, right = as_seen_by(unit, unit.waypoint_x, unit.waypoint_y)
    pace = _ROAMING_PACE / max(length(ahead, right), 1.0)
    order.thrust, order.strafe = pace * ahead, pace * right
    order.turn = turn_towards(unit, unit.waypoint_x, unit.waypoint_y, rules.turn)


@kernel
def _guard(units: Table, index: int, order: Row, split: int, rules: Rules) -> None:
    """Track the handiest soldier in range: in a crowd, the nearest one keeps changing."""
    unit, least = units[index], math.inf
    order.fire = 1.0 if unit.target != NOBODY else -1.0
    if unit.role == Role.TURRET:
        order.turn = 0.0
    for foe in units[:split]:
        ahead, right = as_seen_by(unit, foe.x, foe.y)
        away = length(ahead, right)
        if foe.health > 0 and 0.0 < away < rules.gun_range:
            effort = away + _TURNING_COST * (1.0 - ahead / away) + _HEALTH_COST * foe.health
            if effort < least:
                least, turn = effort, turn_towards(unit, foe.x, foe.y, rules.turn)
                order.turn = min(max(turn, -_GUN_TURN), _GUN_TURN)
