"""The arrays that an arena's mechanics and senses read and write."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from evolution.kernels import Ints, Table, table
from game.worlds.arena.detours import Detours, detours
from game.worlds.arena.plan import ArenaPlan
from game.worlds.arena.units import FlagPlace, Unit
from game.worlds.geometry import Point
from game.worlds.measures import Life
from game.worlds.physics.solids import CrateState
from game.worlds.tactics.ground import Floor
from game.worlds.tactics.weapons import Bolt, most_in_flight
from game.worlds.world import EventLog

_EVENTS_A_UNIT = 8  # the event log's capacity for each unit, which is enough for a busy tick


@dataclass(frozen=True, eq=False, kw_only=True)
class ArenaTables:
    """An arena's plan, and the arrays that hold its state.

    The arrays' contents change every tick, but no array is ever swapped for another: that takes a
    new `ArenaTables`. A fused step can therefore tell by identity whether it is still valid.
    """

    plan: ArenaPlan
    units: Table  # (units,) of `Unit`
    lives: Table  # (units,) of `Life`
    sights: Table  # (units,) of `Unit`: scratch rows for rays that do not follow a unit's heading
    bolts: Table  # (units, the most that one unit can have in the air) of `Bolt`
    crates: Table  # (fields, crates) of `CrateState`
    handed_out: Ints  # (fields, armouries): how many suits each has given
    floors: Table  # (fields,) of `Floor`
    flags: Table  # (flags,) of `FlagPlace`
    detours: Detours
    clock: Ints  # indexed by `TICK`, `FALLS` and `UNTIL`
    events: tuple[Table, Ints]  # the arrays of the world's `EventLog`

    @classmethod
    def blank(cls, plan: ArenaPlan, log: EventLog) -> Self:
        """Return zeroed tables for a plan, with no flags. `log` is enlarged if it is too small."""
        count, flags = len(plan.placements), table(FlagPlace, 0)
        log.reserve(_EVENTS_A_UNIT * count)
        tables = cls(
            plan=plan,
            units=table(Unit, count),
            lives=table(Life, count),
            sights=table(Unit, count),
            bolts=table(Bolt, (count, max(map(most_in_flight, plan.weapons)))),
            crates=table(CrateState, (plan.fields, len(plan.level.crate))),
            handed_out=np.zeros((plan.fields, len(plan.level.armoury)), np.int64),
            floors=table(Floor, plan.fields),
            flags=flags,
            detours=detours(plan.level, flags),
            clock=np.zeros(3, np.int64),
            events=log.arrays,
        )
        plan.grouping.assign_sides(tables.units, plan.split)
        return tables

    def resized_for(self, plan: ArenaPlan, log: EventLog) -> Self:
        """Return new tables for another plan, with the flags and the units that still fit."""
        new = replace(self.blank(plan, log), flags=self.flags, detours=self.detours)
        new.clock[:] = self.clock
        kept = min(len(new.units), len(self.units))
        new.units[:kept], new.lives[:kept] = self.units[:kept], self.lives[:kept]
        plan.grouping.assign_sides(new.units, plan.split)
        return new

    def with_flags(self, places: list[Point]) -> Self:
        """Return these tables with the flags at `places`, and the walks to them worked out."""
        flags = table(FlagPlace, len(places))
        flags[:] = places
        return replace(self, flags=flags, detours=detours(self.plan.level, flags))
