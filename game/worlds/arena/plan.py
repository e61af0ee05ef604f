"""The description of an arena: its level, its units, and what can be derived from them."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from evolution.kernels import Table
from game.worlds.arena.groups import Grouping
from game.worlds.arena.kits import kits, outfit
from game.worlds.arena.rules import RuleSet, Weapon
from game.worlds.levels import ArenaLevel, BattleMap
from game.worlds.measures import Needs
from game.worlds.physics.sightlines import Sightlines, sightlines_of
from game.worlds.physics.walls import Capsule, capsules
from game.worlds.pieces import Placement, Sides
from game.worlds.tactics.ground import pits_of
from game.worlds.tactics.routes import Routes, routes_round


@dataclass(frozen=True, eq=False)
class ArenaPlan:
    """Everything about an arena that stays the same until the player edits its level."""

    level: ArenaLevel
    rules: RuleSet
    placements: tuple[Placement, ...]  # one for each unit, the first side before the second
    split: int  # the number of units on the first side
    grouping: Grouping
    features: Needs

    @classmethod
    def of(cls, level: ArenaLevel, sides: Sides, grouping: Grouping) -> Self:
        """Return an arena's plan. The second side is copied for groups with their own enemies."""
        first, second = sides
        placements = (*first, *tuple(second) * grouping.copies(len(first)))
        features = level.features_against(second)
        return cls(level, level.rule_set, placements, len(first), grouping, features)

    @property
    def fields(self) -> int:
        """The number of copies of the level that are played at once."""
        return self.grouping.copies(self.split)

    @cached_property
    def solid(self) -> bool:
        """Whether bodies collide with each other.

        In a level with no danger and no crates they do not, as they would only crowd each other
        away from the flag.
        """
        return self.rules.tactical and bool(Needs.DANGER in self.features or self.level.crate)

    @cached_property
    def weapons(self) -> list[Weapon]:
        """Every weapon that a unit here may come to hold, whichever kit it is given later."""
        loadouts = {placement.loadout for placement in self.placements}
        return [outfit(self.rules, each._replace(kit=k))[1] for each in loadouts for k in kits()]

    @cached_property
    def crowds(self) -> list[int]:
        """For each unit, how many on its side of its field start from the same post."""
        size, copies = self.grouping.size, self.grouping.own_enemies
        enemies = (len(self.placements) - self.split) // self.fields
        fields = [(0, n // size * copies) for n in range(self.split)]
        fields += [(1, n) for n in range(self.fields) for _ in range(enemies)]
        keys = [(field, id(each.post)) for field, each in zip(fields, self.placements, strict=True)]
        return list(map(Counter(keys).__getitem__, keys))

    @cached_property
    def pits(self) -> Table:
        """A `PitBounds` for each pit."""
        return pits_of(self.level)

    @cached_property
    def sightlines(self) -> Sightlines:
        """The walls, which stop both sight and shots."""
        return self._sightlines_with([])

    @cached_property
    def barriers(self) -> Sightlines:
        """Everything that stops a walk: the walls, and after them the edges of the pits."""
        edges = [Capsule(edge.start, edge.end, 0.0) for pit in self.level.pit for edge in pit.edges]
        return self._sightlines_with(edges) if edges else self.sightlines

    @property
    def pit_edges(self) -> Table:
        """A `WallAxis` for each edge of each pit."""
        return self.barriers.axes[len(self.sightlines.axes) :]

    @property
    def routes(self) -> Routes:
        """The shortest walks round the walls and the pits."""
        return routes_round(tuple(self.level.barriers), self.rules.wall_radius, self.level.size)

    def fits_bodies_of(self, other: Self) -> bool:
        """Return whether the tables and physics bodies made for `other` can serve this plan."""
        return self._body_key == other._body_key

    def _sightlines_with(self, edges: list[Capsule]) -> Sightlines:
        # Many battles are fought on one map, but a drill's walls are seldom the same twice.
        return sightlines_of(capsules(self.level) + edges, isinstance(self.level, BattleMap))

    @property
    def _body_key(self) -> object:
        level, bodies = self.level, {each.loadout.body for each in self.placements}
        lanes = self.grouping, self.solid, len(level.crate), len(level.armoury)
        return len(self.placements), level.size, self.rules, bodies, lanes
