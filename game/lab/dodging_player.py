"""A script at the keys, as slow as a person, for judging whether sparring is fair."""

import math
from collections import deque

import numpy as np

from game.control.person import PlayerIntent
from game.worlds.arena.units import nearest_foe
from game.worlds.arena.world import ArenaWorld
from game.worlds.geometry import Point
from game.worlds.tactics.routes import waypoint
from game.worlds.world import NOBODY, TICKS_PER_SECOND

REACTION = 0.25  # seconds
_CLOSE_CALL = 26.0
_TOO_NEAR, _TOO_FAR = 0.55, 0.9  # of its range


class DodgingPlayer:
    """Holds the attack key, keeps its range, and steps out of the way of bolts; all of it late."""

    def __init__(self) -> None:
        self._decided = deque([PlayerIntent()] * math.ceil(REACTION * TICKS_PER_SECOND))

    def intent(self, world: ArenaWorld, index: int) -> PlayerIntent:
        """The keys that are down on this tick, given what was seen a moment ago."""
        x, y = _dodge(world, index) or _approach(world, index)
        least = math.hypot(x, y) * math.sin(math.pi / 8)  # for a key to be one of the nearest eight
        keys = math.copysign(abs(x) > least, x), math.copysign(abs(y) > least, y)
        self._decided.append(PlayerIntent(keys, attack=world.units[index].quarry != NOBODY))
        return self._decided.popleft()


def _dodge(world: ArenaWorld, index: int) -> Point | None:
    """Across the path of the nearest bolt that is coming its way."""
    me = world.units[index]
    bolts = world.bolts[slice(*me["foes"].item())].reshape(-1)
    dx, dy = me.x - bolts["x"], me.y - bolts["y"]
    ahead = dx * bolts["ahead_x"] + dy * bolts["ahead_y"]
    right = dy * bolts["ahead_x"] - dx * bolts["ahead_y"]
    coming = np.flatnonzero((ahead > 0) & (ahead < bolts["left"]) & (abs(right) < _CLOSE_CALL))
    if not len(coming):
        return None
    first = coming[ahead[coming].argmin()]
    side = math.copysign(1.0, right[first])
    return -side * bolts[first].ahead_y, side * bolts[first].ahead_x


def _approach(world: ArenaWorld, index: int) -> Point:
    me = world.units[index]
    if (other := nearest_foe(world.units, index) if me.quarry == NOBODY else me.quarry) == NOBODY:
        return 0.0, 0.0
    foe = world.units[other]
    share = math.hypot(foe.x - me.x, foe.y - me.y) / me.weapon.range
    if me.quarry == NOBODY or share > _TOO_FAR:
        x, y = waypoint(world.tables.plan.routes, me, foe)
        return x - me.x, y - me.y
    return (me.x - foe.x, me.y - foe.y) if share < _TOO_NEAR else (0.0, 0.0)
