"""Turns a person's keys and mouse into the same orders that any unit takes."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from evolution.kernels import Row, Table, kernel
from game.control.controller import Controller, SomeWorld
from game.worlds.arena.world import ArenaWorld
from game.worlds.geometry import Point, turn_towards
from game.worlds.melee.state import BOT, NPCS, RULES
from game.worlds.melee.world import MeleeWorld
from game.worlds.physics.sightlines import crosses
from game.worlds.tactics.weapons import intercept
from game.worlds.world import NOBODY, Observation

BAT_ASSIST_REACH = 90.0
"""How near an NPC must be for a swing to turn to it."""

RADIAN_COST = 0.4
"""How the aim assist weighs turning: one radian costs as much as this share of its reach."""

KEYS = ((0, 0), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1))
"""The nine moves as (x, y) on the screen: standing still, and then clockwise from the right."""
# `KEYS`, with each diagonal scaled to length 1.
MOVES = np.array([np.divide(keys, math.hypot(*keys) or 1) for keys in KEYS])

_MOUSE_ASSIST = math.radians(12)  # the assist picks a foe within this angle of the pointer
_KEYBOARD_ASSIST = math.pi
_ON_AIM = 0.4  # a gun fires once its aim is off by less than this share of one tick's turn


class PlayerIntent(NamedTuple):
    """What a person is asking their unit to do."""

    move: Point = (0.0, 0.0)  # (x, y) on the screen, each from -1 to 1
    attack: bool = False
    aim: Point | None = None  # the pointer, if the mouse is aiming


class Person(Controller[SomeWorld]):
    """Commands one unit for a person, with aim assist. Set `intent` whenever the input changes."""

    intent = PlayerIntent()


class ArenaPerson(Person[ArenaWorld]):
    """A person with any kit, on either side of an arena. The assist aims ahead of a moving foe."""

    def decide(self, seen: Observation) -> None:
        arena, intent, unit = self.world, self.intent, seen.units[self.units.start]
        foes = seen.units[slice(*unit["foes"].item())]

        def in_sight(foe: Row) -> bool:
            walls = arena.tables.plan.sightlines.axes
            return not crosses(unit, foe, walls, arena.rules.wall_radius)

        reach = max(unit.weapon.range, BAT_ASSIST_REACH)
        foe = _assisted_target(unit, foes, intent, reach, in_sight)
        at = None if foe is None else intercept(unit, foe, unit.weapon.speed)
        # Do not waste the attack while the assist is still swinging round.
        ready = at is None or unit.target != NOBODY
        if at and unit.weapon.speed:
            ready = abs(turn_towards(unit, *at, unit.body.turn)) < _ON_AIM
        _obey(unit, self.orders[0], intent, at, unit.body.turn, intent.attack and ready)


class MeleePerson(Person[MeleeWorld]):
    """A person who plays as the bot in one trial of Fight or Flight."""

    def decide(self, seen: Observation) -> None:
        intent, units = self.intent, seen.units[self.units.start]
        foe = _assisted_target(units[BOT], units[:NPCS], intent, BAT_ASSIST_REACH, lambda _: True)
        at = None if foe is None else (foe.x, foe.y)
        _obey(units[BOT], self.orders[0, BOT], intent, at, RULES.bot_turn, intent.attack)


def _obey(
    unit: Row, order: Row, intent: PlayerIntent, foe: Point | None, top_turn: float, fire: bool
) -> None:
    """Write the order for `intent`. The unit faces `foe`, else the pointer, else where it goes."""
    move_x, move_y = map(float, intent.move)
    x, y = map(float, foe or intent.aim or (unit.x + move_x, unit.y + move_y))
    walk_facing(unit, order, (move_x, move_y), (x, y), float(top_turn), bool(fire))


@kernel
def walk_facing(unit: Row, order: Row, move: Point, at: Point, top_turn: float, fire: bool) -> None:
    """Write the `order` that moves a unit along `move` on the screen while it turns to `at`."""
    order.turn = 0.0 if at == (unit.x, unit.y) else turn_towards(unit, at[0], at[1], top_turn)
    heading = unit.heading + order.turn * top_turn
    ahead_x, ahead_y = math.cos(heading), math.sin(heading)
    order.thrust = move[0] * ahead_x + move[1] * ahead_y
    order.strafe = move[1] * ahead_x - move[0] * ahead_y
    order.fire = 1.0 if fire else -1.0


def _assisted_target(
    unit: Row, foes: Table, intent: PlayerIntent, reach: float, in_sight: Callable[[Row], bool]
) -> Row | None:
    """Return the visible foe that is easiest to attack, or None if there is none or no attack."""
    if not intent.attack:
        return None
    dx, dy = foes["x"] - unit.x, foes["y"] - unit.y
    facing, cone = unit.heading, _KEYBOARD_ASSIST
    if intent.aim is not None:
        facing, cone = math.atan2(intent.aim[1] - unit.y, intent.aim[0] - unit.x), _MOUSE_ASSIST
    away = np.hypot(dx, dy)
    off = np.abs((np.arctan2(dy, dx) - facing + math.pi) % math.tau - math.pi)
    eligible = np.flatnonzero((foes["health"] > 0) & (away < reach) & (off <= cone))
    easiest_first = foes[eligible[np.argsort((away / reach + RADIAN_COST * off)[eligible])]]
    return next((foe for foe in easiest_first if in_sight(foe)), None)
