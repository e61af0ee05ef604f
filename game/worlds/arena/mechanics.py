"""The part of an arena that its rules choose: how bodies move, and how they are hit."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Any

import numpy as np

from evolution.kernels import Table, kernel, table
from game.worlds.arena import combat, movement
from game.worlds.geometry import Point
from game.worlds.physics.bodies import WalledDiscs
from game.worlds.physics.sightlines import STRAIGHT_AHEAD
from game.worlds.physics.solids import CrateState
from game.worlds.physics.walls import capsules
from game.worlds.tactics.ground import Floor
from game.worlds.tactics.sighting import find_quarries
from game.worlds.tactics.weapons import Bolt

if TYPE_CHECKING:
    from game.worlds.arena.world import ArenaWorld


class Mechanics(ABC):
    """Works on a world's tables. Other rules, or another number of anything, need a new one."""

    def __init__(self, world: "ArenaWorld") -> None:
        self._world, self._rules = world, world.rules.packed()
        fields = world.grouping.copies(world.split)
        self.bolts: Table = table(Bolt, (len(world.units), 0))
        self.crates: Table = table(CrateState, (fields, 0))
        self.floors: Table = table(Floor, fields)

    def find_quarries(self) -> None:
        """Set each unit's `quarry`."""
        world = self._world
        find_quarries(world.units, self.crates, world.sightlines, world.sights)

    def renew(self, field: int) -> None:  # noqa: B027
        """Put one field's crates back, and open its floor."""

    def equip(self, index: int) -> None:  # noqa: B027
        """A unit has been given another body."""

    @abstractmethod
    def rearrange(self) -> None:
        """Follow a change in the world's level."""

    @abstractmethod
    def place(self, index: int, at: Point) -> None:
        """Set a unit down at rest."""

    @abstractmethod
    def look(self) -> None:
        """Find each unit's target."""

    @abstractmethod
    def act(self, orders: Table) -> int:
        """Attack, move and step the physics. Returns how many fell."""

    @abstractmethod
    def bare_step(self) -> None:
        """pymunk's part of `act` and nothing else, which is the ceiling on a drill's speed."""


class RayMechanics(Mechanics):
    """A shot lands at once, and bodies have no momentum and pass through each other."""

    def __init__(self, world: "ArenaWorld", rng: np.random.Generator) -> None:
        super().__init__(world)
        level, rules, count = world.level, world.rules, len(world.units)
        self._rng, self._luck = rng, np.zeros(count)
        self._reach = max(weapon.range for weapon in rules.weapons.values())
        self._discs = WalledDiscs(count, rules.radius, level.size, capsules(level))

    def rearrange(self) -> None:
        self._discs.set_walls(capsules(self._world.level))

    def place(self, index: int, at: Point) -> None:
        self._discs.place(index, at)

    def look(self) -> None:
        world, reach = self._world, self._reach
        units, rules = world.units, world.rules
        if rules.aim_cone:
            combat.pick_targets(units, world.sights, rules.aim_cone)
            clear = world.sightlines.cast(world.sights, STRAIGHT_AHEAD, reach)
            combat.drop_hidden_targets(units, clear, reach)
        else:
            clear = world.sightlines.cast(units, STRAIGHT_AHEAD, reach)
            combat.aim(units, clear, reach, rules.radius)

    def act(self, orders: Table) -> int:
        world = self._world
        if world.rules.near_accuracy < 1.0:
            self._rng.random(out=self._luck)
        more = world.lives, self._luck, world.split, world.tick, *world.events.arrays
        falls = _act(world.units, orders, self._rules, *more)
        self._discs.step(world.units)
        return falls

    def bare_step(self) -> None:
        self._discs.step(self._world.units)


@kernel
def _act(units: Table, orders: Table, rules: Table, *more: Any) -> int:
    """`shoot` and then `drive`, for the price of one call from Python."""
    fallen = combat.shoot(units, orders, rules, *more)
    movement.drive(units, orders, rules)
    return fallen
