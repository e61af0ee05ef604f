"""How an arena moves and fights under the `tactics` rules."""

import copy
from functools import partial
from typing import TYPE_CHECKING, Self

import numpy as np

from evolution.kernels import Alert, Ints, Step, Table, kernel, table
from game.worlds.arena.kits import kits, outfit
from game.worlds.arena.mechanics import Mechanics
from game.worlds.arena.units import FALLS, TICK, nearest_foe
from game.worlds.geometry import Point, length
from game.worlds.physics.pool import lanes_for
from game.worlds.physics.sightlines import STRAIGHT_AHEAD
from game.worlds.physics.solids import BodiesApart, CrateState, SolidBodies
from game.worlds.physics.walls import OUTER_WALLS, capsules
from game.worlds.tactics import ground, sighting
from game.worlds.tactics.damage import CombatState, suffer_the_ground
from game.worlds.tactics.movement import drive
from game.worlds.tactics.weapons import Bolt, attack, most_in_flight
from game.worlds.world import NOBODY, EventKind

if TYPE_CHECKING:
    from game.worlds.arena.world import ArenaWorld

_BEST_DISTANCE = 0.85  # of a weapon's range
_IN_COVER = 40.0  # from the face of a wall or a crate


class TacticalMechanics(Mechanics):
    """Bolts travel, and bodies have momentum. Each field of solid ones is a lane."""

    _bodies: SolidBodies | BodiesApart

    def __init__(self, world: "ArenaWorld") -> None:
        super().__init__(world)
        level, rules, count = world.level, world.rules, len(world.units)
        lanes, solid = world.units["field"].tolist(), world.solid
        if not solid:
            ghost_lanes = lanes_for(count, len(level.wall) + OUTER_WALLS)
            lanes = [index % ghost_lanes for index in range(count)]
        made = lanes, len(level.crate), rules, level.size
        self._bodies = BodiesApart(*made) if world.apart else SolidBodies(*made, solid)
        loadouts = {each._replace(kit=kit) for each in set(world.loadouts) for kit in kits()}
        weapons = [outfit(rules, loadout)[1] for loadout in loadouts]
        self._reach = max(weapon.range for weapon in weapons)
        self.bolts = table(Bolt, (count, max(map(most_in_flight, weapons))))
        self.crates = table(CrateState, (len(self.floors), len(level.crate)))
        self._fell = np.zeros(count, np.int64)
        self.rearrange()
        for field in range(len(self.floors)):
            self.renew(field)

    def of_ward(self, world: "ArenaWorld", field: int) -> Self:
        """For a world of one of its fields. They have that field's bodies, crates and floor."""
        assert isinstance(self._bodies, BodiesApart)
        own, count = copy.copy(self), len(world.units)
        own._world, own._bodies = world, self._bodies.lanes[field]
        own.crates, own.floors = self.crates[field : field + 1], self.floors[field : field + 1]
        own.bolts, own._fell = np.zeros_like(self.bolts[:count]), np.zeros(count, np.int64)
        return own

    def hasten(self, index: int, share: float) -> None:
        """Before the first tick: let a unit reload in that share of the time."""
        weapon = self._world.units[index].weapon
        weapon.reload = round(weapon.reload * share)
        count, room = self.bolts.shape
        self.bolts = table(Bolt, (count, max(room, most_in_flight(weapon))))

    def rearrange(self) -> None:
        level = self._world.level
        self._bodies.set_walls(capsules(level))
        self._pits = ground.pits_of(level)
        self.floors[:] = [ground.floor_of(level, age) for age in self.floors["age"].tolist()]

    def renew(self, field: int) -> None:
        level, crates = self._world.level, self.crates[field]
        self.floors[field] = ground.floor_of(level)
        for number, crate in enumerate(level.crate):
            x, y = crate.at
            crates[number] = CrateState(x, y, 0.0, 1.0, 0.0, x, y, 0.0, 0.0, 0.0, 0.0, False)
            self._bodies.place(len(self.bolts) + field * len(crates) + number, crate.at)

    def equip(self, index: int) -> None:
        world = self._world
        self._bodies.weigh(index, outfit(world.rules, world.loadouts[index])[0])

    def place(self, index: int, at: Point) -> None:
        self._bodies.place(index, at)
        self.bolts[index] = 0

    def looking(self) -> list[Step]:
        world, reach = self._world, self._reach
        cast, clear = world.sightlines.casting(world.units, STRAIGHT_AHEAD, reach)
        aim = partial(sighting.aim, world.units, self.crates, clear, reach, world.rules.radius)
        return [*self.finding_quarries(), cast, aim]

    def acting(self, orders: Table) -> list[Step]:
        world, crates, pits = self._world, self.crates, self._pits
        state = world.units, world.lives, crates, self._rules, world.clock, *world.events.arrays
        walls = world.sightlines.axes
        act = partial(_act, *state, orders, self.bolts, pits, self.floors, self._fell)
        sink = Alert(partial(_sink, crates, pits), self._clear_a_crate)
        return [
            Alert(act, self._clear_the_fallen) if world.solid else act,
            *self.moving(),
            partial(_measure, world.units, world.lives, world.split, walls, crates),
            *[sink] * bool(len(pits) and crates.size),
        ]

    def moving(self) -> list[Step]:
        return self._bodies.stepping(self._world.units, self.crates)

    def _clear_the_fallen(self, count: int) -> None:
        for index in self._fell[:count].tolist():
            self._bodies.clear(index)

    def _clear_a_crate(self, number: int) -> None:
        self._bodies.clear(len(self.bolts) + number - 1)


@kernel
def _act(
    units: Table,
    lives: Table,
    crates: Table,
    packed: Table,
    clock: Ints,
    ring: Table,
    total: Ints,
    orders: Table,
    bolts: Table,
    pits: Table,
    floors: Table,
    fell: Ints,
) -> int:
    """All that comes before the physics. Returns how many fall; `fell` starts with them."""
    combat, before = (
        CombatState(units, lives, crates, packed[0], clock[TICK], ring, total),
        total[0],
    )
    ground.close_in(floors)
    attack(combat, orders, bolts)
    suffer_the_ground(combat, pits, floors)
    drive(units, orders, pits, packed[0])
    clock[FALLS] = 0
    for number in range(before, total[0]):
        event = ring[number % len(ring)]
        if event.kind == EventKind.FALL.value:
            fell[clock[FALLS]] = event.unit
            clock[FALLS] += 1
    return int(clock[FALLS])


@kernel
def _measure(units: Table, lives: Table, split: int, walls: Table, crates: Table) -> None:
    """Add where the first side stands to its lives."""
    for index in range(split):
        unit, other = units[index], nearest_foe(units, index)
        if unit.health <= 0 or other == NOBODY:
            continue
        dx, dy = units[other].x - unit.x, units[other].y - unit.y
        away, best = length(dx, dy), _BEST_DISTANCE * unit.weapon.range
        lives[index].at_range += max(1.0 - 2.0 * abs(away - best) / best, 0.0)
        x, y, half = ground.nearest_shelter(unit, walls, crates[unit.field])
        gap = length(x - unit.x, y - unit.y)
        between = (x - unit.x) * dx + (y - unit.y) * dy > 0.4 * gap * away
        lives[index].covered += half > 0.0 and gap < min(half + _IN_COVER, away) and between


@kernel
def _sink(crates: Table, pits: Table) -> int:
    """Sink one crate that is over a pit. Returns which, counted from 1; or 0."""
    for index, crate in enumerate(crates.reshape(-1)):
        if not crate.sunk and ground.pit_at(pits, crate.x, crate.y) != NOBODY:
            crate.sunk = True
            return index + 1
    return 0
