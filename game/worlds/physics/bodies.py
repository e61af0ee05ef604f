"""Fixed pools of pymunk bodies, moved and read in batches."""

import math
import weakref
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pymunk
from pymunk import batch

from evolution.kernels import Floats, Table, kernel, table
from game.worlds.geometry import Point
from game.worlds.physics import native
from game.worlds.physics.walls import OUTER_RADIUS, Capsule, WallShapes
from game.worlds.world import TICKS_PER_SECOND

_STEP = 1.0 / TICKS_PER_SECOND
# Overlapping bodies cost time even when they may not collide, so they are dealt into lanes:
# copies of the arena, laid apart in one space.
_LANE_SIZE = 5
_MOST_WALL_SHAPES = 20_000  # a level with many walls gets fewer, fuller lanes
_FORCE, _POSITION = batch.BodyFields.FORCE, batch.BodyFields.POSITION
_MOTION = _POSITION | batch.BodyFields.VELOCITY
_GHOSTS = pymunk.ShapeFilter(group=1)  # bodies of one group pass through each other
_spare_buffers: list[batch.Buffer] = []


class BodySlot(NamedTuple):
    """Where a unit's body is: its row in pymunk's batches, and the offset of its lane."""

    row: int
    x: float
    y: float


class _Pool:
    """Bodies in a space, each offset from its unit's place, and the batches that move them."""

    def __init__(
        self,
        space: pymunk.Space,
        bodies: Sequence[pymunk.Body],
        offsets: Sequence[Point],
        fields: batch.BodyFields,
    ) -> None:
        self._sent, self._received = self._borrow_buffer(), self._borrow_buffer()
        batch.get_space_bodies(space, batch.BodyFields.BODY_ID | fields, self._sent)
        # The order of the rows is pymunk's own, and static bodies may get rows too.
        ids = np.frombuffer(self._sent.int_buf(), np.uintp).tolist()
        rows = {body: row for row, body in enumerate(ids)}
        self._space = space
        self.slots = table(BodySlot, len(bodies))
        for index, body in enumerate(bodies):
            self.slots[index] = BodySlot(rows[body.id], *offsets[index])
        # The pool is fixed, so the buffers never grow again and these views of them stay valid.
        self.outbox: Floats = np.frombuffer(self._sent.float_buf()).reshape(len(rows), -1)
        self.outbox[:] = 0.0
        batch.get_space_bodies(space, _POSITION, self._received)
        self._positions = np.frombuffer(self._received.float_buf())
        self._fields = fields
        self._short_cut = native.batch_stepper(
            space, _STEP, (fields, self._sent), (_POSITION, self._received)
        )

    def step(self, units: Table) -> None:
        """Set the fields from the `outbox`, step, and write back where the units got to."""
        (self._short_cut or self._step_publicly)()
        _pull(units, self.slots, self._positions)

    def _borrow_buffer(self) -> batch.Buffer:
        """pymunk never frees a buffer's arrays, so each goes on to a later pool."""
        buffer = _spare_buffers.pop() if _spare_buffers else batch.Buffer()
        buffer.clear()
        weakref.finalize(self, _spare_buffers.append, buffer)
        return buffer

    def _step_publicly(self) -> None:
        batch.set_space_bodies(self._space, self._fields, self._sent)
        self._space.step(_STEP)
        self._received.clear()
        batch.get_space_bodies(self._space, _POSITION, self._received)


class WalledDiscs:
    """One disc for each unit. They stop at walls and pass through each other."""

    def __init__(self, count: int, radius: float, size: Point, walls: Sequence[Capsule]) -> None:
        space = _new_space()
        # pymunk moves a body before it solves contacts, so one whose velocity is set creeps through
        # walls. Instead each step forgets the old velocity, and a force builds up the new one.
        space.damping = 0.0
        lanes = _lane_offsets(count, size, len(walls))
        self._walls = WallShapes(space, lanes)
        self._walls.update(walls)
        self._offsets = [lanes[index % len(lanes)] for index in range(count)]
        self._bodies = [pymunk.Body(mass=1.0, moment=math.inf) for _ in range(count)]
        for index, body in enumerate(self._bodies):
            self.place(index, (size[0] / 2, size[1] / 2))
            disc = pymunk.Circle(body, radius)
            disc.filter = _GHOSTS
            space.add(body, disc)
        self._pool = _Pool(space, self._bodies, self._offsets, _FORCE)

    def set_walls(self, walls: Sequence[Capsule]) -> None:
        """Replace the walls."""
        self._walls.update(walls)

    def place(self, index: int, at: Point) -> None:
        """Set a body down at rest, whatever lies between there and where it was."""
        body, (x, y) = self._bodies[index], self._offsets[index]
        body.position = at[0] + x, at[1] + y
        body.velocity = 0.0, 0.0

    def step(self, units: Table) -> None:
        """Push each body by its unit's drive, and write back where it got to.

        A body's movement lags its drive by one tick.
        """
        _push(units, self._pool.slots, self._pool.outbox)
        self._pool.step(units)


class OpenDiscs:
    """Bodies on `fields` wall-less fields, `spacing` apart. Those with a radius are solid.

    With no wall to creep through, velocities are set directly, and movement does not lag.
    """

    def __init__(self, fields: int, radii: Sequence[float | None], spacing: float) -> None:
        space = _new_space()
        space.collision_bias = space.collision_slop = 0.0  # part overlapping bodies in one step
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
        self._pool = _Pool(space, bodies, offsets, _MOTION)

    def step(self, units: Table) -> None:
        """Move each body from its unit's place by its drive, and write back where it got to."""
        _launch(units, self._pool.slots, self._pool.outbox, *self._columns)
        self._pool.step(units)


def _new_space() -> pymunk.Space:
    space = pymunk.Space()
    space.solver_mode = pymunk.SolverMode.BASELINE  # the same sums on every processor
    return space


def _lane_offsets(bodies: int, size: Point, walls: int) -> list[Point]:
    count = max(1, min(math.ceil(bodies / _LANE_SIZE), _MOST_WALL_SHAPES // max(walls, 1)))
    across = math.ceil(math.sqrt(count))
    width, height = (side + 5 * OUTER_RADIUS for side in size)
    return [(lane % across * width, lane // across * height) for lane in range(count)]


@kernel
def _push(units: Table, slots: Table, forces: Floats) -> None:
    for index, unit in enumerate(units):
        row = slots[index].row
        # Force = mass × velocity / step, where mass is 1 and velocity is drive / step.
        forces[row, 0] = unit.drive_x / _STEP**2
        forces[row, 1] = unit.drive_y / _STEP**2


@kernel
def _launch(units: Table, slots: Table, motion: Floats, position: int, velocity: int) -> None:
    for index, unit in enumerate(units):
        slot = slots[index]
        row = slot.row
        motion[row, position], motion[row, position + 1] = unit.x + slot.x, unit.y + slot.y
        motion[row, velocity] = unit.drive_x / _STEP
        motion[row, velocity + 1] = unit.drive_y / _STEP


@kernel
def _pull(units: Table, slots: Table, positions: Floats) -> None:
    for index, unit in enumerate(units):
        slot = slots[index]
        unit.x = positions[2 * slot.row] - slot.x
        unit.y = positions[2 * slot.row + 1] - slot.y
