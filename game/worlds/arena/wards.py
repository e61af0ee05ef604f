"""One field of an arena as a world of its own, so that another core can play it."""

import copy
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from evolution.kernels import Ints, Step, Table, fuse, kernel, looped
from game.worlds.arena.groups import Grouping
from game.worlds.arena.units import TICK, UnitRange
from game.worlds.tactics.mechanics import TacticalMechanics
from game.worlds.world import NOBODY, EventLog

if TYPE_CHECKING:
    from game.worlds.arena.world import ArenaWorld


class _Rows(NamedTuple):
    """Where one field's two sides are, in a world's tables."""

    units: Table
    lives: Table
    bolts: Table
    clock: Ints
    ours: UnitRange
    theirs: UnitRange
    field: int

    @classmethod
    def of(cls, world: "ArenaWorld", field: int) -> "_Rows":
        first = world.units[field * world.grouping.size]
        ours, theirs = (UnitRange(*first[side].item()) for side in ("friends", "foes"))
        return cls(world.units, world.lives, world.bolts, world.clock, ours, theirs, field)


class Ward:
    """Its `world` has the arena's level and the field's bodies, and borrows the field's units.

    It plays them with the arena's own kernels, so they end just as they would have there.
    """

    def __init__(self, arena: "ArenaWorld", field: int) -> None:
        assert isinstance(arena.mechanics, TacticalMechanics)
        self._home = home = _Rows.of(arena, field)
        self.world = world = copy.copy(arena)
        world.split = len(range(*home.ours))
        count = world.split + len(range(*home.theirs))
        tables = arena.units, arena.lives, arena.sights
        world.units, world.lives, world.sights = (np.zeros_like(each[:count]) for each in tables)
        world.clock, world.events = arena.clock.copy(), EventLog(len(arena.events.arrays[0]))
        world.grouping = Grouping(world.split, own_enemies=True)
        world.grouping.introduce(world.units, world.split)
        world.mechanics = arena.mechanics.of_ward(world, field)
        world.request_senses(arena.perception.channels, count)
        self.orders = world.blank_orders()
        self._here = here = _Rows.of(world, 0)
        self._borrow = fuse(
            [partial(_carry, home, here), partial(_set_clock, here.clock, home.clock)]
        )
        self._give_back = fuse([partial(_carry, here, home)])
        self.report = fuse([partial(_tell, here, home, *world.events.arrays, *arena.events.arrays)])
        """Add its events to the arena's. Wards must take turns at this."""

    def seats_of(self, units: slice) -> Iterator[tuple[slice, slice]]:
        """Each run of those `units` of the arena that is on this field, and where it is here."""
        home, here = self._home, self._here
        for side, seats in (home.ours, here.ours), (home.theirs, here.theirs):
            start, stop = max(side.start, units.start), min(side.stop, units.stop)
            if start < stop:
                shift = seats.start - side.start
                yield slice(start, stop), slice(start + shift, stop + shift)

    def obey(self, deciding: list[Step]) -> None:
        """Say which steps turn what its world has `seen` into its `orders`."""
        world = self.world
        count = partial(_count_a_tick, world.clock)
        self._ticks = looped([*world.looking(), *deciding, count, *world.acting(self.orders)])

    def play(self, ticks: int) -> None:
        """Play the field on from the arena's `clock`. Other wards may do so meanwhile."""
        self._borrow()
        self._ticks(ticks)
        self._give_back()


@kernel
def _set_clock(clock: Ints, by: Ints) -> None:
    clock[TICK] = by[TICK]


@kernel
def _count_a_tick(clock: Ints) -> None:
    clock[TICK] += 1


@kernel
def _renumbered(index: int, old: _Rows, new: _Rows) -> int:
    if old.ours.start <= index < old.ours.stop:
        return index - old.ours.start + new.ours.start
    if old.theirs.start <= index < old.theirs.stop:
        return index - old.theirs.start + new.theirs.start
    return NOBODY


@kernel
def _carry(old: _Rows, new: _Rows) -> None:
    """Copy a field's units, and renumber all whom they know."""
    for side, friends, foes in (old.ours, new.ours, new.theirs), (old.theirs, new.theirs, new.ours):
        for index in range(side.start, side.stop):
            seat = _renumbered(index, old, new)
            new.units[seat], new.lives[seat] = old.units[index], old.lives[index]
            for number, bolt in enumerate(old.bolts[index]):
                new.bolts[seat, number] = bolt
            unit = new.units[seat]
            unit.friends.start, unit.friends.stop = friends
            unit.foes.start, unit.foes.stop = foes
            unit.field, unit.knocked_by = new.field, _renumbered(unit.knocked_by, old, new)
            unit.quarry = _renumbered(unit.quarry, old, new)
            unit.target = _renumbered(unit.target, old, new)


@kernel
def _tell(old: _Rows, new: _Rows, ring: Table, total: Ints, into: Table, told: Ints) -> None:
    """Move all events from one log to another."""
    for number in range(max(total[0] - len(ring), 0), total[0]):
        into[told[0] % len(into)] = ring[number % len(ring)]
        event = into[told[0] % len(into)]
        event.unit = _renumbered(event.unit, old, new)
        event.other = _renumbered(event.other, old, new)
        told[0] += 1
    total[0] = 0
