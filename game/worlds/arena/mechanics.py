"""The part of an arena that its rules choose: how bodies move, and how they are hit."""

from abc import ABC, abstractmethod
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from evolution.kernels import Step, Table, table
from game.worlds.arena import combat, movement
from game.worlds.geometry import Point
from game.worlds.physics.bodies import WalledDiscs
from game.worlds.physics.sightlines import STRAIGHT_AHEAD
from game.worlds.physics.solids import CrateState
from game.worlds.physics.walls import capsules
from game.worlds.tactics.ground import Floor
from game.worlds.tactics.sighting import finding_quarries
from game.worlds.tactics.weapons import Bolt

if TYPE_CHECKING:
    from game.worlds.arena.world import ArenaWorld


class Mechanics(ABC):
    """Works on a world's tables. Other rules, or another number of anything, need a new one.

    Its steps are good until the world is rearranged.
    """

    def __init__(self, world: "ArenaWorld") -> None:
        self._world, self._rules = world, world.rules.packed()
        fields = world.grouping.copies(world.split)
        self.bolts: Table = table(Bolt, (len(world.units), 0))
        self.crates: Table = table(CrateState, (fields, 0))
        self.floors: Table = table(Floor, fields)

    def finding_quarries(self) -> list[Step]:
        """Set each unit's `quarry`."""
        world = self._world
        return finding_quarries(world.units, self.crates, world.sightlines, world.sights)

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
    def looking(self) -> list[Step]:
        """Find each unit's target."""

    @abstractmethod
    def acting(self, orders: Table) -> list[Step]:
        """Attack and move, and put how many fell on the world's clock."""

    @abstractmethod
    def moving(self) -> list[Step]:
        """pymunk's part of `acting` and nothing else, which is the ceiling on a drill's speed."""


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

    def looking(self) -> list[Step]:
        world, reach = self._world, self._reach
        units, rules, casting = world.units, world.rules, world.sightlines.casting
        if not rules.aim_cone:
            cast, clear = casting(units, STRAIGHT_AHEAD, reach)
            return [cast, partial(combat.aim, units, clear, reach, rules.radius)]
        cast, clear = casting(world.sights, STRAIGHT_AHEAD, reach)
        pick = partial(combat.pick_targets, units, world.sights, rules.aim_cone)
        return [pick, cast, partial(combat.drop_hidden_targets, units, clear, reach)]

    def acting(self, orders: Table) -> list[Step]:
        world, roll = self._world, partial(self._rng.random, out=self._luck)
        state, (ring, total) = (world.units, orders, self._rules), world.events.arrays
        return [
            *[roll] * (world.rules.near_accuracy < 1.0),
            partial(
                combat.shoot, *state, world.lives, self._luck, world.split, world.clock, ring, total
            ),
            partial(movement.drive, *state),
            *self.moving(),
        ]

    def moving(self) -> list[Step]:
        return self._discs.stepping(self._world.units)
