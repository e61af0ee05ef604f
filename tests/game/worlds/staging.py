"""Sets units up by hand."""

import math

import numpy as np

from game.control.controller import Simulation
from game.control.scripts import SCRIPTS, ArenaScripts, Script
from game.worlds.arena.kits import SOLDIER
from game.worlds.arena.senses import SENSE_LABELS
from game.worlds.arena.world import ArenaWorld
from game.worlds.levels import BattleMap
from game.worlds.pieces import Placement, Spawn
from tests.helpers import level_with


class StagedArena(ArenaWorld):
    """It keeps a table of `orders`, in which only the level's scripted enemies write."""

    def __init__(self, level, kits):
        soldiers = len(kits)
        rng = np.random.default_rng(0)
        super().__init__(level, level.sides(kits), rng)
        scripts = [SCRIPTS.get(enemy.kind, Script()) for enemy in level.enemy_units()]
        seating = {ArenaScripts(scripts, rng): slice(soldiers, len(self.units))}
        self.simulation = Simulation(self, seating if scripts else {})

    @property
    def orders(self):
        return self.simulation.orders

    def change(self, **fields):
        level = self.level.changed(**fields)
        self.rearrange(level, level.sides(["rifle"] * self.split), self.grouping)


def arena_with(soldiers=1, **fields):
    return StagedArena(level_with(**{"rules": "drill", **fields}), ["rifle"] * soldiers)


class StagedBattle(ArenaWorld):
    """Two sides under `tactics` that do only what is written in `orders`.

    Each soldier is a kit, an x, a y and a heading in degrees.
    """

    def __init__(self, ours, theirs, **fields):
        spawns = Spawn((50.0, 50.0)), Spawn((750.0, 50.0))
        level = BattleMap(name="Test", rules="tactics", spawn=spawns, **{"lifetime": 600, **fields})
        sides = tuple(
            [Placement(post, SOLDIER._replace(kit=kit)) for kit, *_ in side]
            for post, side in zip(spawns, (ours, theirs), strict=True)
        )
        super().__init__(level, sides, np.random.default_rng(0))
        self.simulation = Simulation(self, {})
        self.orders = self.simulation.orders
        for index, (_, *place) in enumerate([*ours, *theirs]):
            put(self, index, *place)

    def attack_once(self, index, then=60):
        self.orders[index].fire = 1.0
        step(self)
        self.orders[index].fire = 0.0
        step(self, then)

    @property
    def damage_taken(self):
        return (self.units["full_health"] - self.units["health"]).tolist()


def put(arena, index, x, y, degrees=0.0):
    unit, heading = arena.units[index], math.radians(degrees)
    unit.x, unit.y, unit.heading = x, y, heading
    unit.ahead_x, unit.ahead_y = math.cos(heading), math.sin(heading)
    arena.mechanics.place(arena.tables, index, (x, y))


def step(arena, ticks=1):
    for _ in range(ticks):
        arena.simulation.tick()


def senses(arena, index=0):
    arena.request_senses(SENSE_LABELS, max(arena.split, index + 1))
    values = arena.observe().senses[index].tolist()
    return dict(zip(arena.perception.channels, values, strict=True))
