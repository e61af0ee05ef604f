"""How an arena's units move and fight under the `tactics` rules."""

from functools import partial

import numpy as np

from evolution.kernels import Ints, Step, StepWithCallback, Table, kernel
from game.worlds.arena.mechanics import Mechanics
from game.worlds.arena.rules import Body
from game.worlds.arena.tables import ArenaTables
from game.worlds.arena.units import FALLS, TICK, nearest_foe
from game.worlds.geometry import Point, length
from game.worlds.physics.pool import lanes_for
from game.worlds.physics.sightlines import STRAIGHT_AHEAD
from game.worlds.physics.solids import CrateState, SolidBodies
from game.worlds.physics.walls import OUTER_WALLS, capsules
from game.worlds.tactics import armouries, ground, sighting
from game.worlds.tactics.damage import CombatState, apply_hazards
from game.worlds.tactics.movement import drive
from game.worlds.tactics.weapons import attack
from game.worlds.world import NOBODY, EventKind

_BEST_DISTANCE = 0.85  # the distance that `keep_distance` rewards most, as a share of the range
_IN_COVER = 40.0  # the greatest distance from the face of a wall or a crate that counts as cover


class TacticalMechanics(Mechanics):
    """The game's own mechanics: bolts take time to arrive, and bodies have momentum and collide."""

    def __init__(self, tables: ArenaTables) -> None:
        plan, level, count = tables.plan, tables.plan.level, len(tables.units)
        lanes = tables.units["field"].tolist()
        if not plan.solid:
            ghost_lanes = lanes_for(count, len(level.wall) + OUTER_WALLS)
            lanes = [index % ghost_lanes for index in range(count)]
        self._bodies = SolidBodies(lanes, len(level.crate), plan.rules, level.size, plan.solid)
        self.rearrange(tables)
        for field in range(plan.fields):
            self.renew(tables, field)

    def rearrange(self, tables: ArenaTables) -> None:
        level, floors = tables.plan.level, tables.floors
        self._bodies.set_walls(capsules(level))
        floors[:] = [ground.floor_of(level, age) for age in floors["age"].tolist()]

    def renew(self, tables: ArenaTables, field: int) -> None:
        level, crates = tables.plan.level, tables.crates[field]
        tables.floors[field], tables.handed_out[field] = ground.floor_of(level), 0
        for number, crate in enumerate(level.crate):
            x, y = crate.at
            crates[number] = CrateState(x, y, 0.0, 1.0, 0.0, x, y, 0.0, 0.0, 0.0, 0.0, False)
            self._bodies.place(len(tables.units) + field * len(crates) + number, crate.at)

    def set_mass(self, index: int, body: Body) -> None:
        self._bodies.set_mass(index, body)

    def place(self, tables: ArenaTables, index: int, at: Point) -> None:
        self._bodies.place(index, at)
        tables.bolts[index] = 0

    def looking(self, tables: ArenaTables) -> list[Step]:
        plan, units, crates = tables.plan, tables.units, tables.crates
        reach = max(weapon.range for weapon in plan.weapons)
        cast, clear = plan.sightlines.casting(units, STRAIGHT_AHEAD, reach)
        aim = partial(sighting.aim, units, crates, clear, reach, plan.rules.radius)
        return [*sighting.finding_quarries(tables), cast, aim]

    def acting(self, tables: ArenaTables, orders: Table) -> list[Step]:
        plan, units, crates = tables.plan, tables.units, tables.crates
        pits, fell = plan.pits, np.zeros(len(units), np.int64)
        clear_away = self._bodies.clear

        def clear_the_fallen(count: int) -> None:
            for index in fell[:count].tolist():
                clear_away(index)

        state = units, tables.lives, crates, plan.rules.packed(), tables.clock, *tables.events
        act = partial(_act, *state, orders, tables.bolts, pits, tables.floors, fell)
        sink = StepWithCallback(
            partial(_sink, crates, pits), lambda crate: clear_away(len(units) + crate - 1)
        )
        stores = armouries.places_of(plan.level), tables.handed_out, tables.clock, *tables.events
        return [
            *[partial(armouries.hand_out, units, *stores)] * bool(plan.level.armoury),
            StepWithCallback(act, clear_the_fallen) if plan.solid else act,
            *self.moving(tables),
            partial(_measure, units, tables.lives, plan.split, plan.sightlines.axes, crates),
            *[sink] * bool(len(pits) and crates.size),
        ]

    def moving(self, tables: ArenaTables) -> list[Step]:
        return self._bodies.stepping(tables.units, tables.crates)


@kernel
def _act(
    units: Table,
    lives: Table,
    crates: Table,
    packed_rules: Table,
    clock: Ints,
    ring: Table,
    total: Ints,
    orders: Table,
    bolts: Table,
    pits: Table,
    floors: Table,
    fell: Ints,
) -> int:
    """Do the part of a tick that comes before the physics: attacks, pits, the floor and steering.

    Return how many units fell, and write their indices to the start of `fell`.
    """
    combat, before = (
        CombatState(units, lives, crates, packed_rules[0], clock[TICK], ring, total),
        total[0],
    )
    ground.close_in(floors)
    attack(combat, orders, bolts)
    apply_hazards(combat, pits, floors)
    drive(units, orders, pits, packed_rules[0])
    clock[FALLS] = 0
    for number in range(before, total[0]):
        event = ring[number % len(ring)]
        if event.kind == EventKind.FALL.value:
            fell[clock[FALLS]] = event.unit
            clock[FALLS] += 1
    return int(clock[FALLS])


@kernel
def _measure(units: Table, lives: Table, split: int, walls: Table, crates: Table) -> None:
    """Add one tick to `at_range` and `covered` in the lives of the first side."""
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
    """Sink the first crate that is over a pit. Return its flat index plus 1, or 0 if none is."""
    for index, crate in enumerate(crates.reshape(-1)):
        if not crate.sunk and ground.pit_at(pits, crate.x, crate.y) != NOBODY:
            crate.sunk = True
            return index + 1
    return 0
