"""Scripted opponents: a drill's runners, turrets and rovers, and the bot of Fight or Flight."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from evolution.kernels import Floats, Row, Table, kernel, row_dtype
from game.control.controller import Controller
from game.worlds.arena.world import ArenaWorld
from game.worlds.geometry import Point, as_seen_by, clamped, length, turn_towards
from game.worlds.melee.engine import quarry_of
from game.worlds.melee.state import BOT, RULES, Task
from game.worlds.melee.world import MeleeWorld
from game.worlds.pieces import EnemyKind
from game.worlds.tactics.weapons import intercept
from game.worlds.world import NOBODY, Observation

_ROAMING_PACE = 0.55  # a share of top speed, so that a soldier can catch up
_GUN_TURN = 0.5  # a share of the top turn rate, so that a soldier can outrun a barrel
_TURNING_COST = 200.0  # as a target, a soldier off to one side counts as this much farther away
_HEALTH_COST = 40.0  # the distance added for each point of health, to finish off the wounded
_ARRIVED = 20.0  # the distance at which a waypoint counts as reached
_MARGIN = 0.1  # the border that waypoints keep out of, as a share of the arena's size
_RESTLESSNESS = 0.005  # the chance each tick of a new waypoint
_IMPATIENCE = 0.1  # the chance each tick of a new waypoint while a wall is in the way


class Script(NamedTuple):
    """A scripted unit's behaviour, and the waypoint that it is walking to."""

    roams: bool = False  # it walks between random waypoints
    guards: bool = False  # it aims and fires at foes in range
    waypoint_x: float = 0.0
    waypoint_y: float = 0.0


SCRIPTS = {
    EnemyKind.RUNNER: Script(roams=True),
    EnemyKind.TURRET: Script(guards=True),
    EnemyKind.ROVER: Script(roams=True, guards=True),
}


class ArenaScripts(Controller[ArenaWorld]):
    """Runs one `Script` for each unit. A blank script leaves its unit to other controllers."""

    def __init__(self, scripts: Sequence[Script], rng: np.random.Generator) -> None:
        self._scripts, self._rng = np.array(list(scripts), row_dtype(Script)), rng

    def take_seat(self, world: ArenaWorld, units: slice, orders: Table) -> None:
        super().take_seat(world, units, orders)
        self._size = float(world.level.size[0]), float(world.level.size[1])
        for unit in range(len(orders)):
            self.reset(unit)

    def decide(self, seen: Observation) -> None:
        draws = self._rng.random((len(self.orders), 3))
        _follow_scripts(seen.units, self.units.start, self._scripts, self.orders, self._size, draws)

    def reset(self, unit: int) -> None:
        script, me = self._scripts[unit], self.world.units[self.units.start + unit]
        script.waypoint_x, script.waypoint_y = me.x, me.y


class MeleeBot(Controller[MeleeWorld]):
    """The Fight or Flight paper's bot.

    In Fight it chases an NPC, swinging; in Flight it backs away facing one.
    """

    def decide(self, seen: Observation) -> None:
        _command_bots(self.world.trials[self.units], seen.units[self.units], self.orders)


@kernel
def _command_bots(trials: Table, units: Table, orders: Table) -> None:
    for field, trial in enumerate(trials):
        if not trial.live:
            continue
        order, quarry = orders[field, BOT], quarry_of(units[field], trial.task)
        order.thrust, order.turn, order.fire = 1.0 if trial.task == Task.FIGHT else -1.0, 0.0, 1.0
        if quarry != NOBODY:
            npc = units[field, quarry]
            order.turn = turn_towards(units[field, BOT], npc.x, npc.y, RULES.bot_turn)


@kernel
def _follow_scripts(
    units: Table, first: int, scripts: Table, orders: Table, size: Point, draws: Floats
) -> None:
    """Write the orders of the scripted units, which start at index `first`.

    `scripts`, `orders` and `draws` have a row for each of them. A row of `draws` is three uniform
    random numbers.
    """
    for number, script in enumerate(scripts):
        unit, order = units[first + number], orders[number]
        if script.roams:
            _roam(unit, script, order, size, draws[number])
        elif script.guards:
            order.turn = 0.0
        if script.guards:
            _guard(unit, units[unit.foes.start : unit.foes.stop], order)


@kernel
def _roam(unit: Row, script: Row, order: Row, size: Point, draws: Floats) -> None:
    step = length(unit.x - unit.last_x, unit.y - unit.last_y)
    stuck = step < 0.5 * _ROAMING_PACE * unit.body.speed
    arrived = length(script.waypoint_x - unit.x, script.waypoint_y - unit.y) < _ARRIVED
    if arrived or draws[0] < (_IMPATIENCE if stuck else _RESTLESSNESS):
        script.waypoint_x = size[0] * (_MARGIN + (1 - 2 * _MARGIN) * draws[1])
        script.waypoint_y = size[1] * (_MARGIN + (1 - 2 * _MARGIN) * draws[2])
    ahead, right = as_seen_by(unit, script.waypoint_x, script.waypoint_y)
    pace = _ROAMING_PACE / max(length(ahead, right), 1.0)
    order.thrust, order.strafe = pace * ahead, pace * right
    order.turn = turn_towards(unit, script.waypoint_x, script.waypoint_y, unit.body.turn)


@kernel
def _guard(unit: Row, foes: Table, order: Row) -> None:
    """Turn towards the foe in range that is easiest to down, and fire when on target.

    Tracking the nearest foe would not work in a crowd, where the nearest keeps changing.
    """
    order.fire, least = 1.0 if unit.target != NOBODY else -1.0, math.inf
    for foe in foes:
        ahead, right = as_seen_by(unit, foe.x, foe.y)
        away = length(ahead, right)
        if foe.health > 0 and 0.0 < away < unit.weapon.range:
            effort = away + _TURNING_COST * (1.0 - ahead / away) + _HEALTH_COST * foe.health
            if effort < least:
                x, y = intercept(unit, foe, unit.weapon.speed)
                least, turn = effort, turn_towards(unit, x, y, unit.body.turn)
                order.turn = clamped(turn, _GUN_TURN)
