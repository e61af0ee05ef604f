"""Stations: the places round a spawn from which a group can start a battle, on any map."""

import math
from typing import NamedTuple

import numpy as np

from game.worlds.arena.detours import walks
from game.worlds.levels import BattleMap
from game.worlds.physics.sightlines import inner_sightlines
from game.worlds.pieces import Spawn


class Station(NamedTuple):
    """A starting place, as an offset from a side's spawn when facing the enemy's spawn.

    `ahead` and `right` are shares of the distance between the two spawns.
    """

    label: str
    about: str
    ahead: float = 0.0
    right: float = 0.0


CENTRE = "centre"
STATIONS = {
    CENTRE: Station("Start at home", "At their own end of the map."),
    "front": Station("Start in front", "First into the fight, as suits shields.", ahead=0.16),
    "back": Station("Start at the back", "Behind the others, as suits long guns.", ahead=-0.1),
    "left": Station(
        "Start on the left", "Out wide, as they face the enemy.", ahead=0.06, right=-0.32
    ),
    "right": Station("Start on the right", "Out wide on the other side.", ahead=0.06, right=0.32),
}
_SCATTER, _CLEARANCE = 45.0, 30.0


def station_post(level: BattleMap, side: int, station: str) -> Spawn:
    """Return the `Spawn` for one side's station on a map.

    The place is moved towards the side's own spawn until it is on open floor that can be reached.
    """
    home, other = level.spawn[side], level.spawn[1 - side]
    *_, ahead, right = STATIONS[station]
    if not (ahead or right):
        return home
    dx, dy = np.subtract(other.at, home.at)
    offset = np.array([ahead * dx - right * dy, ahead * dy + right * dx])
    margin = min(level.size) / 16
    tried = home.at + np.linspace(1.0, 0.0, 12)[:, None] * offset
    places = [(x, y) for x, y in np.clip(tried, margin, np.subtract(level.size, margin)).tolist()]
    walls = inner_sightlines(level)
    for place, walk in zip(places, walks(level, home.at, places), strict=True):
        blocked = walls.touches_wall(place, _CLEARANCE) or level.pit_at(place)
        if math.isfinite(walk) and not blocked:
            return Spawn(place, min(home.scatter, _SCATTER))
    return home
