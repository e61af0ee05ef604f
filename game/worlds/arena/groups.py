"""How an arena's first side is divided, so that a soldier deals with a few and not the crowd."""

from typing import NamedTuple

from evolution.kernels import Table
from game.worlds.arena.units import UnitRange


class Grouping(NamedTuple):
    """Soldiers know only the friends in their own group. The last group may be smaller."""

    size: int
    own_enemies: bool = False  # each group has a copy of the second side that is its alone

    def groups(self, soldiers: int) -> list[range]:
        """The soldiers of each group."""
        return [range(soldiers)[n : n + self.size] for n in range(0, soldiers, self.size)]

    def copies(self, soldiers: int) -> int:
        """How many copies of the second side there are."""
        return len(self.groups(soldiers)) if self.own_enemies else 1

    def introduce(self, units: Table, split: int) -> None:
        """Tell each unit its friends and its foes. The first `split` are the soldiers."""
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
