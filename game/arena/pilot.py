"""From a person's keys and mouse to the orders that any unit takes."""

import math
from typing import NamedTuple

import numpy as np

from game.arena.arena import Arena
from game.arena.bots import turn_towards
from game.arena.level import Point
from game.arena.units import NOBODY, Order, foes_of

_MOUSE_ASSIST = math.radians(12)  # either side of the pointer
_KEYBOARD_ASSIST = math.pi
_RADIAN_COST = 120.0  # aim assist takes a foe this much farther off to save a radian of turning


class Intent(NamedTuple):
    """What the person in a seat is doing."""

    move: Point = (0.0, 0.0)  # on the screen, each from -1 to 1
    attack: bool = False
    aim: Point | None = None  # the pointer, if the mouse is aiming


def orders_for(arena: Arena, index: int, intent: Intent) -> Order:
    """Walk as the keys say. Face a foe while attacking, else the pointer, else the way ahead."""
    unit, (move_x, move_y) = arena.units[index], intent.move
    foe = _assisted_target(arena, index, intent) if intent.attack else None
    x, y = foe or intent.aim or (unit.x + move_x, unit.y + move_y)
    turn = 0.0 if (x, y) == (unit.x, unit.y) else turn_towards(unit, x, y, arena.packed_rules)
    heading = unit.heading + turn * arena.rules.turn
    ahead_x, ahead_y = math.cos(heading), math.sin(heading)
    # Do not waste the shot while the assist is still swinging round.
    fire = intent.attack and (foe is None or unit.target != NOBODY)
    return Order(
        thrust=move_x * ahead_x + move_y * ahead_y,
        turn=turn,
        fire=1.0 if fire else -1.0,
        strafe=move_y * ahead_x - move_x * ahead_y,
    )


def _assisted_target(arena: Arena, index: int, intent: Intent) -> Point | None:
    unit = arena.units[index]
    foes = arena.units[slice(*foes_of(index, arena.split, len(arena.units)))]
    dx, dy = foes["x"] - unit.x, foes["y"] - unit.y
    facing, cone = unit.heading, _KEYBOARD_ASSIST
    if intent.aim is not None:
        facing, cone = math.atan2(intent.aim[1] - unit.y, intent.aim[0] - unit.x), _MOUSE_ASSIST
    away = np.hypot(dx, dy)
    off = np.abs((np.arctan2(dy, dx) - facing + math.pi) % math.tau - math.pi)
    eligible = np.flatnonzero((foes["health"] > 0) & (away < arena.rules.gun_range) & (off <= cone))
    for foe in foes[eligible[np.argsort((away + _RADIAN_COST * off)[eligible])]]:
        if not arena.sightlines.blocked((unit.x, unit.y), (foe.x, foe.y)):
            return foe.x, foe.y
    return None
