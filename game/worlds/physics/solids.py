"""Bodies with mass and momentum, which shove each other: the soldiers and crates of `tactics`."""

import math
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import pymunk
from pymunk.batch import BodyFields, get_body_layout

from evolution.kernels import Floats, Step, Table, kernel
from game.worlds.arena.rules import Body, Rules
from game.worlds.geometry import Point
from game.worlds.physics.pool import STEP, BodyPool, lane_offsets, new_space
from game.worlds.physics.walls import Capsule, WallShapes
from game.worlds.pieces import CRATE_HALF
from game.worlds.world import TICKS_PER_SECOND

CRATE_MASS = 2.5
_CRATE_SIZE = 2 * CRATE_HALF, 2 * CRATE_HALF
_CRATE_MOMENT = pymunk.moment_for_box(CRATE_MASS, _CRATE_SIZE)
_ANCHOR = 1e9  # the mass of a body that must not move

_SENT = BodyFields.FORCE | BodyFields.TORQUE
_READ = BodyFields.POSITION | BodyFields.ANGLE | BodyFields.VELOCITY
_FORCE, _TORQUE = (
    get_body_layout(_SENT)[each][0] for each in (BodyFields.FORCE, BodyFields.TORQUE)
)
_POSITION, _ANGLE, _VELOCITY = (
    get_body_layout(_READ)[each][0]
    for each in (BodyFields.POSITION, BodyFields.ANGLE, BodyFields.VELOCITY)
)

# A wall is in every category, so it stops both kinds of shape. A ghostly shape meets nothing else.
_SOLID = pymunk.ShapeFilter(categories=0b01)
_GHOSTLY = pymunk.ShapeFilter(categories=0b10, mask=0b100)


class CrateState(NamedTuple):
    """The state of a crate. It has the fields that `geometry` needs of a unit."""

    x: float
    y: float
    heading: float
    ahead_x: float
    ahead_y: float
    last_x: float  # the position and heading one tick ago
    last_y: float
    last_heading: float
    knock_x: float  # the impulse that it gets at the next step
    knock_y: float
    twist: float  # that impulse's moment about the crate's centre
    sunk: bool  # whether it has fallen into a pit


class SolidBodies:
    """A disc for each unit and a box for each crate, in lanes (separate copies of the arena).

    `lanes` gives each unit's lane, and every lane has `crates` crates. If `solid` is false, bodies
    collide only with walls. The same goes for a body after `clear`. `place` every body before
    the first step.
    """

    def __init__(
        self, lanes: Sequence[int], crates: int, rules: Rules, size: Point, solid: bool
    ) -> None:
        space, offsets = new_space(), lane_offsets(max(lanes) + 1, size)
        space.damping = rules.knockback_decay**TICKS_PER_SECOND
        self._walls = WallShapes(space, offsets)
        self._filter = _SOLID if solid else _GHOSTLY
        discs = [pymunk.Body(1.0, math.inf) for _ in lanes]
        boxes = [pymunk.Body(CRATE_MASS, _CRATE_MOMENT) for _ in range(crates * len(offsets))]
        self._bodies = discs + boxes
        self._shapes: list[pymunk.Shape] = [pymunk.Circle(body, rules.radius) for body in discs]
        self._shapes += [pymunk.Poly.create_box(body, _CRATE_SIZE) for body in boxes]
        self._offsets = [offsets[lane] for lane in lanes]
        self._offsets += [offset for offset in offsets for _ in range(crates)]
        self._first_box, self._cleared = len(discs), set(range(len(self._bodies)))
        for index, (body, shape) in enumerate(zip(self._bodies, self._shapes, strict=True)):
            # Until `place`, the bodies wait in a row. In one heap, pymunk would pair them all.
            body.position = 3 * index * CRATE_HALF, 0.0
            space.add(body, shape)
        self._pool = BodyPool(space, self._bodies, self._offsets, _SENT, _READ)

    def set_walls(self, walls: Sequence[Capsule]) -> None:
        """Replace the walls."""
        self._walls.update(walls)

    def set_mass(self, index: int, body: Body) -> None:
        """Give a unit's disc the mass of `body`."""
        self._bodies[index].mass = _ANCHOR if body.anchored else body.mass

    def place(self, index: int, at: Point) -> None:
        """Put a body at `at`, at rest and unrotated, and make it solid again after a `clear`.

        `index` counts the units first and then the crates.
        """
        body, (x, y) = self._bodies[index], self._offsets[index]
        body.position, body.velocity = (at[0] + x, at[1] + y), (0.0, 0.0)
        if index >= self._first_box:
            body.angle = body.angular_velocity = 0.0
        if index in self._cleared:
            self._cleared.remove(index)
            self._shapes[index].filter = self._filter

    def clear(self, index: int) -> None:
        """Stop a fallen unit or a sunken crate from colliding with anything but walls."""
        self._shapes[index].filter = _GHOSTLY
        self._cleared.add(index)

    def stepping(self, units: Table, crates: Table) -> list[Step]:
        """Return the steps that apply each drive and knock, move, and write back the outcome."""
        pool = self._pool
        moved = units, crates, pool.slots
        push = partial(_write_forces, *moved, pool.outbox)
        return pool.stepping(push, partial(_read_states, *moved, pool.inbox))


@kernel
def _write_forces(units: Table, crates: Table, slots: Table, forces: Floats) -> None:
    """Write each unit's drive and each crate's knock as a force that acts for one step.

    The game's speeds are in units a tick, and pymunk's are in units a second.
    """
    for index, unit in enumerate(units):
        force = forces[slots[index].row]
        force[_FORCE] = unit.body.mass * unit.drive_x / STEP**2
        force[_FORCE + 1] = unit.body.mass * unit.drive_y / STEP**2
    for index, crate in enumerate(crates.reshape(-1)):
        force = forces[slots[len(units) + index].row]
        force[_FORCE], force[_FORCE + 1] = crate.knock_x / STEP**2, crate.knock_y / STEP**2
        force[_TORQUE] = crate.twist / STEP**2
        crate.knock_x = crate.knock_y = crate.twist = 0.0


@kernel
def _read_states(units: Table, crates: Table, slots: Table, states: Floats) -> None:
    for index, unit in enumerate(units):
        slot = slots[index]
        state = states[slot.row]
        unit.velocity_x, unit.velocity_y = state[_VELOCITY] * STEP, state[_VELOCITY + 1] * STEP
        if not unit.sunk:
            unit.x, unit.y = state[_POSITION] - slot.x, state[_POSITION + 1] - slot.y
    for index, crate in enumerate(crates.reshape(-1)):
        slot = slots[len(units) + index]
        state = states[slot.row]
        crate.last_x, crate.last_y, crate.last_heading = crate.x, crate.y, crate.heading
        if not crate.sunk:
            crate.x, crate.y = state[_POSITION] - slot.x, state[_POSITION + 1] - slot.y
            if state[_ANGLE] != crate.heading:
                crate.heading = state[_ANGLE]
                crate.ahead_x, crate.ahead_y = math.cos(crate.heading), math.sin(crate.heading)
