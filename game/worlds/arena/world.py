"""The arena: a level with units in it, advanced one tick at a time."""

import math
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from functools import partial

import numpy as np

from evolution.kernels import Ints, RepeatWhile, Step, Table, fused_from, kernel, table
from game.worlds import measures
from game.worlds.arena.groups import Grouping
from game.worlds.arena.kits import Loadout, outfit
from game.worlds.arena.mechanics import Mechanics, RayMechanics
from game.worlds.arena.placing import place_flag, place_unit
from game.worlds.arena.plan import ArenaPlan
from game.worlds.arena.rules import Weapon
from game.worlds.arena.senses import SenseReader
from game.worlds.arena.tables import ArenaTables
from game.worlds.arena.units import FALLS, TICK, UNTIL, revive
from game.worlds.geometry import UnitOrder
from game.worlds.levels import ArenaLevel
from game.worlds.measures import Life
from game.worlds.pieces import Sides
from game.worlds.tactics.mechanics import TacticalMechanics
from game.worlds.tactics.weapons import Bolt, most_in_flight
from game.worlds.world import EventKind, EventLog, Observation, World

_LONGEST_CALL = 60  # ticks. Machine code cannot be interrupted, even by Ctrl-C

Decider = Callable[[Observation], Iterable[Step]]
"""A function that lists the steps by which a controller writes its orders in every tick."""


class ArenaWorld(World):
    """Two sides on a level. The first `split` units are the first side, and the rest the second.

    Without a `grouping`, every unit is aware of every other. The world's state is in its `tables`,
    its `mechanics` move and hurt the units, and its `perception` reads their senses.
    """

    def __init__(
        self,
        level: ArenaLevel,
        sides: Sides,
        rng: np.random.Generator,
        grouping: Grouping | None = None,
    ) -> None:
        self.events = EventLog(256)
        self._rng = rng
        self._look, self._act = fused_from(_looking), fused_from(_acting)
        self._whole_tick = fused_from(_playing)
        plan = ArenaPlan.of(level, sides, grouping or Grouping(max(len(sides[0]), 1)))
        self.loadouts = [placement.loadout for placement in plan.placements]
        """Each unit's present loadout. After `equip`, it can differ from the plan's."""
        self.perception = SenseReader(plan, 0, ())
        self._use(ArenaTables.blank(plan, self.events))
        self._make_bodies()
        self._plant_flags()
        for index, loadout in enumerate(self.loadouts):
            self.equip(index, loadout)
            self.respawn(index)

    @property
    def tick(self) -> int:  # type: ignore[override]  # other worlds keep it in an attribute
        return int(self.tables.clock.item(TICK))

    @property
    def falls(self) -> int:
        """How many units fell in the last step."""
        return int(self.tables.clock.item(FALLS))

    def blank_orders(self) -> Table:
        return table(UnitOrder, len(self.units))

    def request_senses(self, names: Collection[str], count: int) -> None:
        self.perception = SenseReader(self.tables.plan, count, names)
        self._use(self.tables)

    def observe(self) -> Observation:
        """Aim every gun and read the senses, whose shape is (units, `perception.channels`)."""
        self._look(self.tables, self.mechanics, self.perception)()
        return self._seen

    def step(self, orders: Table) -> None:
        """Attack, move, and add the tick to the first side's `lives`."""
        self._act(self.tables, self.mechanics, orders)()

    def play(self, orders: Table, deciders: Iterable[Decider], until: int) -> None:
        """Observe, decide and step for at least one tick, and at most up to the tick `until`.

        Play pauses after any tick in which a unit falls. Everything is fused into one call, and is
        fused again if any of the `deciders` is a new object.
        """
        self.tables.clock[UNTIL] = min(until, self.tick + _LONGEST_CALL)
        self._whole_tick(self.tables, self.mechanics, self.perception, orders, *deciders)()

    def equip(self, index: int, loadout: Loadout) -> None:
        """Give a unit another body and weapon. Its health changes only at its next `respawn`."""
        self.loadouts[index], unit = loadout, self.units[index]
        body, unit["weapon"] = outfit(self.rules, loadout)
        unit["body"] = body
        self.mechanics.set_mass(index, body)

    def arm(self, index: int, weapon: Weapon) -> None:
        """Give a unit a weapon that no kit has. Call this before any bolt has been fired."""
        self.units[index]["weapon"], (count, slots) = weapon, self.bolts.shape
        bolts = table(Bolt, (count, max(slots, most_in_flight(weapon))))
        self._use(replace(self.tables, bolts=bolts))

    def respawn(self, index: int, kind: EventKind = EventKind.SPAWN) -> None:
        """Start a unit's new life at its starting place, and log a SPAWN or a BIRTH."""
        tables = self.tables
        facing, (x, y) = tables.plan.placements[index].facing, place_unit(tables, index, self._rng)
        heading = math.tau * (self._rng.random() - 0.5)
        if facing:
            heading = math.atan2(facing[1] - y, facing[0] - x)
        revive(self.units, *tables.events, int(kind), self.tick, index, x, y, heading)
        self._life_bytes[index] = 0
        self.mechanics.place(tables, index, (x, y))

    def renew_field(self, field: int) -> None:
        """Reset the crates, armouries and closing floor of one field (one copy of the level)."""
        self.mechanics.renew(self.tables, field)

    def scatter(self) -> None:
        """Draw new places for the flags and the shared anchored enemies that have a scatter."""
        if any(flag.scatter for flag in self.level.flag):
            self._plant_flags()
        for index in np.flatnonzero(self.units["body"]["anchored"]).tolist():
            if self.tables.plan.placements[index].post.scatter and not self.grouping.own_enemies:
                self.respawn(index)

    def life(self, index: int) -> Life:
        """Return a unit's totals since it last spawned."""
        return Life._make(self.lives.item(index))

    def fallen(self, start: int = 0) -> list[int]:
        """Return the indices, from `start` on, of the units that are down."""
        healths = self.units["health"][start:].tolist()
        return [index for index, health in enumerate(healths, start) if not health]

    def rearrange(self, level: ArenaLevel, sides: Sides, grouping: Grouping) -> None:
        """Switch to an edited level while running. The soldiers carry on from where they are."""
        old, plan = self.tables.plan, ArenaPlan.of(level, sides, grouping)
        if plan.fits_bodies_of(old):
            self._use(replace(self.tables, plan=plan))
            self.mechanics.rearrange(self.tables)
        else:
            self._use(self.tables.resized_for(plan, self.events))
            self._make_bodies()
            for index, unit in enumerate(self.units[: len(old.placements)]):
                self.mechanics.place(self.tables, index, (unit.x, unit.y))
        if level.flag != old.level.flag:
            self._plant_flags()
        elif (level.barriers, level.size) != (old.level.barriers, old.level.size):
            self._use(self.tables.with_flags(self.flags.tolist()))
        self._refit_units(old)
        for field in range(plan.fields) if level.crate != old.level.crate else ():
            self.renew_field(field)

    def _refit_units(self, old: ArenaPlan) -> None:
        """Respawn the units that are new or differently equipped, and enemies whose post moved."""
        plan, issued = self.tables.plan, self.loadouts
        self.loadouts = [placement.loadout for placement in plan.placements]
        rebuilt, other_rules = not plan.fits_bodies_of(old), plan.level.rules != old.level.rules
        for index, now in enumerate(plan.placements):
            then = old.placements[index] if index < len(old.placements) else None
            refitted = not then or then.loadout != now.loadout or other_rules
            if refitted or rebuilt:
                self.equip(index, now.loadout if refitted else issued[index])
            else:
                self.loadouts[index] = issued[index]
            if refitted or (index >= self.split and now != then):
                self.respawn(index)

    def _use(self, tables: ArenaTables) -> None:
        """Switch to other tables, and give short names to the parts that callers read most."""
        self.tables, plan = tables, tables.plan
        self.level, self.rules, self.features = plan.level, plan.rules, plan.features
        self.split, self.grouping, self.radius = plan.split, plan.grouping, plan.rules.radius
        self.units, self.lives, self.flags = tables.units, tables.lives, tables.flags
        self.bolts, self.crates, self.floors = tables.bolts, tables.crates, tables.floors
        self.handed_out = tables.handed_out
        self._seen = Observation(tables.units, self.perception.values)
        # Clearing a row of bytes is much quicker than assigning a record.
        self._life_bytes = tables.lives.view(np.uint8).reshape(len(tables.lives), -1)

    def _make_bodies(self) -> None:
        tables, tactical = self.tables, self.rules.tactical
        self.mechanics = TacticalMechanics(tables) if tactical else RayMechanics(tables, self._rng)

    def _plant_flags(self) -> None:
        places = [place_flag(self.tables, flag, self._rng) for flag in self.level.flag]
        self._use(self.tables.with_flags(places))


def _looking(tables: ArenaTables, mechanics: Mechanics, senses: SenseReader) -> list[Step]:
    return [*mechanics.looking(tables), *senses.reading(tables)]


def _acting(tables: ArenaTables, mechanics: Mechanics, orders: Table) -> list[Step]:
    lives = tables.units, tables.lives, tables.plan.split, tables.flags, *tables.detours
    count = partial(_count_tick, tables.clock)
    return [count, *mechanics.acting(tables, orders), partial(measures.measure, *lives)]


def _playing(
    tables: ArenaTables, mechanics: Mechanics, senses: SenseReader, orders: Table, *who: Decider
) -> list[Step]:
    seen = Observation(tables.units, senses.values)
    deciding = (step for decider in who for step in decider(seen))
    tick = *_looking(tables, mechanics, senses), *deciding, *_acting(tables, mechanics, orders)
    return [*tick, RepeatWhile(_is_uneventful, tables.clock)]


@kernel
def _is_uneventful(clock: Ints) -> bool:
    return bool(clock[TICK] < clock[UNTIL] and not clock[FALLS])


@kernel
def _count_tick(clock: Ints) -> None:
    clock[TICK] += 1
