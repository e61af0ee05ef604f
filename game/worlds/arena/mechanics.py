"""The part of an arena that depends on its rules: how bodies move, and how they are hit."""

from abc import ABC, abstractmethod
from functools import partial

import numpy as np

from evolution.kernels import Step, Table
from game.worlds.arena import combat, movement
from game.worlds.arena.rules import Body
from game.worlds.arena.tables import ArenaTables
from game.worlds.geometry import Point
from game.worlds.physics.bodies import WalledDiscs
from game.worlds.physics.sightlines import STRAIGHT_AHEAD
from game.worlds.physics.walls import capsules


class Mechanics(ABC):
    """Owns an arena's physics bodies, and lists the steps that move and hurt its units.

    A step is a call that `fuse` can join to others. The mechanics keep none of the arena's arrays:
    each method is given the present `ArenaTables`.
    """

    def renew(self, tables: ArenaTables, field: int) -> None:  # noqa: B027
        """Reset the crates and the closing floor of one field (one copy of the level)."""

    def set_mass(self, index: int, body: Body) -> None:  # noqa: B027
        """Give a unit's physics body the mass of `body`."""

    @abstractmethod
    def rearrange(self, tables: ArenaTables) -> None:
        """Apply an edit of the level that needs no new physics bodies, such as a moved wall."""

    @abstractmethod
    def place(self, tables: ArenaTables, index: int, at: Point) -> None:
        """Move a unit's physics body to `at`, and leave it at rest."""

    @abstractmethod
    def looking(self, tables: ArenaTables) -> list[Step]:
        """Return the steps that find each unit's target."""

    @abstractmethod
    def acting(self, tables: ArenaTables, orders: Table) -> list[Step]:
        """Return the steps that attack, move, and write the number of falls to the clock."""

    @abstractmethod
    def moving(self, tables: ArenaTables) -> list[Step]:
        """Return only pymunk's part of `acting`. No drill can run faster than these steps do."""


class RayMechanics(Mechanics):
    """The papers' mechanics: a shot lands at once, and bodies pass through each other."""

    def __init__(self, tables: ArenaTables, rng: np.random.Generator) -> None:
        level, radius = tables.plan.level, tables.plan.rules.radius
        self._rng = rng
        self._discs = WalledDiscs(len(tables.units), radius, level.size, capsules(level))

    def rearrange(self, tables: ArenaTables) -> None:
        self._discs.set_walls(capsules(tables.plan.level))

    def place(self, tables: ArenaTables, index: int, at: Point) -> None:
        self._discs.place(index, at)

    def looking(self, tables: ArenaTables) -> list[Step]:
        units, rules, casting = tables.units, tables.plan.rules, tables.plan.sightlines.casting
        reach = max(weapon.range for weapon in tables.plan.weapons)
        if not rules.aim_cone:
            cast, clear = casting(units, STRAIGHT_AHEAD, reach)
            return [cast, partial(combat.aim, units, clear, reach, rules.radius)]
        cast, clear = casting(tables.sights, STRAIGHT_AHEAD, reach)
        pick = partial(combat.pick_targets, units, tables.sights, rules.aim_cone)
        return [pick, cast, partial(combat.drop_hidden_targets, units, clear, reach)]

    def acting(self, tables: ArenaTables, orders: Table) -> list[Step]:
        plan, draws = tables.plan, np.zeros(len(tables.units))
        state = tables.units, orders, plan.rules.packed()
        ring, total = tables.events
        return [
            *[partial(self._rng.random, out=draws)] * (plan.rules.near_accuracy < 1.0),
            partial(
                combat.shoot, *state, tables.lives, draws, plan.split, tables.clock, ring, total
            ),
            partial(movement.drive, *state),
            *self.moving(tables),
        ]

    def moving(self, tables: ArenaTables) -> list[Step]:
        return self._discs.stepping(tables.units)
