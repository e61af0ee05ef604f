"""Divides an arena's first side into groups, so that a soldier deals with a few, not a crowd."""

from typing import NamedTuple

from evolution.kernels import Table
from game.worlds.arena.units import UnitRange


class Grouping(NamedTuple):
    """A division into groups of `size`, the last of which may be smaller.

    A soldier is aware only of the friends in its own group.
    """

    size: int
    own_enemies: bool = False  # whether each group has its own copy of the second side

    def groups(self, soldiers: int) -> list[range]:
        """Return the indices of the soldiers in each group."""
        return [range(soldiers)[n : n + self.size] for n in range(0, soldiers, self.size)]

    def copies(self, soldiers: int) -> int:
        """Return how many copies of the second side are needed."""
        return len(self.groups(soldiers)) if self.own_enemies else 1

    def assign_sides(self, units: Table, split: int) -> None:
        """Set each unit's `friends`, `foes` and `field`. The first `split` are the soldiers."""
        enemies = (len(units) - split) // self.copies(split)
        for number, group in enumerate(self.groups(split)):
            first = split + number * enemies * self.own_enemies
            ours, theirs = UnitRange(group.start, group.stop), UnitRange(first, first + enemies)
            soldiers, foes = units[slice(*ours)], units[slice(*theirs)]
            soldiers["friends"], soldiers["foes"] = ours, theirs
            soldiers["field"] = foes["field"] = number * self.own_enemies
            foes["friends"], foes["foes"] = (
                theirs,
                ours if self.own_enemies else UnitRange(0, split),
            )
