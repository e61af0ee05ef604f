"""Armouries, which hand armour to the first soldiers who come. No brain can sense one."""

import numpy as np

from evolution.kernels import Floats, Ints, Table, kernel
from game.worlds.arena.units import TICK
from game.worlds.geometry import length
from game.worlds.levels import ArenaLevel
from game.worlds.pieces import ARMOURY_RADIUS, SUITS
from game.worlds.world import NOBODY, EventKind, emit


def places_of(level: ArenaLevel) -> Floats:
    """Return where the level's armouries are, with shape (armouries, 2)."""
    return np.array([each.at for each in level.armoury], float).reshape(-1, 2)


@kernel
def hand_out(
    units: Table, places: Floats, handed_out: Ints, clock: Ints, ring: Table, total: Ints
) -> None:
    """Give a suit to each standing unit that has none, and is at an armoury with any left.

    `handed_out` counts the suits that each has given, and has shape (fields, armouries).
    """
    for index, unit in enumerate(units):
        for number, place in enumerate(places):
            near = length(unit.x - place[0], unit.y - place[1]) < ARMOURY_RADIUS
            if near and unit.health > 0 and not unit.armoured:
                if handed_out[unit.field, number] == SUITS:
                    continue
                handed_out[unit.field, number] += 1
                suit, unit.armoured = unit.full_health, True
                unit.health, unit.full_health = unit.health + suit, unit.full_health + suit
                kind = EventKind.ARMOUR.value
                event = emit(ring, total, kind, clock[TICK], index, NOBODY, unit.x, unit.y)
                event.to_x, event.to_y, event.damage = place[0], place[1], suit
