"""Sets units up by hand."""

import math

import numpy as np

from game.worlds.arena.senses import SENSE_LABELS, Perception
from game.worlds.arena.world import ArenaWorld
from tests.helpers import level_with


def arena_with(soldiers=1, **fields):
    return ArenaWorld(level_with(**fields), soldiers, np.random.default_rng(0))


def put(arena, index, x, y, degrees=0.0):
    unit, heading = arena.units[index], math.radians(degrees)
    unit.x, unit.y, unit.heading = x, y, heading
    unit.ahead_x, unit.ahead_y = math.cos(heading), math.sin(heading)
    arena._bodies.place(index, (x, y))


def step(arena, ticks=1):
    for _ in range(ticks):
        arena.aim()
        arena.step()


def senses(arena, index=0):
    perception = Perception(arena, arena.split, SENSE_LABELS)
    return dict(zip(perception.channels, perception.read()[index].tolist(), strict=True))
