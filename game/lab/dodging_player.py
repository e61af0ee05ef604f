"""A scripted player with a person's reaction time, for judging whether sparring is fair."""

import math
from collections import deque

import numpy as np

from game.control.person import PlayerIntent
from game.worlds.arena.units import nearest_foe
from game.worlds.arena.world import ArenaWorld
from game.worlds.geometry import Point
from game.worlds.tactics.routes import LOOKAHEAD, waypoint
from game.worlds.world import NOBODY, TICKS_PER_SECOND

REACTION = 0.25  # seconds
_CLOSE_CALL = 26.0  # world units; a bolt that would pass closer than this is dodged
_TOO_NEAR, _TOO_FAR = 0.55, 0.9  # distances to the foe, as shares of the weapon's range


class DodgingPlayer:
    """Attacks any foe in sight, keeps its distance and dodges bolts, always a little late."""

    def __init__(self) -> None:
        self._decided = deque([PlayerIntent()] * math.ceil(REACTION * TICKS_PER_SECOND))

    def intent(self, world: ArenaWorld, index: int) -> PlayerIntent:
        """Return this tick's keys for unit `index`, which were chosen `REACTION` seconds ago."""
        x, y = _dodge(world, index) or _approach(world, index)
        # This threshold rounds the direction to the nearest of the eight that keys can give.
        least = math.hypot(x, y) * math.sin(math.pi / 8)
        keys = math.copysign(abs(x) > least, x), math.copysign(abs(y) > least, y)
        self._decided.append(PlayerIntent(keys, attack=world.units[index].quarry != NOBODY))
        return self._decided.popleft()


def _dodge(world: ArenaWorld, index: int) -> Point | None:
    """Return the direction out of the path of the nearest incoming bolt, or None if none comes."""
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
    """Return the direction that brings the nearest foe to a good range, or (0, 0) to stay put."""
    me = world.units[index]
    if (other := nearest_foe(world.units, index) if me.quarry == NOBODY else me.quarry) == NOBODY:
        return 0.0, 0.0
    foe = world.units[other]
    share = math.hypot(foe.x - me.x, foe.y - me.y) / me.weapon.range
    if me.quarry == NOBODY or share > _TOO_FAR:
        x, y = waypoint(world.tables.plan.routes, me, foe, LOOKAHEAD)
        return x - me.x, y - me.y
    return (me.x - foe.x, me.y - foe.y) if share < _TOO_NEAR else (0.0, 0.0)
