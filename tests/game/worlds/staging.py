"""Sets units up by hand."""

import math

import numpy as np

from game.control.controller import Simulation
from game.control.scripts import SCRIPTS, ArenaScripts, Script
from game.worlds.arena.senses import SENSE_LABELS
from game.worlds.arena.world import ArenaWorld
from tests.helpers import level_with


class StagedArena(ArenaWorld):
    """It keeps a table of `orders`, in which only the level's scripted enemies write."""

    def __init__(self, level, soldiers):
        rng = np.random.default_rng(0)
        super().__init__(level, level.sides(soldiers), rng)
        scripts = [SCRIPTS.get(enemy.kind, Script()) for enemy in level.roster()]
        seating = {ArenaScripts(scripts, rng): slice(soldiers, len(self.units))}
        self.simulation = Simulation(self, seating if scripts else {})

    @property
    def orders(self):
        return self.simulation.orders


def arena_with(soldiers=1, **fields):
    return StagedArena(level_with(**fields), soldiers)


def put(arena, index, x, y, degrees=0.0):
    unit, heading = arena.units[index], math.radians(degrees)
    unit.x, unit.y, unit.heading = x, y, heading
    unit.ahead_x, unit.ahead_y = math.cos(heading), math.sin(heading)
    arena._discs.place(index, (x, y))


def step(arena, ticks=1):
    for _ in range(ticks):
        arena.simulation.tick()


def senses(arena, index=0):
    arena.request_senses(SENSE_LABELS, arena.split)
    values = arena.observe().senses[index].tolist()
    return dict(zip(arena.perception.channels, values, strict=True))
