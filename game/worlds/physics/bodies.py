"""Discs without momentum, for an arena under the papers' rules and for Fight or Flight."""

import math
from collections.abc import Sequence
from functools import partial

import pymunk
from pymunk import batch

from evolution.kernels import Floats, Step, Table, kernel
from game.worlds.geometry import Point
from game.worlds.physics.pool import STEP, BodyPool, lane_offsets, lanes_for, new_space
from game.worlds.physics.walls import Capsule, WallShapes

_FORCE, _POSITION = batch.BodyFields.FORCE, batch.BodyFields.POSITION
_MOTION = _POSITION | batch.BodyFields.VELOCITY
_GHOSTS = pymunk.ShapeFilter(group=1)  # bodies of one group pass through each other


class WalledDiscs:
    """One disc for each unit. The discs stop at walls, and pass through each other."""

    def __init__(self, count: int, radius: float, size: Point, walls: Sequence[Capsule]) -> None:
        space = new_space()
        # pymunk moves a body before it solves contacts, so one whose velocity is set creeps through
        # walls. Instead each step forgets the old velocity, and a force builds up the new one.
        space.damping = 0.0
        lanes = lane_offsets(lanes_for(count, len(walls)), size)
        self._walls = WallShapes(space, lanes)
        self._walls.update(walls)
        self._offsets = [lanes[index % len(lanes)] for index in range(count)]
        self._bodies = [pymunk.Body(mass=1.0, moment=math.inf) for _ in range(count)]
        for index, body in enumerate(self._bodies):
            self.place(index, (size[0] / 2, size[1] / 2))
            disc = pymunk.Circle(body, radius)
            disc.filter = _GHOSTS
            space.add(body, disc)
        self._pool = BodyPool(space, self._bodies, self._offsets, _FORCE)

    def set_walls(self, walls: Sequence[Capsule]) -> None:
        """Replace the walls."""
        self._walls.update(walls)

    def place(self, index: int, at: Point) -> None:
        """Move a body straight to `at`, through any walls, and leave it at rest."""
        body, (x, y) = self._bodies[index], self._offsets[index]
        body.position = at[0] + x, at[1] + y
        body.velocity = 0.0, 0.0

    def stepping(self, units: Table) -> list[Step]:
        """Return the steps that push each body by its unit's drive, and update the unit's place.

        A body's movement lags its drive by one tick.
        """
        pool = self._pool
        push = partial(_write_forces, units, pool.slots, pool.outbox)
        return pool.stepping(push, partial(_read_positions, units, pool.slots, pool.inbox))


class OpenDiscs:
    """Bodies on `fields` separate patches of open ground, which lie `spacing` apart.

    Each field has a body for each of `radii`. A body whose radius is None collides with nothing.
    With no wall to creep through, velocities are set directly, and movement does not lag.
    """

    def __init__(self, fields: int, radii: Sequence[float | None], spacing: float) -> None:
        space = new_space()
        space.collision_bias = space.collision_slop = 0.0  # separate overlapping bodies at once
        across = math.ceil(math.sqrt(fields))
        bodies, offsets = [], []
        for field in range(fields):
            for number, radius in enumerate(radii):
                bodies.append(body := pymunk.Body(mass=1.0, moment=math.inf))
                offsets.append((field % across * spacing, field // across * spacing))
                body.position = offsets[-1][0] + 100 * number, offsets[-1][1]
                space.add(body, *([] if radius is None else [pymunk.Circle(body, radius)]))
        layout = batch.get_body_layout(_MOTION)
        self._columns = layout[_POSITION][0], layout[batch.BodyFields.VELOCITY][0]
        self._pool = BodyPool(space, bodies, offsets, _MOTION)

    def stepping(self, units: Table) -> list[Step]:
        """Return the steps that move each unit by its drive, and write back where it ends up."""
        pool = self._pool
        launch = partial(_write_motion, units, pool.slots, pool.outbox, *self._columns)
        return pool.stepping(launch, partial(_read_positions, units, pool.slots, pool.inbox))


@kernel
def _write_forces(units: Table, slots: Table, forces: Floats) -> None:
    for index, unit in enumerate(units):
        row = slots[index].row
        # Force = mass × velocity / step, where mass is 1 and velocity is drive / step.
        forces[row, 0] = unit.drive_x / STEP**2
        forces[row, 1] = unit.drive_y / STEP**2


@kernel
def _write_motion(units: Table, slots: Table, motion: Floats, position: int, velocity: int) -> None:
    for index, unit in enumerate(units):
        slot = slots[index]
        row = slot.row
        motion[row, position], motion[row, position + 1] = unit.x + slot.x, unit.y + slot.y
        motion[row, velocity] = unit.drive_x / STEP
        motion[row, velocity + 1] = unit.drive_y / STEP


@kernel
def _read_positions(units: Table, slots: Table, positions: Floats) -> None:
    for index, unit in enumerate(units):
        slot = slots[index]
        unit.x = positions[slot.row, 0] - slot.x
        unit.y = positions[slot.row, 1] - slot.y
